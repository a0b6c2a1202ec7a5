//! Kueue's queues in a namespace: their quota, and what waits in them.

mod quota;
mod workload;

use berth_model::{
    problem::Problem,
    views::{QueueView, QueuedWorkload},
};
use leptos::prelude::*;

use crate::{
    components::{Empty, PageHeader, Tag, Tone, and_more, chips, loaded, problem_panel},
    live,
    server::{ask, list_queues, read_cluster},
    urls::Section,
};

#[component]
pub fn QueuesPage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    loaded(
        move || async move { Ok((read(ns.get_value()).await?, ask(read_cluster(ns.get_value())).await?.simulated)) },
        move |(queues, is_simulated)| view! { <Queues ns queues is_simulated /> }.into_any(),
    )
}

/// `None` if Kueue is not installed.
async fn read(ns: String) -> Result<Option<Vec<QueueView>>, Problem> {
    match ask(list_queues(ns)).await {
        Err(Problem::NotInstalled(_)) => Ok(None),
        reply => reply.map(Some),
    }
}

#[component]
fn Queues(ns: StoredValue<String>, queues: Option<Vec<QueueView>>, is_simulated: bool) -> impl IntoView {
    let (queues, obstacle) = (RwSignal::new(queues), RwSignal::new(None));
    live::follow(move || read(ns.get_value()), move |reply| obstacle.set(reply.map(|fresh| queues.set(fresh)).err()));
    let count = Memo::new(move |_| queues.read().as_ref().map(Vec::len));
    let empty = move || {
        let (title, text) = match count.get() {
            None => (
                "Kueue is not installed",
                "Kueue holds jobs back until their team has quota. Once it is installed, its queues appear here. Berth needs no restart.",
            ),
            Some(0) => (
                "No queue in this namespace",
                "Workloads here start without waiting for quota. An admin gives a namespace a queue by creating a LocalQueue in it.",
            ),
            Some(_) => return None,
        };
        Some(view! { <Empty title text step="Launch without a queue" href=Section::Launch.url(&ns.read_value()) /> })
    };
    let each = move |first: QueueView| {
        card(Memo::new(move |_| {
            queues.read().iter().flatten().find(|it| it.name == first.name).unwrap_or(&first).clone()
        }))
    };
    let simulated = "Kueue is simulated in this sandbox: a small stand-in reserves quota and starts jobs. Berth's admission check is the real one.";
    view! {
        <PageHeader title="Queues" about="Kueue's quota, and what waits for it">
            <a class="button when-plain" href="">"Refresh"</a>
        </PageHeader>
        {is_simulated.then(|| view! { <p class="banner">{simulated}</p> })}
        {move || obstacle.get().map(problem_panel)}
        {empty}
        <For each=move || queues.get().unwrap_or_default() key=|queue| queue.name.clone() children=each />
    }
    .into_any()
}

fn card(queue: Memo<QueueView>) -> AnyView {
    let each = move |first: QueuedWorkload| {
        workload::row(Memo::new(move |_| {
            queue.read().workloads.iter().find(|it| it.workload == first.workload).unwrap_or(&first).clone()
        }))
    };
    view! {
        <section class="card" aria-label=format!("Queue {}", queue.read_untracked().name)>
            {move || heading(queue.get())}
            {move || quota::table(queue.get().quota)}
            <div class="row">
                <h3>"Workloads"</h3>
                <p class="end"><small>"Each must pass the checks: "</small>{move || chips(queue.get().checks)}</p>
            </div>
            <p class="muted" hidden=move || !queue.read().workloads.is_empty()>"Nothing waits or runs in this queue."</p>
            <For each=move || queue.get().workloads key=|it| it.workload.to_string() children=each />
            {move || and_more(queue.read().more_workloads)}
        </section>
    }
    .into_any()
}

fn heading(QueueView { name, cluster_queue, cohort, trouble, .. }: QueueView) -> AnyView {
    let cohort = if cohort.is_empty() { cohort } else { format!(" · cohort {cohort}") };
    let (tone, text) = if trouble.is_some() { (Tone::Bad, "admits nothing") } else { (Tone::Ok, "active") };
    view! {
        <div class="row">
            <h2 class="large">{name}</h2>
            <Tag tone text />
            <small class="end">{format!("ClusterQueue {cluster_queue}{cohort}")}</small>
        </div>
        {trouble.map(|why| view! { <p class="banner">{why}</p> })}
    }
    .into_any()
}
