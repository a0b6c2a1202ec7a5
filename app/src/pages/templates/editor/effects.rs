//! The side of the editor that says what saving would do.

use berth_model::template::{EditPreview, TemplatePreview};
use leptos::prelude::*;

use crate::{
    components::{AvailabilityTag, NodeMapView, node_changes, nodes_and_pools, unified_diff},
    pages::templates::facts,
};

/// A stale edit has its diff in the notice that asks about it.
pub fn changes(EditPreview { diff, gained, lost, .. }: EditPreview, is_stale: bool) -> AnyView {
    let content = match diff {
        Some(diff) => (node_changes(gained, lost), (!is_stale).then(|| unified_diff(diff))).into_any(),
        None => view! { <p class="muted">"Nothing yet."</p> }.into_any(),
    };
    view! { <section class="card" aria-label="Changes"><h2>"What saving changes"</h2>{content}</section> }.into_any()
}

pub fn reach(
    TemplatePreview { availability, map, matching, nodes, pools, unseen_by_kuberay, .. }: TemplatePreview,
) -> AnyView {
    let why = availability.why().map(str::to_owned);
    view! {
        <section class="card verdict" aria-label="Matching nodes">
            <div class="row" role="status">
                <h2>{format!("Matches {}", nodes_and_pools(matching, nodes, pools))}</h2>
                <span class="end"><AvailabilityTag availability /></span>
            </div>
            {why.map(|why| view! { <p>{why}</p> })}
            <NodeMapView map />
        </section>
        {facts::unseen_by_kuberay(unseen_by_kuberay)}
    }
    .into_any()
}
