//! Others who write to what a page edits: a person who saved first, and a tool that owns it.

use berth_model::{access::Ability, forms::Basis, problem::FieldErrors, views::Manager};
use leptos::prelude::*;

use super::{Allowed, Button, TextField};
use crate::forms::Intent;

pub fn revision_field(basis: Basis) -> AnyView {
    view! { <input type="hidden" name="basis[revision]" value=basis.revision /> }.into_any()
}

/// Says what a form is about: a name to type, or the name and revision of what it edits.
pub fn name_field(basis: Basis, name: String, placeholder: &'static str, errors: Signal<FieldErrors>) -> AnyView {
    if basis.is_edit() {
        view! { <input type="hidden" name="name" value=name /> {revision_field(basis)} }.into_any()
    } else {
        view! { <TextField name="name" label="Name" value=name errors placeholder /> }.into_any()
    }
}

/// Shows a revision that was saved since the form was opened, with the form's input for [`Basis::replaces`].
#[component]
pub fn Rival(
    what: &'static str,
    newer: Memo<Option<String>>,
    /// The revision that the form replaces so far.
    replaces: Signal<String>,
    /// What is to be seen before saving over it.
    children: ChildrenFn,
) -> impl IntoView {
    let panel = move |revision: String| {
        let is_ticked = replaces.get_untracked() == revision;
        view! {
            <section class="card callout wait" aria-label=format!("Newer {what}")>
                <h2>{format!("The {what} has changed since you opened this page")}</h2>
                {children()}
                <label class="check">
                    <input type="checkbox" name="basis[replaces]" value=revision checked=is_ticked />
                    "Replace it with mine when I save"
                </label>
            </section>
        }
        .into_any()
    };
    // Keyed, so that a tick given to one revision does not pass to the next.
    view! { <For each=move || newer.get() key=String::clone children=panel /> }.into_any()
}

/// `change` is what to copy into the manager's source.
pub fn managed(manager: Manager, what: &str, change: Memo<Option<String>>) -> AnyView {
    let advice = match manager {
        Manager::ArgoCd | Manager::Flux => {
            format!("Its next sync can undo what you save here. Copy this into the {what}'s manifest in Git instead.")
        }
        Manager::Helm => "The next upgrade can undo what you save here. Copy this into the chart instead.".to_owned(),
        Manager::Che => {
            "Che overwrites what you save here. Copy this into the CheCluster instead, where it holds for every user."
                .to_owned()
        }
    };
    view! {
        <section class="card callout wait" aria-label="Owner">
            <h2>{format!("{manager} owns this {what}")}</h2>
            <p class="muted">{advice}</p>
            <pre class="listing whole" tabindex="0">{move || change.get().unwrap_or_default()}</pre>
        </section>
    }
    .into_any()
}

/// A form's save button, which steps back where a manager may undo the save.
pub fn save_button(to: Ability, text: &'static str, manager: Option<Manager>) -> AnyView {
    let (text, class) = if manager.is_some() { ("Save anyway", "") } else { (text, "primary") };
    view! { <Allowed to><Button intent=Intent::Submit text class /></Allowed> }.into_any()
}
