//! What surrounds every page: the navigation, and what to know about the cluster.

use berth_model::{problem::Problem, views::ClusterInfo};
use leptos::prelude::*;
use leptos_router::{components::Outlet, hooks::use_location};

use crate::{
    components::{NamespacePicker, Tag, Tone},
    embed::{self, Appearance},
    live,
    server::{ask, read_cluster},
    sign_in::{Account, signed_out_banner},
    urls::Section,
};

#[component]
pub fn Frame(ns: Memo<String>, #[prop(optional)] is_widget: bool) -> impl IntoView {
    let cluster = Resource::new(move || ns.get(), |ns| ask(read_cluster(ns)));
    provide_context(cluster);
    live::regularly(move || cluster.refetch());
    embed::reload_with_token(|| true, move || cluster.refetch());
    let path = use_location().pathname;
    let current = Memo::new(move |_| Section::of(&path.read()));
    let link = move |section: Section| {
        let is_current = move || (current.get() == Some(section)).then_some("page");
        view! { <a href=move || section.url(&ns.read()) aria-current=is_current>{label(section)}</a> }
    };
    let is_simulated = move || cluster.get().and_then(Result::ok).is_some_and(|cluster| cluster.simulated);
    let simulated = || view! { <Tag tone=Tone::Wait text="simulated nodes" /> };
    if is_widget || Appearance::current().is_embedded {
        return view! {
            <main class="bare">
                <Transition>{move || cluster.get().and_then(stale_banner)}</Transition>
                <Outlet />
                <Transition>{move || is_simulated().then(simulated)}</Transition>
            </main>
        }
        .into_any();
    }
    view! {
        <div class="frame">
            <aside class="sidebar">
                <div class="brand">
                    <b>"Berth"</b>
                    <Transition>{move || is_simulated().then(simulated)}</Transition>
                </div>
                <NamespacePicker ns current />
                <nav aria-label="Pages">{Section::ALL.map(link)}</nav>
                <Account cluster />
            </aside>
            <main>
                <Transition>{move || cluster.get().and_then(stale_banner)}</Transition>
                <Outlet />
            </main>
        </div>
    }
    .into_any()
}

fn stale_banner(cluster: Result<ClusterInfo, Problem>) -> Option<AnyView> {
    if let Err(Problem::SignedOut(_)) = cluster {
        return Some(signed_out_banner());
    }
    let why = cluster.map_or_else(|problem| Some(problem.to_string()), |cluster| cluster.stale)?;
    let banner = view! {
        <p class="banner" role="status">
            <b>"What you see may be out of date. "</b>
            {why}
        </p>
    };
    Some(banner.into_any())
}

fn label(section: Section) -> &'static str {
    match section {
        Section::Overview => "Overview",
        Section::Launch => "Launch",
        Section::Workloads => "Workloads",
        Section::Queues => "Queues",
        Section::Templates => "Templates",
        Section::Policy => "Namespace policy",
        Section::Rules => "Rules",
        Section::Pools => "Pools",
        Section::History => "History",
    }
}
