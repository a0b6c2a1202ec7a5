use leptos::prelude::*;

use crate::forms::{Intent, List};

#[component]
pub fn Button(intent: Intent, text: &'static str, #[prop(optional)] class: &'static str) -> impl IntoView {
    view! { <button name="intent" value=intent.to_string() class=format!("button {class}")>{text}</button> }.into_any()
}

/// Refreshes a preview where the browser half does not. It must be its form's first button, which Enter presses.
#[component]
pub fn PreviewButton(text: &'static str) -> impl IntoView {
    view! { <Button intent=Intent::Preview text class="when-plain" /> }.into_any()
}

#[component]
pub fn RemoveButton(list: List, row: usize, what: &'static str) -> impl IntoView {
    let label = format!("Remove {what} {}", row + 1);
    let value = Intent::Remove(list, row).to_string();
    view! { <button name="intent" value=value class="button remove" title=label.clone() aria-label=label>"×"</button> }
        .into_any()
}

/// A button that asks first. Only the `answer` button submits the form.
#[component]
pub fn Confirm(
    text: &'static str,
    #[prop(into)] question: String,
    answer: &'static str,
    intent: Intent,
) -> impl IntoView {
    view! {
        <details class="confirm">
            <summary class="button">
                <span class="when-closed">{text}</span>
                <span class="when-open">"Cancel"</span>
            </summary>
            <div class="popover stack">
                <p>{question}</p>
                <Button intent text=answer class="danger" />
            </div>
        </details>
    }
    .into_any()
}
