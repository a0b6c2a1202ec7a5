//! The map's nodes, a row each.

use berth_model::node_map::{Measure, NodeGroup, NodeMap, Tile};
use leptos::prelude::*;

use crate::{components::state_tag, visit::Visit};

pub fn view(visit: &Visit, map: &NodeMap) -> AnyView {
    let row = |group: &NodeGroup, tile: &Tile| {
        let free = Measure::ALL.map(|measure| {
            let meter = tile.meters.of(measure);
            let text = if meter.allocatable.is_zero() { "none".to_owned() } else { meter.describe(measure.resource()) };
            view! { <td class="number" data-label=format!("Free {}", measure.noun())>{text}</td> }
        });
        let current = (visit.query("node") == tile.node).then_some("true");
        view! {
            <tr id=format!("node={}", tile.node)>
                <td><a href=visit.url_with(&[("node", &tile.node)]) aria-current=current>{tile.node.clone()}</a></td>
                <td data-label="Group">
                    <a href=visit.url_with(&[("only", &group.name), ("page", "")])>{group.name.clone()}</a>
                </td>
                {free}
                <td>{state_tag(tile)} " " <small>{map.reasons_of(tile).collect::<Vec<_>>().join(" · ")}</small></td>
            </tr>
        }
        .into_any()
    };
    let rows = map.groups.iter().flat_map(|group| group.tiles.iter().map(move |tile| row(group, tile)));
    let state =
        map.coloured_by.map_or_else(|| "Why or why not".to_owned(), |measure| format!("State of {}", measure.noun()));
    view! {
        <section class="card scrolls" aria-label="Table" tabindex="0">
            <table class="stacks node-table">
                <thead>
                    <tr>
                        <th>"Node"</th>
                        <th>"Group"</th>
                        {Measure::ALL.map(|measure| view! {
                            <th class="number">{format!("Free {}", measure.noun())}</th>
                        })}
                        <th>{state}</th>
                    </tr>
                </thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}
