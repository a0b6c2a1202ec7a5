//! When a workload starts.

use berth_model::forecast::Start;
use leptos::prelude::*;

/// The times stand out, and what they rest on follows.
pub fn start_lines(start: &Start) -> AnyView {
    let mut sentences = start.sentences();
    let (times, rest) = (sentences.next(), sentences.collect::<Vec<_>>().join(" "));
    view! { <p class="start"><b>{times}</b> " " {rest}</p> }.into_any()
}

pub fn start_card(start: &Start) -> AnyView {
    view! { <section class="card" aria-label="Start"><h2>"When it starts"</h2>{start_lines(start)}</section> }
        .into_any()
}
