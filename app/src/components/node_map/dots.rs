//! A group too large for tiles, with a dot for each node. A row of dots is one dashed line, so thousands cost little.

use berth_model::node_map::{NodeGroup, Run};
use leptos::prelude::*;

use super::tile;

/// Beyond this the dots shrink.
const MOST_ROWS: usize = 20;

pub fn dots(group: &NodeGroup, fewest_columns: usize) -> AnyView {
    let columns = fewest_columns.max(group.nodes.div_ceil(MOST_ROWS));
    let paths = group.runs.iter().scan(0, |start, &Run { state, nodes }| {
        let lines = lines(*start, nodes, columns);
        *start += nodes;
        Some(view! { <path class=tile::shade(state) d=lines /> })
    });
    let counts = group.runs.iter().map(|run| format!("{}: {}", tile::meaning(run.state), run.nodes));
    let frame = format!("0 -0.5 {columns} {}", group.nodes.div_ceil(columns));
    view! {
        <div class="dots">
            <svg viewBox=frame aria-hidden="true">{paths.collect_view()}</svg>
            <small>{counts.collect::<Vec<_>>().join(" · ")}</small>
        </div>
    }
    .into_any()
}

/// The path through `count` places from `start` on, row by row.
fn lines(start: usize, count: usize, columns: usize) -> String {
    let end = start + count;
    let line = |row: usize| {
        let (from, to) = (start.max(row * columns), end.min((row + 1) * columns));
        format!("M{} {row}h{}", from % columns, to - from)
    };
    (start / columns..end.div_ceil(columns)).map(line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_run_goes_on_where_the_last_one_ended() {
        for (start, count, path) in
            [(0, 3, "M0 0h3"), (0, 10, "M0 0h10"), (7, 15, "M7 0h3M0 1h10M0 2h2"), (20, 1, "M0 2h1")]
        {
            assert_eq!(super::lines(start, count, 10), path);
        }
    }
}
