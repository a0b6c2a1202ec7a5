//! The admission webhook's state for a namespace, and the buttons that switch it. They go inside any form.

use berth_model::{
    problem::Problem,
    webhook::{Mode, Registration, WebhookState},
};
use leptos::{ev::MouseEvent, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::{Tag, Tone, problem_panel};
use crate::{
    forms::WebhookSwitch,
    live,
    server::{ask, read_webhook, switch_webhook},
    urls::Section,
};

/// The kind whose operator makes a DaemonSet that only the webhook can place.
pub const SUBMARINER: &str = "Submariner";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    namespace: String,
    state: Result<WebhookState, Problem>,
}

/// Makes a button with a class and a text, which switches to a mode.
type Buttons<'a> = &'a dyn Fn(Option<Mode>, &'static str, &'static str) -> AnyView;

impl Webhook {
    pub async fn read(namespace: Option<String>) -> Option<Self> {
        let namespace = namespace?;
        Some(Self { state: ask(read_webhook(namespace.clone())).await, namespace })
    }

    /// Shows the webhook of `namespace` while there is one, and keeps it current.
    pub fn followed(
        first: Option<Self>,
        namespace: Memo<Option<String>>,
        show: fn(Self, Buttons) -> AnyView,
    ) -> AnyView {
        let (webhook, failure, written) = (RwSignal::new(first), RwSignal::new(None), Trigger::new());
        let read = move || {
            written.track();
            Self::read(namespace.get())
        };
        live::follow(read, move |fresh| webhook.set(fresh));
        let webhook = Memo::new(move |_| webhook.get());
        let send = move |event: MouseEvent, switch| {
            event.prevent_default();
            spawn_local(async move {
                failure.try_set(ask(switch_webhook(switch)).await.err());
                written.notify();
            });
        };
        let panel = move |webhook: Self| {
            let (namespace, current) = (webhook.namespace.clone(), webhook.state.as_ref().ok().map(|state| state.mode));
            show(webhook, &|mode, class, text| {
                let switch = WebhookSwitch { namespace: namespace.clone(), mode };
                let (value, is_pressed) = (switch.to_string(), (current == Some(mode)).then_some("true"));
                let click = move |event| send(event, switch.clone());
                view! { <button name="webhook" value=value class=class aria-pressed=is_pressed on:click=click>{text}</button> }
                    .into_any()
            })
        };
        view! { {move || webhook.get().map(panel)} {move || failure.get().map(problem_panel)} }.into_any()
    }

    pub fn settings(self, button: Buttons) -> AnyView {
        let content = self.state.map_or_else(unknown, |WebhookState { mode, registration }| {
            let modes = [(None, "Off"), (Some(Mode::Warn), "Warn"), (Some(Mode::Enforce), "Enforce")];
            let buttons = modes.map(|(mode, text)| button(mode, "", text)).into_iter().collect_view();
            view! {
                <div class="row">
                    <div class="tabs segments" role="group" aria-label="Mode">{buttons}</div>
                    <small>"A switch takes effect at once."</small>
                </div>
                <p role="status">{meaning(mode)}</p>
                {registration.map_or_else(not_installed, when_down)}
            }
            .into_any()
        });
        view! { <section class="card" aria-label="Webhook"><h2>"Admission webhook"</h2>{content}</section> }.into_any()
    }

    pub fn submariner_offer(self, button: Buttons) -> AnyView {
        let Self { namespace, state } = self;
        let (policy, opt_in) =
            (Section::Policy.url(&namespace), button(Some(Mode::Enforce), "button", "Opt the namespace in"));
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
                    " has opted in, Berth's admission webhook places that DaemonSet, also after the operator rewrites it."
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
