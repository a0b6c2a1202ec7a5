//! The logs of all of a workload's pods, or of one.

use berth_model::{
    problem::{FieldErrors, Problem},
    workload::{LogsQuery, WorkloadDetail, WorkloadName},
};
use berth_portal::PodReader;
use futures::StreamExt;
use leptos::prelude::*;

use crate::{
    components::{Empty, filter, filter_select, unavailable},
    pages::pod::logs,
    urls,
    visit::Visit,
};

const MOST_PODS_OFFERED: usize = 200;
/// The page reads each of them anew every two seconds.
const MOST_PODS_TOGETHER: usize = 16;
const LINES_OF_EACH: u32 = 50;
const MOST_BYTES: usize = 120_000;

pub async fn tab(visit: &Visit, reader: &PodReader, WorkloadDetail { summary, .. }: &WorkloadDetail) -> AnyView {
    let all = || summary.pod_sets.iter().flat_map(|set| &set.pods);
    let asked = all().find(|pod| pod.name == visit.query("pod"));
    let Some(chosen) = asked.or_else(|| all().min_by_key(|pod| pod.node.is_none())) else {
        let href = urls::workload(&visit.ns, &summary.workload, "events");
        return view! {
            <Empty title="It has no pods" text="A log lasts only as long as its pod." step="See its events" href />
        }
        .into_any();
    };
    let go_together = (2..=MOST_PODS_TOGETHER).contains(&all().filter(|pod| pod.node.is_some()).count());
    let offered = all().enumerate().filter(|(index, pod)| *index < MOST_PODS_OFFERED || pod.name == chosen.name);
    let offered = offered.map(|(_, pod)| (pod.name.clone(), pod.name.clone()));
    let offered = go_together.then(|| (String::new(), "All pods".to_owned())).into_iter().chain(offered).collect();
    let panel = if go_together && asked.is_none() {
        together(visit, reader, &summary.workload, offered).await
    } else {
        match reader.pod(&chosen.name).await {
            Ok(pod) => logs::panel(visit, reader, &pod, offered).await,
            Err(problem) => return unavailable("the log", &problem),
        }
    };
    let narrowed =
        [("pod", asked.map_or("", |pod| &pod.name)), ("container", asked.map_or("", |_| visit.query("container")))];
    let href =
        urls::logs(&visit.ns, &summary.workload, &[&narrowed[..], &[("previous", visit.query("previous"))]].concat());
    let name = format!("{}.log", summary.workload.name);
    view! { {panel} <p><a class="button" href=href download=name>"Download the whole log"</a></p> }.into_any()
}

async fn together(visit: &Visit, reader: &PodReader, workload: &WorkloadName, pods: Vec<(String, String)>) -> AnyView {
    let (previous, errors) = (visit.query("previous"), &FieldErrors::default());
    let query = LogsQuery { previous: previous == "true", lines: Some(LINES_OF_EACH), ..LogsQuery::default() };
    let read = async {
        let (mut lines, mut text) = (reader.logs(workload, &query).await?, String::new());
        while let Some(line) = lines.next().await {
            if text.len() + line.len() > MOST_BYTES {
                return Ok((text, true));
            }
            text += &line;
        }
        Ok::<_, Problem>((text, false))
    };
    let content = match read.await {
        Ok((text, is_cut)) => logs::written(visit, &text, is_cut),
        Err(problem) => unavailable("the logs", &problem),
    };
    let choices = view! {
        <input type="hidden" name="tab" value="logs" />
        {filter_select("pod", "Pod", "", pods, errors)}
        {logs::runs(previous)}
    };
    (filter(visit, "Find in the log", choices), content).into_any()
}
