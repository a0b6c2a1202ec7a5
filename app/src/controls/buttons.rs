//! The buttons of an editor's form.

use leptos::prelude::*;

use crate::forms::Press;

#[component]
pub fn Button(press: Press, text: &'static str, #[prop(optional)] class: &'static str) -> AnyView {
    view! { <button name=Press::NAME value=press.value() class=format!("button {class}")>{text}</button> }.into_any()
}

/// Renews a preview where the browser half does not. It must be its form's first button, which Enter presses.
#[component]
pub fn PreviewButton(text: &'static str) -> AnyView {
    view! { <Button press=Press::Preview text class="when-plain" /> }.into_any()
}

/// A button that asks first. Only the `answer` button submits the form.
#[component]
pub fn Confirm(text: &'static str, question: &'static str, answer: &'static str, press: Press) -> AnyView {
    view! {
        <details class="confirm">
            <summary class="button">
                <span class="when-closed">{text}</span>
                <span class="when-open">"Cancel"</span>
            </summary>
            <div class="popover stack">
                <p>{question}</p>
                <Button press text=answer class="danger" />
            </div>
        </details>
    }
    .into_any()
}
