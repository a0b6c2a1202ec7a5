//! One node on a map, and the look and the words of each state.

use berth_model::node_map::{Measure, NodeMap, Tile, TileState};
use leptos::prelude::*;

use super::meters;
use crate::{
    components::{Tag, Tone, bullets},
    visit::Visit,
};

pub fn tile(tile: &Tile, map: &NodeMap, fleet: Option<&Visit>) -> AnyView {
    let (node, class) = (tile.node.clone(), class(tile.state));
    let (mark, meaning) = match (mark(tile.state), map.coloured_by) {
        (None, Some(measure)) => {
            (amount(tile, measure), format!("{} free", tile.meters.of(measure).describe(measure.resource())))
        }
        (mark, _) => (mark.map_or_else(|| tile.pods.to_string(), str::to_owned), meaning(tile.state).to_owned()),
    };
    let label = format!("{node}: {meaning}");
    if let Some(visit) = fleet {
        let (href, is_picked) = (visit.url_with(&[("node", &node)]), visit.query("node") == node);
        let id = format!("node={node}");
        return view! {
            <a id=id class=class href=href aria-label=label aria-current=is_picked.then_some("true")>{mark}</a>
        }
        .into_any();
    }
    view! {
        <details class="menu spot" name="spot" aria-label=node.clone()>
            <summary><i class=class role="img" aria-label=label>{mark}</i></summary>
            <div class="popover">
                <p><b>{node.clone()}</b> " " {state_tag(tile)}</p>
                {tile_reasons(tile, map)}
                {meters(&tile.meters, &[])}
            </div>
        </details>
    }
    .into_any()
}

pub fn tile_reasons(tile: &Tile, map: &NodeMap) -> Option<AnyView> {
    (!tile.reasons.is_empty()).then(|| bullets(map.reasons_of(tile).map(str::to_owned).collect()))
}

pub fn state_tag(&Tile { state, pods, .. }: &Tile) -> AnyView {
    let tone = match state {
        TileState::Lands | TileState::Feasible | TileState::Allowed | TileState::Roomy => Tone::Ok,
        TileState::Busy | TileState::Tight | TileState::Spent | TileState::Down => Tone::Wait,
        TileState::Refused | TileState::Filling | TileState::Cordoned | TileState::Lacking => Tone::Muted,
    };
    let text = match pods {
        0 => meaning(state).to_owned(),
        1 => "1 pod lands here".to_owned(),
        _ => format!("{pods} pods land here"),
    };
    view! { <Tag tone text /> }.into_any()
}

/// In whole [`unit`]s.
fn amount(tile: &Tile, measure: Measure) -> String {
    let free = tile.meters.of(measure).free;
    let whole = if measure == Measure::Memory { free.to_units() >> 30 } else { free.to_millis() / 1000 };
    if whole == 0 && !free.is_zero() { "<1".to_owned() } else { whole.to_string() }
}

pub fn unit(measure: Measure) -> &'static str {
    match measure {
        Measure::Cpu => "Free CPU on each node",
        Measure::Memory => "Free GiB on each node",
        Measure::Gpu => "Free GPUs on each node",
    }
}

pub fn class(state: TileState) -> String {
    format!("tile {}", shade(state))
}

pub fn shade(state: TileState) -> &'static str {
    look(state).0
}

/// `None` for a tile that shows a number.
pub fn mark(state: TileState) -> Option<&'static str> {
    look(state).1
}

pub fn meaning(state: TileState) -> &'static str {
    look(state).2
}

fn look(state: TileState) -> (&'static str, Option<&'static str>, &'static str) {
    match state {
        TileState::Lands => ("lands", None, "pods land here"),
        TileState::Feasible => ("feasible", Some("✓"), "has room"),
        TileState::Allowed => ("feasible", Some("✓"), "allowed"),
        TileState::Busy => ("busy", Some("…"), "full now"),
        TileState::Refused => ("out", Some("×"), "ruled out"),
        TileState::Roomy => ("ample", None, "half or more free"),
        TileState::Filling => ("filling", None, "under half free"),
        TileState::Tight => ("tight", None, "under a fifth free"),
        TileState::Spent => ("busy", None, "none free"),
        TileState::Cordoned => ("out", Some("×"), "cordoned"),
        TileState::Down => ("out", Some("!"), "not ready"),
        TileState::Lacking => ("lacking", Some("–"), "has none"),
    }
}
