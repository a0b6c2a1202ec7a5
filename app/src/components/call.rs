//! Buttons that call a server function.

use berth_model::{access::Ability, live};
use leptos::prelude::*;
use serde::Serialize;
use server_fn::ServerFn;

use crate::{controls::unless_denied, visit::Denials};

/// A server function with its arguments, as a button's value.
#[derive(Clone)]
pub struct Call(pub String);

impl Call {
    pub fn of<F: ServerFn + Serialize>(function: &F) -> Self {
        let name = F::PATH.rsplit('/').next().unwrap_or_default();
        Self(format!("{name}?{}", serde_qs::to_string(function).unwrap_or_default()))
    }

    /// It must stand in a form.
    pub fn button(self, text: &'static str, class: &str) -> AnyView {
        view! { <button name=live::CALL value=self.0 class=format!("button {class}")>{text}</button> }.into_any()
    }

    /// A button in a form of its own, for those who are able `to` do this.
    pub fn form(self, to: Ability, text: &'static str, class: &str) -> AnyView {
        view! { <form method="post">{allowed(to, self.button(text, class))}</form> }.into_any()
    }
}

/// Switches off controls for a person who lacks the ability.
pub fn allowed(to: Ability, controls: AnyView) -> AnyView {
    unless_denied(Denials::reason(to), controls)
}
