use berth_model::launch::{Workspace, WorkspaceForm};
use leptos::prelude::*;

use super::{hardware, queue};
use crate::{
    controls::{Field, all, card, field, select, text},
    forms::LaunchFacts,
};

pub fn fields(form: Field<WorkspaceForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let types = Workspace::STORAGE_TYPES.map(|(name, meaning)| (name.to_owned(), meaning.to_owned()));
    let inputs = vec![
        text(field!(form.name), "Name", "my-workspace"),
        text(field!(form.image), "Image", ""),
        text(field!(form.repository), "Git repository", "Optional"),
        select(field!(form.storage), "Storage", Signal::stored(types.into())),
        hardware::fields(field!(form.template), field!(form.size), facts, true),
    ];
    all([card("Workspace", None, inputs), queue::fields(field!(form.queue), None)])
}
