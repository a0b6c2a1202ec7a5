use berth_model::launch::{Workspace, WorkspaceForm};
use leptos::prelude::*;

use super::inputs::Inputs;
use crate::components::select;

pub fn fields(inputs: Inputs, form: WorkspaceForm) -> AnyView {
    let types = Workspace::STORAGE_TYPES.map(|(name, meaning)| (name.to_owned(), meaning.to_owned()));
    let storage = select("storage", "Storage", &form.storage, types.into(), inputs.errors);
    view! {
        <section class="card" aria-label="Workspace">
            {inputs.text("name", "Name", form.name, "my-workspace")}
            {inputs.text("image", "Image", form.image, "")}
            {inputs.text("repository", "Git repository", form.repository, "Optional")}
            {storage}
            {inputs.template(["template", "size"], &form.template, &form.size, true)}
        </section>
    }
    .into_any()
}
