//! What a submission would change in objects that exist, to be confirmed.

use berth_model::{
    problem::Problem,
    submission::{Effect, Step},
};
use leptos::prelude::*;

use super::{Button, effect_tag, problem_panel, unified_diff};
use crate::forms::Intent;

/// Why a submission did not go through: changes to confirm, or a failure.
pub fn setback(problem: Problem) -> AnyView {
    match problem {
        Problem::NeedsConsent(steps) => review(steps),
        problem => problem_panel(problem),
    }
}

fn review(steps: Vec<Step>) -> AnyView {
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
    let why = (!immutable.is_empty()).then(|| {
        view! {
            <p>
                "Kubernetes does not let " <code>{immutable.join(", ")}</code>
                " change. Replacing deletes the object, with any pods that it has, and creates it anew."
            </p>
        }
    });
    view! { <div class="row"><h3>{format!("{kind} {name}")}</h3>{effect_tag(effect)}</div> {why} {unified_diff(diff)} }
        .into_any()
}
