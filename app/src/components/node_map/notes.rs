//! What an overlay says of a whole group.

use std::cmp::Reverse;

use berth_model::{
    node_map::{NodeGroup, Run, TileState},
    words,
};
use leptos::prelude::*;

const NAMED_NODES: usize = 3;
const NAMED_REASONS: usize = 2;

pub fn notes(group: &NodeGroup, reasons: &[String]) -> AnyView {
    view! {
        {welcome(group).map(|nodes| view! { <p class="toned ok">{nodes}</p> })}
        <p class="muted">{refusals(group, reasons)}</p>
    }
    .into_any()
}

/// Of the nodes that pods land on, or else of those that would have them.
fn welcome(group: &NodeGroup) -> Option<String> {
    let &Run { state, nodes } = group.runs.first()?;
    let best = group.tiles.iter().filter(|tile| tile.state == state);
    match state {
        TileState::Lands if nodes <= NAMED_NODES && best.clone().count() == nodes => {
            let landings = best.map(|tile| format!("{} on {}", words::count(tile.pods, "pod"), tile.node));
            Some(words::list(landings, NAMED_NODES))
        }
        TileState::Lands => Some(format!("pods land on {nodes} nodes")),
        TileState::Feasible if nodes == 1 => best.map(|tile| format!("room on {}", tile.node)).next(),
        TileState::Feasible => Some(format!("room on {nodes} nodes")),
        TileState::Allowed => Some(format!("{} allowed", words::count(nodes, "node"))),
        _ => None,
    }
}

/// The reasons that rule out the most nodes. Each tile has all of its own.
fn refusals(group: &NodeGroup, reasons: &[String]) -> String {
    let mut widest: Vec<_> = group.reasons.iter().collect();
    widest.sort_by_key(|shared| Reverse(shared.nodes));
    let shown = widest.iter().take(NAMED_REASONS).filter_map(|shared| {
        let reason = reasons.get(shared.reason)?;
        Some(if shared.nodes == group.nodes {
            reason.clone()
        } else {
            format!("{} of {}: {reason}", shared.nodes, group.nodes)
        })
    });
    let more = widest.len().saturating_sub(NAMED_REASONS);
    shown.chain((more > 0).then(|| format!("{more} more"))).collect::<Vec<_>>().join(" · ")
}
