//! What a submission would change in objects that exist, to be confirmed.

use berth_model::submission::{Effect, Step};
use leptos::prelude::*;

use crate::{
    components::{Button, Tag, Tone},
    forms::Intent,
};

pub fn review(steps: Vec<Step>) -> AnyView {
    let (intent, text, class) = if steps.iter().any(|step| matches!(step.effect, Effect::Replace)) {
        (Intent::Replace, "Delete and replace", "danger")
    } else {
        (Intent::Update, "Update", "primary")
    };
    view! {
        <section class="card callout wait review" aria-label="Changes">
            <h2 class="large" role="alert">"This changes what is already there"</h2>
            {steps.into_iter().map(step).collect_view()}
            <div class="row">
                <Button intent text class />
                <Button intent=Intent::Preview text="Back to the form" class="when-plain" />
                <p class="muted">"Nothing has been written yet."</p>
            </div>
        </section>
    }
    .into_any()
}

fn step(Step { kind, name, effect, diff, immutable, .. }: Step) -> AnyView {
    let (tone, text) = match effect {
        Effect::Create => (Tone::Ok, "new"),
        Effect::Update => (Tone::Wait, "update"),
        Effect::Replace => (Tone::Bad, "replace"),
        Effect::Unchanged => (Tone::Muted, "unchanged"),
    };
    let why = (!immutable.is_empty()).then(|| {
        view! {
            <p>
                "Kubernetes does not let " <code>{immutable.join(", ")}</code>
                " change. Replacing deletes the object, with any pods that it has, and creates it anew."
            </p>
        }
    });
    let lines: Vec<_> = diff.lines().map(diff_line).collect();
    let diff = (!lines.is_empty()).then(|| view! { <pre class="diff" tabindex="0">{lines}</pre> });
    view! { <div class="row"><h3>{format!("{kind} {name}")}</h3><Tag tone text /></div> {why} {diff} }.into_any()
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
