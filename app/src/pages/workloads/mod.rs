mod card;

use berth_model::{problem::Problem, views::WorkloadSummary};
use leptos::{prelude::*, task::spawn_local};

use self::card::WorkloadCard;
use crate::{
    components::{Empty, PageHeader, SUBMARINER, Webhook, loaded, problem_panel},
    forms::{self, Intent, Returned, WorkloadForm},
    live,
    server::{ask, delete_workload, list_workloads, scale},
    urls::Section,
};

/// The last scaling or deletion, if it failed.
type Failure = Option<Returned<WorkloadForm>>;

#[component]
pub fn WorkloadsPage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let failure: Failure = use_context();
    let open = move |failure: Failure| async move {
        let workloads = ask(list_workloads(ns.get_value())).await?;
        let webhook = Webhook::read(has_submariner(&workloads).then(|| ns.get_value())).await;
        Ok((workloads, failure, webhook))
    };
    loaded(
        move || open(failure.clone()),
        move |(workloads, failure, webhook)| view! { <Workloads ns workloads failure webhook /> }.into_any(),
    )
}

fn has_submariner(workloads: &[WorkloadSummary]) -> bool {
    workloads.iter().any(|summary| summary.workload.kind == SUBMARINER)
}

#[component]
fn Workloads(
    ns: StoredValue<String>,
    workloads: Vec<WorkloadSummary>,
    failure: Failure,
    webhook: Option<Webhook>,
) -> impl IntoView {
    let (workloads, failure) = (RwSignal::new(workloads), RwSignal::new(failure));
    let obstacle = RwSignal::new(None);
    let written = Trigger::new();
    live::follow(
        move || {
            written.track();
            ask(list_workloads(ns.get_value()))
        },
        move |reply| obstacle.set(reply.map(|fresh| workloads.set(fresh)).err()),
    );

    // Every form on the page bubbles up to here.
    let on_submit = move |event| {
        let Some((form, intent)) = forms::intercept::<WorkloadForm>(&event) else { return };
        let ns = ns.get_value();
        spawn_local(async move {
            let reply = match intent {
                Intent::Delete => ask(delete_workload(ns, form.workload())).await,
                _ => ask(scale(ns, form.clone())).await,
            };
            failure.try_set(reply.err().map(|problem| Returned { form, problem: Some(problem) }));
            written.notify();
        });
    };
    let problem = Memo::new(move |_| {
        let failed = failure.get().and_then(|failure| failure.problem);
        failed.filter(|problem| !matches!(problem, Problem::Invalid(_))).or_else(|| obstacle.get())
    });
    let card = move |first: WorkloadSummary| {
        let summary = Memo::new(move |_| {
            workloads.read().iter().find(|it| it.workload == first.workload).unwrap_or(&first).clone()
        });
        view! { <WorkloadCard summary failure /> }
    };
    let submariner = Memo::new(move |_| has_submariner(&workloads.read()).then(|| ns.get_value()));
    let launch = move || Section::Launch.url(&ns.get_value());
    let text = "Launch one, and its pods and their nodes appear here.";
    view! {
        <PageHeader title="Workloads" about="Their pods, and the nodes that they run on">
            <a class="button when-plain" href="">"Refresh"</a>
        </PageHeader>
        {move || problem.get().map(problem_panel)}
        <Show when=move || workloads.read().is_empty()>
            <Empty title="No workloads in this namespace" text step="Launch a workload" href=launch() />
        </Show>
        <div class="stack" on:submit=on_submit>
            <For each=move || workloads.get() key=|it| it.workload.to_string() children=card />
        </div>
        <form class="stack" method="post">{Webhook::followed(webhook, submariner, Webhook::submariner_offer)}</form>
    }
    .into_any()
}
