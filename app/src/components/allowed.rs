use berth_model::access::{Ability, Denial};
use leptos::prelude::*;

use crate::visit::Denials;

/// Switches off the controls in it for a person who lacks the ability, and says why. The portal decides all the same.
#[component]
pub fn Allowed(to: Ability, children: Children) -> impl IntoView {
    let Denials(denials) = use_context().unwrap_or_default();
    let note = denials.into_iter().find(|denial| denial.ability == to).map(|Denial { reason, .. }| {
        view! {
            <small class="denial" role="note" tabindex="0">"why not?" <span class="popover">{reason}</span></small>
        }
    });
    let is_denied = note.is_some();
    view! { <fieldset class="allowed" disabled=is_denied>{children()} {note}</fieldset> }.into_any()
}
