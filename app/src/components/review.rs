//! A plan that waits to be confirmed.

use berth_model::{
    plan::{Consequence, ConsequenceCode, Effect, Plan, Step},
    problem::Problem,
    words,
};
use leptos::prelude::*;

use super::{Tone, effect_tag, unified_diff};

/// `buttons` gets the class of the one that confirms.
pub fn review(problem: &Problem, plan: &Plan, buttons: impl FnOnce(&'static str) -> AnyView) -> AnyView {
    let mut consequences = plan.items.iter().flat_map(|step| &step.consequences);
    let is_loss = plan.has(Effect::Replace) || plan.has(Effect::Delete) || consequences.any(|one| one.code.is_loss());
    let steps = || plan.items.iter().map(step).collect_view().into_any();
    let (title, content) = match (problem, plan.items.as_slice()) {
        (Problem::PlanChanged(_), _) => ("The plan has changed since you saw it".to_owned(), steps()),
        (_, [first, rest @ ..])
            if first.effect == Effect::Delete && rest.iter().all(|it| it.effect == first.effect) =>
        {
            let others = (!rest.is_empty()).then(|| view! { <p>{format!("With it go {}.", words::list(rest, 8))}</p> });
            (format!("Delete {first}?"), (follows(first), others).into_any())
        }
        (_, [only]) if only.effect == Effect::Stop => (format!("Stop {only}?"), follows(only).into_any()),
        (_, [only]) if only.effect == Effect::Resume => (format!("Resume {only}?"), follows(only).into_any()),
        _ => ("This changes what is already there".to_owned(), steps()),
    };
    view! {
        <section class="card callout wait review" aria-label="Changes">
            <h2 class="large" role="alert">{title}</h2>
            {content}
            <div class="row">
                {buttons(if is_loss { "danger" } else { "primary" })}
                <p class="muted">"Nothing has been written yet."</p>
            </div>
        </section>
    }
    .into_any()
}

fn step(step: &Step) -> AnyView {
    let Step { effect, diff, immutable, .. } = step;
    let why = (!immutable.is_empty()).then(|| {
        view! {
            <p>
                "Kubernetes does not let " <code>{immutable.join(", ")}</code>
                " change. Replacing deletes the object, and creates it anew."
            </p>
        }
    });
    let diff = (*effect != Effect::Delete).then(|| unified_diff(diff.clone()));
    view! { <div class="row"><h3>{step.to_string()}</h3>{effect_tag(*effect)}</div> {why} {follows(step)} {diff} }
        .into_any()
}

fn follows(Step { consequences, .. }: &Step) -> Option<AnyView> {
    let items = consequences.iter().map(consequence).collect_view();
    (!consequences.is_empty()).then(|| view! { <ul class="consequences">{items}</ul> }.into_any())
}

fn consequence(Consequence { code, message, .. }: &Consequence) -> AnyView {
    let is_grave = code.is_loss() || *code == ConsequenceCode::PodsNeverStart;
    view! { <li class=is_grave.then(|| Tone::Bad.on("toned"))>{message.clone()}</li> }.into_any()
}
