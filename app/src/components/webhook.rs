//! The admission webhook's state for a namespace, and the buttons that switch it. They go inside any form.

use berth_model::{
    access::Ability,
    live,
    problem::Problem,
    webhook::{Mode, Registration, WebhookState},
};
use leptos::prelude::*;

use super::{Call, Tag, Tone, allowed};
use crate::routes::Route;

/// The kind whose operator makes a DaemonSet that only the webhook can place.
pub const SUBMARINER: &str = "Submariner";

pub struct Webhook {
    pub namespace: String,
    pub state: Result<WebhookState, Problem>,
    /// The call that gives a namespace a mode.
    pub switch: fn(String, Option<Mode>) -> Call,
}

impl Webhook {
    fn button(&self, mode: Option<Mode>, class: &'static str, text: &'static str) -> AnyView {
        let value = (self.switch)(self.namespace.clone(), mode).0;
        let is_pressed = self.state.as_ref().is_ok_and(|state| state.mode == mode).then_some("true");
        view! { <button name=live::CALL value=value class=class aria-pressed=is_pressed>{text}</button> }.into_any()
    }

    pub fn settings(&self) -> AnyView {
        let content = self.state.clone().map_or_else(unknown, |WebhookState { mode, registration }| {
            let modes = [(None, "Off"), (Some(Mode::Warn), "Warn"), (Some(Mode::Enforce), "Enforce")];
            let buttons = modes.map(|(mode, text)| self.button(mode, "", text)).into_iter().collect_view();
            let switch = view! { <div class="tabs segments" role="group" aria-label="Mode">{buttons}</div> };
            view! {
                <div class="row">
                    {allowed(Ability::EditPolicy, switch.into_any())}
                    <small>"A switch takes effect at once."</small>
                </div>
                <p role="status">{meaning(mode)}</p>
                {registration.map_or_else(not_installed, when_down)}
            }
            .into_any()
        });
        view! {
            <section class="card" aria-label="Webhook"><h2>"Admission webhook"</h2>{content}</section>
        }
        .into_any()
    }

    pub fn submariner_offer(&self) -> AnyView {
        let (namespace, state) = (self.namespace.clone(), self.state.clone());
        let (policy, opt_in) =
            (Route::Policy.url(&namespace), self.button(Some(Mode::Enforce), "button", "Opt the namespace in"));
        let content = state.map_or_else(unknown, |WebhookState { mode, registration }| {
            let step = if mode == Some(Mode::Enforce) {
                view! { <Tag tone=Tone::Ok text="opted in" /> }.into_any()
            } else {
                opt_in
            };
            view! {
                {registration.is_none().then(not_installed)}
                <div class="row">{step} <a href=policy>"Its policy and webhook"</a></div>
            }
            .into_any()
        });
        view! {
            <section class="card callout accent" aria-label="Route agent">
                <h2>"Keep the route agent off Windows nodes"</h2>
                <p>
                    "Submariner's operator sends it to every node. Where " <code>{namespace}</code>
                    " has opted in, Berth's admission webhook places that DaemonSet, also after the operator rewrites \
                    it."
                </p>
                {content}
            </section>
        }
        .into_any()
    }
}

fn meaning(mode: Option<Mode>) -> &'static str {
    match mode {
        None => "What is made with kubectl or by an operator does not get this policy or the rules.",
        Some(Mode::Warn) => {
            "Whoever uses kubectl is told what would be added and what conflicts. Nothing is changed or denied."
        }
        Some(Mode::Enforce) => {
            "What is made with kubectl or by an operator gets this policy and the rules, and a conflict is denied. \
             A pod that a controller makes is never denied."
        }
    }
}

fn when_down(Registration { failure_policy, timeout_seconds }: Registration) -> AnyView {
    let outcome = if failure_policy == "Fail" { "refuses the object" } else { "lets the object through unchanged" };
    view! {
        <p class="muted">
            {format!("It is installed. If Berth does not answer within {timeout_seconds} s, Kubernetes {outcome} (")}
            <code class="unbroken">{format!("failurePolicy: {failure_policy}")}</code> ")."
        </p>
    }
    .into_any()
}

fn not_installed() -> AnyView {
    view! { <p class="banner">"The webhook is not installed in this cluster, so opting in does nothing yet."</p> }
        .into_any()
}

fn unknown(problem: Problem) -> AnyView {
    view! { <p class="banner">{format!("The webhook's state is not known. {problem}")}</p> }.into_any()
}
