//! Clusters side by side.

use berth_model::cluster::ClusterForecast;
use leptos::prelude::*;

use super::{Tag, Tone};
use crate::{routes::Route, visit::Visit};

/// One cluster's part of a page about all. Its heading leads to `route` on that cluster.
pub fn cluster_section(on: &Visit, route: Route, beside: impl IntoAny, content: impl IntoAny) -> AnyView {
    let name = on.cluster.name().to_owned();
    view! {
        <section class="stack cluster" aria-label=name.clone()>
            <div class="row"><h2 class="large"><a href=route.url(&on.ns)>{name.clone()}</a></h2> {beside.into_any()}</div>
            {content.into_any()}
        </section>
    }
    .into_any()
}

/// The best first.
pub fn ranking(clusters: &[ClusterForecast]) -> AnyView {
    let rows = clusters.iter().map(|ClusterForecast { cluster, verdict, reason, .. }| {
        view! {
            <li aria-label=cluster.clone()>
                <b>{cluster.clone()}</b>
                <span><Tag tone=Tone::from(*verdict) text=verdict.to_string() /></span>
                <span class="muted">{reason.clone()}</span>
            </li>
        }
    });
    let best = clusters.first().filter(|best| !best.forecasts.is_empty());
    let title =
        best.map_or_else(|| "No cluster can take it now".to_owned(), |best| format!("It would go to {}", best.cluster));
    view! { <section class="card" aria-label="Clusters"><h2>{title}</h2><ol class="ranking">{rows.collect_view()}</ol></section> }
        .into_any()
}
