//! Why a server function did not do what it was asked, and the place on a page that shows it.

use std::sync::Arc;

use berth_browser::functions::{Failure, Setback};
use berth_model::{forecast::Verdict, plan::Effect, problem::Problem};
use leptos::prelude::*;

use super::{Call, banner, problem_panel, review::review};
use crate::{
    controls::Button,
    forms::{Agreement, Press},
    visit::Invocation,
};

/// The id of the slot below a page's header.
pub const SLOT: &str = "setback";

/// A plan in it is confirmed with a button of the editor's own form.
pub fn of_editor(problem: Problem) -> Failure {
    explain(&problem, |digest, class| {
        view! {
            <Button press=Press::Submit(Agreement::Plan(digest)) text=answer_to(&problem) class />
            <Button press=Press::Preview text="Back to the form" class="when-plain" />
        }
        .into_any()
    })
}

/// A plan in it is confirmed with the `answer` button, which makes the same call again.
pub fn of_command(problem: Problem, answer: &'static str) -> Failure {
    explain(&problem, |digest, class| {
        let again = use_context::<Arc<Invocation>>().map(|invocation| Call(invocation.confirming(&digest)));
        let buttons = view! { {again.map(|call| call.button(answer, class))} <a class="button" href="">"Cancel"</a> };
        view! { <form class="row" method="post">{buttons}</form> }.into_any()
    })
}

/// For a preview that cannot be renewed. What it last showed stays, under this banner.
pub fn outdated(problem: Problem) -> Failure {
    Failure::Setback(about(&problem, banner(&problem).to_html()))
}

pub fn answer_to(problem: &Problem) -> &'static str {
    match problem.plan() {
        Some(plan) if plan.has(Effect::Replace) => "Delete and replace",
        Some(plan) if plan.has(Effect::Update) => "Update",
        _ => "Go ahead",
    }
}

pub fn about(problem: &Problem, html: String) -> Setback {
    let verdict = match problem {
        Problem::Refused(forecast) if forecast.verdict == Verdict::Unschedulable => Some(forecast.verdict),
        Problem::Refused(forecast) if forecast.victims.count() > 0 => Some(Verdict::Preempts),
        _ => None,
    };
    Setback {
        status: problem.http_status(),
        slot: SLOT.to_owned(),
        html,
        errors: problem.mistakes().unwrap_or_default(),
        verdict,
        is_review: problem.plan().is_some(),
    }
}

/// Shows the setback of the plain form's post that is being answered, if that is for this `id`, and else `content`.
pub fn slot(id: &str, content: AnyView) -> AnyView {
    let html = use_context::<Setback>().filter(|setback| setback.slot == id).map(|setback| setback.html);
    let is_held = html.is_some();
    let html = html.unwrap_or_else(|| content.to_html());
    view! { <div id=id.to_owned() class="panel" data-slot="" data-keep=is_held inner_html=html></div> }.into_any()
}

/// `buttons` gets the plan's digest, and the class of the button that confirms it.
fn explain(problem: &Problem, buttons: impl FnOnce(String, &'static str) -> AnyView) -> Failure {
    let view = match problem.plan() {
        Some(plan) => review(problem, plan, |class| buttons(plan.digest.clone(), class)),
        None => problem_panel(problem.clone()),
    };
    Failure::Setback(about(problem, view.to_html()))
}
