//! A plan that waits to be confirmed.

use berth_model::{
    plan::{Consequence, ConsequenceCode, Effect, Plan, Step},
    problem::Problem,
};
use leptos::prelude::*;

use super::{Button, Tone, effect_tag, problem_panel, unified_diff};
use crate::{
    forms::{Intent, PLAN},
    visit::Visit,
};

/// Why a submission did not go through: a plan to confirm, or a failure. It stands in the form that was submitted.
pub fn setback(problem: Problem) -> AnyView {
    let Some(plan) = problem.plan() else { return problem_panel(problem) };
    let answer = match (plan.has(Effect::Replace), plan.has(Effect::Update)) {
        (true, _) => "Delete and replace",
        (false, true) => "Update",
        (false, false) => "Go ahead",
    };
    let back = view! { <Button intent=Intent::Preview text="Back to the form" class="when-plain" /> };
    review(&problem, plan, Intent::Submit, answer, back.into_any())
}

/// The same for a button of the page, in a form of its own that posts again what that button did.
pub fn question(visit: &Visit, problem: Problem, answer: &'static str) -> AnyView {
    let Some(plan) = problem.plan() else { return problem_panel(problem) };
    let inputs = visit.inputs().filter(|(name, _)| name != "intent" && name != PLAN);
    let inputs = inputs.map(|(name, value)| view! { <input type="hidden" name=name value=value /> }).collect_view();
    let cancel = view! { <a class="button" href=visit.url()>"Cancel"</a> };
    let review = review(&problem, plan, visit.intent(), answer, cancel.into_any());
    view! { <form method="post">{inputs} {review}</form> }.into_any()
}

fn review(problem: &Problem, plan: &Plan, intent: Intent, text: &'static str, way_out: AnyView) -> AnyView {
    let mut consequences = plan.items.iter().flat_map(|step| &step.consequences);
    let is_loss = plan.has(Effect::Replace) || plan.has(Effect::Delete) || consequences.any(|one| one.code.is_loss());
    let steps = || plan.items.iter().map(step).collect_view().into_any();
    let (title, content) = match (problem, plan.items.as_slice()) {
        (Problem::PlanChanged(_), _) => ("The plan has changed since you saw it".to_owned(), steps()),
        (_, [only]) if only.effect == Effect::Delete => (format!("Delete {only}?"), follows(only).into_any()),
        _ => ("This changes what is already there".to_owned(), steps()),
    };
    view! {
        <section class="card callout wait review" aria-label="Changes">
            <h2 class="large" role="alert">{title}</h2>
            {content}
            <input type="hidden" name=PLAN value=plan.digest.clone() />
            <div class="row">
                <Button intent text class=if is_loss { "danger" } else { "primary" } />
                {way_out}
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
