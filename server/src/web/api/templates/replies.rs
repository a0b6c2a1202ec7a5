//! Templates as this API shows them, without what only a page needs.

use berth_model::{
    manager::Manager,
    paging::Sample,
    plan::Effect,
    problem::Problem,
    template::{
        AudienceChange, Availability, BrokenTemplate, EditPreview, Provenance, Template, TemplateCard, TemplateUser,
    },
};
use berth_portal::NamespaceHandle;
use serde::Serialize;
use utoipa::ToSchema;

use crate::web::api::revisions::Tagged;

#[derive(Serialize, ToSchema)]
pub struct TemplateSummary {
    name: String,
    /// Absent if it is `broken`.
    #[serde(skip_serializing_if = "Option::is_none")]
    template: Option<Template>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<BrokenTemplate>,
    revision: String,
    provenance: Provenance,
    availability: Availability,
    /// The models that its pods may get.
    accelerators: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StoredTemplate {
    #[serde(flatten)]
    summary: TemplateSummary,
    manager: Option<Manager>,
    /// The workloads that use it.
    users: Sample<TemplateUser>,
    /// The parts that KubeRay's own API server would not apply.
    unseen_by_kuberay: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplatePreview {
    availability: Availability,
    /// How many nodes suit it.
    matching: usize,
    unseen_by_kuberay: Vec<String>,
    /// Like `users`, it is there if the template exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<EditPreview>,
    #[serde(skip_serializing_if = "Option::is_none")]
    users: Option<Sample<TemplateUser>>,
    /// It is there in the catalog's namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    audience: Option<AudienceChange>,
}

/// The template, or for a dry run its preview.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum SavedTemplate {
    Stored(Box<StoredTemplate>),
    Preview(Box<TemplatePreview>),
}

impl From<TemplateCard> for TemplateSummary {
    fn from(card: TemplateCard) -> Self {
        let name = card.name().to_owned();
        let TemplateCard { template, revision, provenance, availability, accelerators } = card;
        let broken = template.as_ref().err().cloned();
        Self { name, template: template.ok(), broken, revision, provenance, availability, accelerators }
    }
}

pub async fn stored(namespace: &NamespaceHandle, name: &str) -> Result<Tagged<StoredTemplate>, Problem> {
    let detail = namespace.member().await?.template_detail(name).await?;
    let revision = detail.card.revision.clone();
    let template = StoredTemplate {
        summary: detail.card.into(),
        manager: detail.manager,
        users: detail.users,
        unseen_by_kuberay: detail.unseen_by_kuberay,
    };
    Ok(Tagged::new(revision, template))
}

pub async fn saved(namespace: &NamespaceHandle, name: &str) -> Result<Tagged<SavedTemplate>, Problem> {
    Ok(stored(namespace, name).await?.map(|template| SavedTemplate::Stored(template.into())))
}

pub async fn preview(
    namespace: &NamespaceHandle,
    template: Template,
    effect: Effect,
) -> Result<Tagged<SavedTemplate>, Problem> {
    let (name, preview) = (template.name.clone(), namespace.preview_saving(template).await?);
    let users = match (effect, &preview.edit) {
        (Effect::Create, None) => None,
        (Effect::Create, Some(_)) => return Err(Problem::AlreadyExists(format!("Template {name}"))),
        (_, None) => return Err(Problem::NotFound(format!("Template {name}"))),
        (_, Some(_)) => Some(namespace.member().await?.template_detail(&name).await?.users),
    };
    let preview = TemplatePreview {
        availability: preview.availability,
        matching: preview.matching,
        unseen_by_kuberay: preview.unseen_by_kuberay,
        edit: preview.edit,
        audience: preview.audience,
        users,
    };
    Ok(Tagged::untagged(SavedTemplate::Preview(preview.into())))
}
