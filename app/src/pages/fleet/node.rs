//! The node that was picked.

use berth_model::{
    fleet::{NodeFacts, PodOnNode},
    node_map::NodeMap,
    resources, words,
};
use leptos::prelude::*;

use crate::{
    components::{Tag, Tone, accelerator_meter, and_more, chips, meter, pairs, state_tag, tile_reasons},
    routes::Route,
    visit::Visit,
};

/// As many as a node holds by default.
const MOST_PODS: usize = 110;

pub fn view(visit: &Visit, node: Option<NodeFacts>, map: &NodeMap) -> AnyView {
    let gone =
        || view! { <p class="muted">"The cluster has no node of this name. It may have been removed."</p> }.into_any();
    view! {
        <section class="card node-facts" aria-label="Node">
            <div class="row">
                <h2 class="large">{visit.query("node").to_owned()}</h2>
                <a class="button end" href=visit.url_with(&[("node", "")])>"Close"</a>
            </div>
            {node.map_or_else(gone, |node| facts(&visit.ns, node, map))}
        </section>
    }
    .into_any()
}

fn facts(ns: &str, node: NodeFacts, map: &NodeMap) -> AnyView {
    let NodeFacts { tile, is_cordoned, is_down, accelerators, mut resources, labels, taints, pods, hidden_pods } = node;
    resources.retain(|own| accelerators.iter().all(|supply| supply.resource != own.resource));
    let standing = match map.coloured_by {
        None => view! { <p>{state_tag(&tile)}</p> {tile_reasons(&tile, map)} }.into_any(),
        Some(_) => {
            let why = if is_down { Some("not ready") } else { is_cordoned.then_some("cordoned") };
            why.map(|why| view! { <p><Tag tone=Tone::Wait text=format!("takes no new pods ({why})") /></p> }).into_any()
        }
    };
    let what_if = (!is_cordoned).then(|| {
        view! {
            <a class="button" href=Route::WhatIf.url_with(ns, &[("cordon", &tile.node)])>"What if it were cordoned"</a>
        }
    });
    let (count, unlisted) = (pods.len() + hidden_pods, pods.len().saturating_sub(MOST_PODS));
    let hidden = (hidden_pods > 0).then(|| {
        view! {
            <small>{format!("{} in namespaces that you may not see.", words::count(hidden_pods, "pod"))}</small>
        }
    });
    view! {
        {standing}
        <div class="free-meters">
            {accelerators.iter().map(accelerator_meter).collect_view()}
            {resources.iter().map(|own| meter(&own.resource, own.meter)).collect_view()}
        </div>
        {what_if}
        <h3>"Keeps pods off (taints)"</h3>
        {chips(taints.iter().map(ToString::to_string).collect())}
        <h3>{words::count(count, "pod")}</h3>
        <ul class="pods">{pods.into_iter().take(MOST_PODS).map(pod).collect_view()}</ul>
        {and_more(unlisted)}
        {hidden}
        <h3>"Labels"</h3>
        {chips(pairs(&labels))}
    }
    .into_any()
}

fn pod(PodOnNode { namespace, name, phase, requests }: PodOnNode) -> AnyView {
    let href = Route::Pod { name: &name }.url(&namespace);
    let about = [namespace, phase.to_string(), resources::describe_all(&requests)];
    let about: Vec<_> = about.into_iter().filter(|part| !part.is_empty()).collect();
    view! { <li><a href=href>{name}</a> <small>{about.join(" · ")}</small></li> }.into_any()
}
