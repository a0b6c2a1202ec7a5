//! What a write would change.

use berth_model::{paging::Sample, plan::Effect};
use leptos::prelude::*;

use super::{Tag, Tone, and_more, sample_chips};

pub fn effect_tag(effect: Effect) -> AnyView {
    let (tone, text) = match effect {
        Effect::Create => (Tone::Ok, "new"),
        Effect::Update => (Tone::Wait, "update"),
        Effect::Scale => (Tone::Wait, "scale"),
        Effect::Stop => (Tone::Wait, "stop"),
        Effect::Resume => (Tone::Ok, "resume"),
        Effect::Delete => (Tone::Bad, "delete"),
        Effect::Replace => (Tone::Bad, "replace"),
        Effect::Unchanged => (Tone::Muted, "unchanged"),
    };
    view! { <Tag tone text /> }.into_any()
}

pub fn unified_diff(diff: String) -> AnyView {
    let lines: Vec<_> = diff.lines().map(diff_line).collect();
    (!lines.is_empty()).then(|| view! { <pre class="diff" tabindex="0">{lines}</pre> }).into_any()
}

pub fn saving_changes(diff: Option<String>) -> AnyView {
    let content = diff.map_or_else(|| view! { <p class="muted">"Nothing yet."</p> }.into_any(), unified_diff);
    view! { <section class="card" aria-label="Changes"><h2>"What saving changes"</h2>{content}</section> }.into_any()
}

fn diff_line(line: &str) -> AnyView {
    let class = match line.chars().next() {
        Some('+') => "changed ok",
        Some('-') => "changed bad",
        Some('@') => "muted",
        _ => "",
    };
    let line = format!("{line}\n");
    view! { <span class=class>{line}</span> }.into_any()
}

pub fn node_changes(gained: Sample<String>, lost: Sample<String>) -> AnyView {
    if gained.total() + lost.total() == 0 {
        return view! { <p class="muted">"No node is gained or lost."</p> }.into_any();
    }
    (node_names(Tone::Ok, "gained", gained), node_names(Tone::Bad, "lost", lost)).into_any()
}

fn node_names(tone: Tone, change: &str, names: Sample<String>) -> Option<AnyView> {
    let text = format!("{} {change}", names.total());
    (names.total() > 0).then(|| view! { <div class="row"><Tag tone text />{sample_chips(names)}</div> }.into_any())
}

pub fn sample_table<T>(items: Sample<T>, row: impl Fn(T) -> AnyView) -> AnyView {
    if items.total() == 0 {
        return view! { <p class="muted">"None."</p> }.into_any();
    }
    let (rows, rest) = (items.first.into_iter().map(row).collect::<Vec<_>>(), and_more(items.more));
    view! { <table><tbody>{rows}</tbody></table> {rest} }.into_any()
}
