//! The overview and the capacity of all clusters.

use berth_model::{overview::Overview, problem::Problem, words};
use leptos::prelude::*;

use super::capacity;
use crate::{
    components::{PageHeader, Tag, Tone, accelerator_cards, cluster_section},
    routes::Route,
    visit::{Gathered, Page, Reply, Visit, Within},
};

pub async fn overview(visit: Visit) -> Reply {
    let Gathered { found, gaps } = visit.gather(Within::Any, read).await?;
    let sections = found.into_iter().map(|(on, mut overview)| {
        on.at_home(|| {
            let accelerators = accelerator_cards(&on.ns, std::mem::take(&mut overview.accelerators));
            let none = accelerators.is_none().then(|| view! { <p class="muted">"It has no GPUs."</p> });
            cluster_section(&on, Route::Overview, concerns(&overview), (accelerators, none))
        })
    });
    let actions = view! { <a class="button primary" href=Route::Launch.url_with(&visit.ns, &[("kind", "train")])>"Launch where it starts first"</a> };
    Page::show(view! {
        <PageHeader title="Overview" about="All clusters" actions=actions.into_any() />
        {gaps}
        {sections.collect_view()}
    })
}

pub async fn capacity(visit: Visit) -> Reply {
    let Gathered { found, gaps } = visit.gather(Within::Any, read).await?;
    let sections = found.into_iter().map(|(on, overview)| {
        on.at_home(|| cluster_section(&on, Route::Fleet, (), capacity::card(&on, overview.pools, false)))
    });
    Page::show(view! { <PageHeader title="Fleet" about="All clusters" /> {gaps} {sections.collect_view()} })
}

async fn read(visit: Visit) -> Result<Overview, Problem> {
    visit.namespace.member().await?.overview().await
}

fn concerns(overview: &Overview) -> AnyView {
    let Overview { broken_namespaces, malformed_rules, broken_templates, unreadable_pools, .. } = overview;
    let broken =
        broken_namespaces.total() + malformed_rules.total() + broken_templates.total() + unreadable_pools.total();
    let counts = [
        (Tone::Wait, overview.waiting.iter().map(|cause| cause.pods).sum(), "pod", "pending"),
        (Tone::Wait, overview.queued_jobs.total(), "job", "queued"),
        (Tone::Bad, overview.refused_jobs.total(), "job", "refused"),
        (Tone::Bad, broken, "setting", "broken"),
    ];
    let tags = counts.into_iter().filter(|(_, count, ..)| *count > 0).map(|(tone, count, noun, state)| {
        view! { <Tag tone text=format!("{} {state}", words::count(count, noun)) /> }
    });
    let tags: Vec<_> = tags.collect();
    if tags.is_empty() { view! { <small>"Nothing waits"</small> }.into_any() } else { tags.into_any() }
}
