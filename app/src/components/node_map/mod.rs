//! The one picture of nodes, on the fleet's page and beside forms.

mod dots;
mod meters;
mod notes;
mod tile;

use berth_model::{
    forecast::{Nearness, PoolOutcome},
    node_map::{GrowingPool, NodeGroup, NodeMap, TileState},
    words,
};
use leptos::prelude::*;

use self::meters::meters;
pub use self::{
    meters::{accelerator_meter, meter},
    tile::{state_tag, tile_reasons},
};
use crate::{routes::Route, visit::Visit};

const MOST_NEW_TILES: u32 = 40;
const CROSSES: usize = 3;
const NAMED_GROUPS: usize = 4;
/// On the fleet's page. Beside a form there is half the room.
const DOTS_ACROSS: usize = 80;

/// The nodes as tiles, a group to a row, with what is free or why a pod would or would not run there.
#[component]
pub fn NodeMapView(
    map: NodeMap,
    /// On the fleet's page tiles and groups are links. Elsewhere a tile opens in place, so that no form is left.
    #[prop(optional)]
    fleet: Option<Visit>,
) -> impl IntoView {
    let growing = |grows| map.growing.iter().filter(move |pool| (pool.new_nodes > 0) == grows).map(growing_row);
    let (near, far) = if fleet.is_some() { (&map.groups[..], &[][..]) } else { near_and_far(&map.groups) };
    let today = near.iter().map(|group| group_row(group, &map, fleet.as_ref()));
    let rows = growing(true).chain(today).chain(growing(false)).collect_view();
    let more = if fleet.is_some() { 0 } else { map.total.saturating_sub(map.groups.len()) };
    let more = (more > 0).then(|| view! { <small>{format!("{} not shown.", words::count(more, "more pool"))}</small> });
    let legend = || legend(&map);
    view! { {fleet.is_some().then(legend)} <ul class="pools">{rows}</ul> {folded(far, &map)} {more} {fleet.is_none().then(legend)} }
        .into_any()
}

/// The far groups are those that the pods do not select, if there are several and some other group is nearer.
fn near_and_far(groups: &[NodeGroup]) -> (&[NodeGroup], &[NodeGroup]) {
    let near = groups.len() - groups.iter().rev().take_while(|group| group.nearness == Nearness::Elsewhere).count();
    groups.split_at(if near > 0 && groups.len() > near + 1 { near } else { groups.len() })
}

fn folded(far: &[NodeGroup], map: &NodeMap) -> Option<AnyView> {
    (!far.is_empty()).then(|| {
        let names = words::list(far.iter().map(|group| &group.name), NAMED_GROUPS);
        let nodes = words::count(far.iter().map(|group| group.nodes).sum::<usize>(), "node");
        view! {
            <details class="far-pools">
                <summary>{format!("Not selected: {nodes} in {names}")}</summary>
                <ul class="pools">{far.iter().map(|group| group_row(group, map, None)).collect_view()}</ul>
            </details>
        }
        .into_any()
    })
}

fn legend(map: &NodeMap) -> AnyView {
    let mut states: Vec<_> = map.groups.iter().flat_map(|group| &group.runs).map(|run| run.state).collect();
    states.sort_unstable();
    states.dedup();
    let entry = |state: TileState| {
        let (class, mark) = (tile::class(state), tile::mark(state).unwrap_or_default());
        view! { <span><i class=class aria-hidden="true">{mark}</i>{tile::meaning(state)}</span> }
    };
    let grows = map.growing.iter().any(|pool| pool.new_nodes > 0);
    let new = grows.then(|| view! { <span><i class="tile new" aria-hidden="true">"+"</i>"new node"</span> });
    let unit = map.coloured_by.map(|measure| view! { <b>{tile::unit(measure)}</b> });
    let grouping = map.grouped_by.as_ref().map(|label| format!("Grouped by {label}"));
    view! {
        <p class="legend">
            {unit} {new} {states.into_iter().map(entry).collect_view()} <span class="end">{grouping}</span>
        </p>
    }
    .into_any()
}

fn group_row(group: &NodeGroup, map: &NodeMap, fleet: Option<&Visit>) -> AnyView {
    let name = group.name.clone();
    let alone = fleet.filter(|visit| visit.query("only").is_empty());
    let alone = alone.map(|visit| visit.url_with(&[("only", &name), ("page", "")]));
    // Beside a form, a wall of crosses says no more than the group's notes.
    let is_ruled_out = fleet.is_none() && group.runs.iter().all(|run| run.state == TileState::Refused);
    let tiles = group.tiles.iter().take(if is_ruled_out { CROSSES } else { usize::MAX });
    let hidden = group.nodes.saturating_sub(tiles.len());
    let rest = (hidden > 0).then(|| match alone.clone() {
        Some(href) => view! { <a class="rest" href=href>{format!("All {} nodes", group.nodes)}</a> }.into_any(),
        None => view! { <small>{format!("+{hidden}")}</small> }.into_any(),
    });
    let title = match alone {
        Some(href) => view! { <a class="name" href=href>{name.clone()}</a> }.into_any(),
        None => view! { <b>{name.clone()}</b> }.into_any(),
    };
    let actions = fleet.zip(group.selector.as_ref()).map(|(Visit { ns, .. }, selector)| {
        view! {
            <p class="pool-links">
                <a href=Route::WorkloadsOn.url_with(ns, &[("nodes", selector)])>"What runs here"</a>
                <a href=Route::WhatIf.url_with(ns, &[("remove", selector)])>"What if removed"</a>
            </p>
        }
    });
    view! {
        <li class="pool" aria-label=name>
            <div>{title} " " <small>{words::count(group.nodes, "node")}</small> {actions}</div>
            <div class="tiles">
                {(hidden > 0 && !is_ruled_out).then(|| dots::dots(group, if fleet.is_some() { DOTS_ACROSS } else { DOTS_ACROSS / 2 }))}
                {tiles.map(|node| tile::tile(node, map, fleet)).collect_view()}
                {rest}
            </div>
            <div class="pool-notes">
                {if map.coloured_by.is_some() { meters(&group.meters, &group.accelerators) } else { notes::notes(group, &map.reasons) }}
            </div>
        </li>
    }
    .into_any()
}

/// "3 of 12 nodes, and 1 pool that can grow".
pub fn nodes_and_pools(some: usize, all: usize, pools: usize) -> String {
    let pools = (pools > 0).then(|| format!(", and {} that can grow", words::count(pools, "pool")));
    format!("{some} of {}{}", words::count(all, "node"), pools.unwrap_or_default())
}

fn growing_row(GrowingPool { answer, new_nodes }: &GrowingPool) -> AnyView {
    let (about, tone) = match answer.outcome {
        PoolOutcome::Grows => (format!("+{}", words::count(*new_nodes, "node")), "toned ok"),
        PoolOutcome::CouldGrow => ("could grow".to_owned(), "toned ok"),
        PoolOutcome::AtLimit | PoolOutcome::Paused => ("cannot grow now".to_owned(), "toned wait"),
        PoolOutcome::TooSmall | PoolOutcome::Unsuited | PoolOutcome::Fixed => ("would not grow".to_owned(), "muted"),
    };
    let label = format!("a new node of {}", answer.pool);
    let tile = |_| view! { <i class="tile new" role="img" title=label.clone() aria-label=label.clone()>"+"</i> };
    let tiles = (0..MOST_NEW_TILES.min(*new_nodes)).map(tile).collect_view();
    view! {
        <li class="pool">
            <div><b>{answer.pool.clone()}</b> " " <small>{about}</small></div>
            <div class="tiles">{tiles}</div>
            <div class="pool-notes"><p class=tone>{answer.reason.clone()}</p></div>
        </li>
    }
    .into_any()
}
