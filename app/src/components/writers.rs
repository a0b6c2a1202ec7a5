//! Others who write to what a page edits: a person who saved first, and a tool that owns it.

use berth_model::{access::Ability, form::Basis, manager::Manager, problem::FieldErrors};
use leptos::prelude::*;

use super::{Allowed, Button, PreviewButton, TextField, unified_diff};
use crate::forms::Intent;

pub fn revision_field(basis: Basis) -> AnyView {
    view! { <input type="hidden" name="basis[revision]" value=basis.revision /> }.into_any()
}

/// Says what a form is about: a name to type, or the name and revision of what it edits.
pub fn name_field(basis: Basis, name: String, placeholder: &'static str, errors: &FieldErrors) -> AnyView {
    if basis.is_edit() {
        view! { <input type="hidden" name="name" value=name /> {revision_field(basis)} }.into_any()
    } else {
        view! { <TextField name="name" label="Name" value=name errors placeholder /> }.into_any()
    }
}

/// Shows a revision that was saved since the form was opened, with the form's input for [`Basis::replaces`].
/// `details` is what is to be seen before saving over it.
pub fn rival(what: &str, basis: &Basis, stored: Option<&str>, details: impl IntoAny) -> Option<AnyView> {
    let revision = stored.filter(|stored| basis.is_behind(stored))?.to_owned();
    // With an id of its own, a tick given to one revision does not pass to the next.
    let (id, is_ticked) = (format!("replaces-{revision}"), basis.replaces == revision);
    let panel = view! {
        <section class="card callout wait" aria-label=format!("Newer {what}")>
            <h2>{format!("The {what} has changed since you opened this page")}</h2>
            {details.into_any()}
            <label class="check">
                <input type="checkbox" id=id name="basis[replaces]" value=revision checked=is_ticked />
                "Replace it with mine when I save"
            </label>
        </section>
    };
    Some(panel.into_any())
}

/// For [`rival`].
pub fn overwritten(diff: Option<String>) -> AnyView {
    view! { <p>"Saving yours would change the newer one like this:"</p> {diff.map(unified_diff)} }.into_any()
}

/// `change` is what to copy into the manager's source.
pub fn managed(manager: Manager, what: &str, change: Option<String>) -> AnyView {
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
            <pre class="listing whole" tabindex="0">{change}</pre>
        </section>
    }
    .into_any()
}

/// An editor's buttons. Saving steps back where a manager may undo it.
pub fn editor_actions(to: Ability, text: &'static str, manager: Option<Manager>) -> AnyView {
    let (text, class) = if manager.is_some() { ("Save anyway", "") } else { (text, "primary") };
    view! { <PreviewButton text="Update preview" /> <Allowed to><Button intent=Intent::Submit text class /></Allowed> }
        .into_any()
}
