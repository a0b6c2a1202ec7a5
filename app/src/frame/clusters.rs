//! The cluster that a page is about, and the way to the others.

use berth_model::cluster::{ALL, ClusterStatus};
use leptos::prelude::*;

use crate::{
    appearance::Appearance,
    components::{Tag, Tone},
    routes::{self, Route, Section},
    urls,
    visit::Visit,
};

const ALL_TITLE: &str = "All clusters";

/// `rest` is the page's address below its namespace.
pub async fn menu(visit: &Visit, rest: &str) -> AnyView {
    let Some(current) = Appearance::current().cluster.filter(|_| visit.cluster.label().is_some()) else {
        let name = visit.info.is_ok().then(|| visit.cluster.name().to_owned());
        let name = name.map(|name| view! { <p class="cluster-name" title=name.clone()><span class="visually-hidden">"Cluster: "</span>{name.clone()}</p> });
        return name.into_any();
    };
    let (ns, destination) = (&visit.ns, &Section::elsewhere(rest));
    let link = |name: &str, destination: &str, content: AnyView| {
        let href = Appearance::on(Some(name), || urls::within(ns, destination));
        view! { <a class="row" href=href aria-current=(name == current).then_some("true")>{content}</a> }.into_any()
    };
    let everywhere = if routes::spans_clusters(destination) { destination.clone() } else { Route::Overview.path() };
    let each = visit.cluster.session().cluster_statuses(ns).await.into_iter().map(
        |ClusterStatus { name, problem, .. }| {
            let tag =
                problem.map(|why| view! { <span class="end" title=why><Tag tone=Tone::Wait text="unknown" /></span> });
            link(&name, destination, (name.clone(), " ", tag).into_any())
        },
    );
    let links: Vec<_> = [link(ALL, &everywhere, ALL_TITLE.into_any())].into_iter().chain(each).collect();
    view! {
        <details class="menu clusters">
            <summary class="button">
                <span class="visually-hidden">"Cluster: "</span>
                <span>{if current == ALL { ALL_TITLE.to_owned() } else { current.clone() }}</span>
            </summary>
            <div class="popover finder"><nav aria-label="Clusters">{links}</nav></div>
        </details>
    }
    .into_any()
}
