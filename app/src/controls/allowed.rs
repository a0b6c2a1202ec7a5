use leptos::prelude::*;

/// Switches off the controls if there is a `denial`, and says why. The portal decides all the same.
pub fn unless_denied(denial: Option<String>, controls: AnyView) -> AnyView {
    let is_denied = denial.is_some();
    let note = denial.map(|reason| {
        view! {
            <small class="denial" role="note" tabindex="0">"why not?" <span class="popover">{reason}</span></small>
        }
    });
    view! { <fieldset class="allowed" disabled=is_denied>{controls} {note}</fieldset> }.into_any()
}
