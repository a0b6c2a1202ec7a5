//! The end of one container's log.

use berth_model::{
    problem::FieldErrors,
    workload::{Log, LogQuery, PodDetail},
};
use berth_portal::PodReader;
use leptos::prelude::*;

use crate::{
    components::{Empty, filter, filter_select, matches, no_match, unavailable},
    routes::Route,
    visit::Visit,
};

const LENGTHS: [u32; 3] = [50, LogQuery::USUAL_LINES, LogQuery::MOST_LINES];

/// `pods` are the options to choose among, on a workload's page.
pub async fn panel(visit: &Visit, reader: &PodReader, pod: &PodDetail, pods: Vec<(String, String)>) -> AnyView {
    // The address may still name a container of the pod that was chosen before.
    let container = pod.containers.iter().find(|one| one.name == visit.query("container")).or(pod.containers.first());
    let has_previous = container.is_some_and(|one| one.previous.is_some());
    let lines = LENGTHS.into_iter().find(|lines| visit.query("lines") == lines.to_string());
    let lines = lines.unwrap_or(LogQuery::USUAL_LINES);
    let query = LogQuery {
        container: container.map(|one| one.name.clone()).unwrap_or_default(),
        previous: has_previous && visit.query("previous") == "true",
        lines: Some(lines),
    };
    let (name, errors) = (&pod.summary.name, &FieldErrors::default());
    let content = match reader.log(name, &query).await {
        Ok(Log::Read { text, is_cut }) => written(visit, &text, is_cut),
        Ok(Log::NotStarted) => view! {
            <Empty
                title="It has not started"
                text="A pod has no log until it gets a node."
                step="See why it waits"
                href=Route::Pod { name }.url(&visit.ns)
            />
        }
        .into_any(),
        Ok(Log::Simulated) => view! {
            <Empty
                title="Simulated nodes have no logs"
                text="This pod is on a sandbox's node, where no container really runs. On a real cluster its log \
                    appears here."
                step="See its events"
                href=Route::Pod { name }.url_with(&visit.ns, &[("tab", "events")])
            />
        }
        .into_any(),
        Err(problem) => unavailable("the log", &problem),
    };
    let same = |name: String| (name.clone(), name);
    let containers = pod.containers.iter().map(|one| same(one.name.clone())).collect();
    let choices = view! {
        <input type="hidden" name="tab" value="logs" />
        {(!pods.is_empty()).then(|| filter_select("pod", "Pod", name, pods, errors))}
        {filter_select("container", "Container", &query.container, containers, errors)}
        {has_previous.then(|| runs(visit.query("previous")))}
        {filter_select("lines", "Last lines", &lines.to_string(), LENGTHS.map(|lines| same(lines.to_string())).into(), errors)}
    };
    (filter(visit, "Find in the log", choices), content).into_any()
}

pub fn runs(chosen: &str) -> AnyView {
    let runs = [("", "Latest"), ("true", "Previous")].map(|(value, text)| (value.to_owned(), text.to_owned()));
    filter_select("previous", "Run", chosen, runs.into(), &FieldErrors::default())
}

pub fn written(visit: &Visit, text: &str, is_cut: bool) -> AnyView {
    if text.is_empty() {
        return view! {
            <section class="card empty">
                <h2>"Nothing written yet"</h2><p class="muted">"What the container prints appears here."</p>
            </section>
        }
        .into_any();
    }
    let found: String = text.split_inclusive('\n').filter(|line| matches(visit.query("find"), line)).collect();
    if found.is_empty() {
        return no_match(visit);
    }
    view! {
        {is_cut.then(|| view! {
            <p class="banner" id="cut">
                "These lines are too long to show them all. Ask for fewer, or download the log."
            </p>
        })}
        <section class="card log" id="log" aria-label="Log" tabindex="0"><pre>{found}</pre></section>
    }
    .into_any()
}
