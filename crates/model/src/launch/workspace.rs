use serde::{Deserialize, Serialize};

use super::{Queued, SizeForm};
use crate::{
    form::{chosen, image, optional},
    names::{self, require},
    problem::FieldErrors,
    resources::Resources,
};

const DEVELOPER_IMAGE: &str = "quay.io/devfile/universal-developer-image:ubi9-latest";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkspaceForm {
    pub name: String,
    pub image: String,
    pub template: String,
    pub size: SizeForm,
    pub repository: String,
    /// One of [`Workspace::STORAGE_TYPES`].
    pub storage: String,
    pub queue: String,
}

/// A [`WorkspaceForm`] without mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workspace {
    pub name: String,
    pub image: String,
    pub template: String,
    pub requests: Resources,
    pub repository: Option<String>,
    pub storage: String,
    pub queue: Option<String>,
}

impl Workspace {
    /// The DevWorkspace Operator's name for each, and what it means. The first is its default.
    pub const STORAGE_TYPES: [(&str, &str); 4] = [
        ("per-user", "Shared with the namespace's other workspaces"),
        ("per-workspace", "A volume claim of its own"),
        ("async", "Local, and copied to the shared claim"),
        ("ephemeral", "None: files are lost when it stops"),
    ];
}

impl WorkspaceForm {
    pub fn starter(template: &str) -> Self {
        let [(storage, _), ..] = Workspace::STORAGE_TYPES;
        let (image, template, storage) = (DEVELOPER_IMAGE.to_owned(), template.to_owned(), storage.to_owned());
        Self { image, template, storage, ..Self::default() }
    }

    pub fn parse(&self) -> Result<Workspace, FieldErrors> {
        let mut errors = FieldErrors::default();
        let workspace = Workspace {
            name: self.name.trim().to_owned(),
            image: image(&self.image, DEVELOPER_IMAGE, &mut errors),
            template: chosen("template", &self.template, &mut errors),
            requests: self.size.read("size", &self.template, &mut errors),
            repository: optional(&self.repository),
            storage: self.storage.clone(),
            queue: Queued::read(&self.queue, "", &mut errors).queue,
        };
        errors.note("name", names::dns_label(&workspace.name, 63));
        let is_url = |url: &String| url.contains(':') && !url.contains(char::is_whitespace);
        let advice = "Enter a URL, like https://example.com/team/project.git.";
        errors.note("repository", require(workspace.repository.as_ref().is_none_or(is_url), advice));
        let is_known = Workspace::STORAGE_TYPES.iter().any(|(name, _)| *name == self.storage);
        errors.note("storage", require(is_known, "Choose a type of storage."));
        errors.into_result(workspace)
    }
}
