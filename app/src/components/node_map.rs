use std::cmp::Reverse;

use berth_model::{
    forecast::PoolOutcome,
    views::{GrowingPool, NodeMap, Pool, Tile, TileState},
    words,
};
use leptos::prelude::*;

/// How many nodes a pool's note names before it says "and 7 more".
const NAMED_NODES: usize = 3;
const NAMED_REASONS: usize = 2;
const MOST_NEW_TILES: u32 = 40;

/// The nodes as tiles, a pool to a row, with why a pod would or would not run there.
#[component]
pub fn NodeMapView(map: NodeMap) -> impl IntoView {
    let growing = |grows| map.growing.iter().filter(move |pool| (pool.new_nodes > 0) == grows).map(growing_row);
    let today = map.pools.iter().map(|pool| pool_row(pool, &map.reasons));
    let pools = growing(true).chain(today).chain(growing(false)).collect_view();
    let new = map
        .growing
        .iter()
        .any(|pool| pool.new_nodes > 0)
        .then(|| view! { <span><i class="tile new" aria-hidden="true">"+"</i>"new node"</span> });
    let more = (map.more_pools > 0).then(|| format!("{} not shown.", words::count(map.more_pools, "more pool")));
    let grouping = map.grouped_by.as_ref().map(|label| format!("Grouped by {label}"));
    let has_landings =
        map.pools.iter().flat_map(|pool| &pool.tiles).any(|tile| matches!(tile.state, TileState::Lands(_)));
    let states = [TileState::Lands(1), TileState::Feasible, TileState::Busy, TileState::Refused];
    let legend = states.into_iter().skip(usize::from(!has_landings)).map(|state| {
        let (class, mark, meaning) = look(state);
        view! { <span><i class=class aria-hidden="true">{mark}</i>{meaning}</span> }
    });
    view! {
        <ul class="pools">{pools}</ul>
        <p class="legend">{new} {legend.collect_view()} <span>{more}</span> <span class="end">{grouping}</span></p>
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

fn pool_row(pool: &Pool, reasons: &[String]) -> AnyView {
    let tiles = pool.tiles.iter().map(|node| tile(node, reasons)).collect_view();
    let hidden = pool.nodes.saturating_sub(pool.tiles.len());
    view! {
        <li class="pool">
            <div><b>{pool.name.clone()}</b> " " <small>{words::count(pool.nodes, "node")}</small></div>
            <div class="tiles">{tiles} {(hidden > 0).then(|| view! { <small>{format!("+{hidden}")}</small> })}</div>
            <div class="pool-notes">
                {welcome(pool).map(|nodes| view! { <p class="toned ok">{nodes}</p> })}
                <p class="muted">{refusals(pool, reasons)}</p>
            </div>
        </li>
    }
    .into_any()
}

/// The reasons that rule out the most nodes. Each tile has all of its own.
fn refusals(pool: &Pool, reasons: &[String]) -> String {
    let mut widest: Vec<_> = pool.reasons.iter().collect();
    widest.sort_by_key(|shared| Reverse(shared.nodes));
    let shown = widest.iter().take(NAMED_REASONS).filter_map(|shared| {
        let reason = reasons.get(shared.reason)?;
        Some(if shared.nodes == pool.nodes {
            reason.clone()
        } else {
            format!("{} of {}: {reason}", shared.nodes, pool.nodes)
        })
    });
    let more = widest.len().saturating_sub(NAMED_REASONS);
    shown.chain((more > 0).then(|| format!("{more} more"))).collect::<Vec<_>>().join(" · ")
}

/// Names the nodes that pods land on, or else those that have room.
fn welcome(pool: &Pool) -> Option<String> {
    let landings = pool.tiles.iter().filter_map(|tile| match tile.state {
        TileState::Lands(pods) => Some(format!("{} on {}", words::count(pods, "pod"), tile.node)),
        _ => None,
    });
    let landings = words::list(landings, NAMED_NODES);
    if !landings.is_empty() {
        return Some(landings);
    }
    let mut roomy = pool.tiles.iter().filter(|tile| tile.state == TileState::Feasible);
    let first = roomy.next()?;
    Some(format!("room on {}{}", first.node, if roomy.next().is_some() { " and others" } else { "" }))
}

fn tile(tile: &Tile, reasons: &[String]) -> AnyView {
    let (class, mark, meaning) = look(tile.state);
    let why: Vec<_> = tile.reasons.iter().filter_map(|reason| reasons.get(*reason)).map(String::as_str).collect();
    let label = format!("{}: {}", tile.node, if why.is_empty() { meaning.to_owned() } else { why.join("; ") });
    view! { <i class=class role="img" title=label.clone() aria-label=label>{mark}</i> }.into_any()
}

/// A tile's class, the mark on it, and what it means.
fn look(state: TileState) -> (&'static str, String, &'static str) {
    match state {
        TileState::Lands(pods) => ("tile lands", pods.to_string(), "pods land here"),
        TileState::Feasible => ("tile feasible", "✓".to_owned(), "has room"),
        TileState::Busy => ("tile busy", "…".to_owned(), "full now"),
        TileState::Refused => ("tile", "×".to_owned(), "ruled out"),
    }
}
