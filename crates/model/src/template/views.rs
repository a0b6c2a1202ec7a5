use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{BrokenTemplate, Template, TemplateForm};
use crate::{
    cluster::NodeChoices,
    manager::Manager,
    node_map::NodeMap,
    paging::Sample,
    plan::Effect,
    problem::FieldErrors,
    resources,
    workload::{Standing, WorkloadName},
};

#[derive(Clone, Debug, PartialEq)]
pub struct TemplateCard {
    pub template: Result<Template, BrokenTemplate>,
    pub revision: String,
    pub provenance: Provenance,
    pub availability: Availability,
    /// The models that its pods may get.
    pub accelerators: Vec<String>,
}

/// A template that would suit some of the cluster's hardware.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateProposal {
    /// Names it for publishing. It changes with what is proposed.
    pub id: String,
    pub template: Template,
    /// The ResourceClaimTemplate that is published with it, as YAML.
    pub claim_template: Option<String>,
    pub availability: Availability,
    /// Whether the namespace is offered a template of this name already.
    pub exists: bool,
}

/// How recent a list of templates must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// It shows every earlier write, which takes requests to the API server.
    Latest,
    /// It may lag for a moment, which suits a page that keeps asking.
    Watched,
}

/// Whose a template is, as one namespace sees it. `catalog` is the catalog's namespace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Provenance {
    Own,
    /// This namespace is the catalog, so others are offered it too.
    Shared,
    /// It is the catalog's, and is edited there.
    Catalog {
        catalog: String,
    },
    /// The namespace's own, in place of the catalog's of this name.
    Overrides {
        catalog: String,
    },
    /// The namespace's own, and not in use: the catalog's of this name is locked.
    Overridden {
        catalog: String,
    },
}

/// What a pod of a template could expect in a namespace now. `Display` gives a few words for a card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", content = "detail", rename_all = "camelCase")]
pub enum Availability {
    /// There is room for this many.
    Room(u32),
    /// A pool would grow for it; this says which.
    Scales(String),
    /// It would wait; this says why.
    Full(String),
    /// It rests on something that Berth cannot read; this says what.
    Unknown(String),
    /// No node would ever take it; this says why.
    Nowhere(String),
    /// It cannot be used in this namespace; this says why.
    Blocked(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TemplateDetail {
    pub card: TemplateCard,
    pub map: NodeMap,
    /// The ConfigMap that holds it.
    pub yaml: String,
    pub manager: Option<Manager>,
    pub users: Sample<TemplateUser>,
    /// What the KubeRay API server would not see of it, a sentence each.
    pub unseen_by_kuberay: Vec<String>,
}

/// A workload that has pods of a template.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct TemplateUser {
    pub namespace: String,
    #[serde(flatten)]
    pub workload: WorkloadName,
    pub standing: Standing,
}

/// What a template's editor opens with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    Blank,
    Edit(String),
    Copy(String),
    /// One of [`NodeChoices::pools`].
    Pool(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TemplateEditor {
    /// A key that cannot be read is left blank.
    pub form: TemplateForm,
    pub choices: NodeChoices,
    pub broken: Option<BrokenTemplate>,
    pub manager: Option<Manager>,
    pub users: Sample<TemplateUser>,
    /// Whether this namespace is the catalog.
    pub is_catalog: bool,
}

/// What a template would reach as it stands, leaving out the fields that have mistakes.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplatePreview {
    pub errors: FieldErrors,
    pub availability: Availability,
    pub map: NodeMap,
    /// The nodes that match, whether or not they have room now.
    pub matching: usize,
    pub nodes: usize,
    /// How many pools could add nodes that match.
    pub pools: usize,
    /// What the KubeRay API server would not see of it, a sentence each.
    pub unseen_by_kuberay: Vec<String>,
    pub edit: Option<EditPreview>,
    /// Set in the catalog.
    pub audience: Option<AudienceChange>,
    /// The whole ConfigMap, for GitOps.
    pub yaml: String,
}

/// What saving a template of the catalog would do to other namespaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AudienceChange {
    pub gain: Sample<String>,
    pub lose: Sample<String>,
    /// They are offered it, and their policy or a rule stands against it.
    pub conflict: Sample<String>,
    /// They would get it in place of their own of its name.
    pub overridden: Sample<String>,
    /// Whether the caller may see every namespace. Others are left out.
    pub is_whole: bool,
}

/// What saving would change in a template that exists.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct EditPreview {
    /// The revision that is stored now.
    pub revision: String,
    /// Unified, from that revision. `None` if nothing would change.
    pub diff: Option<String>,
    pub gained: Sample<String>,
    pub lost: Sample<String>,
}

/// A state that a template has been in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub revision: String,
    /// Who saved it, and when. `None` for one that was not made through Berth.
    pub user: Option<String>,
    pub at: Option<Timestamp>,
    pub is_current: bool,
    /// What restoring it would change, as a unified diff.
    pub diff: Option<String>,
}

/// One template of a file that is being imported.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ImportItem {
    pub template: Template,
    pub effect: Effect,
    /// Unified, for an update.
    pub diff: Option<String>,
    /// What the file says that the template cannot, and what had to be filled in; a sentence each.
    pub lost: Vec<String>,
    pub availability: Availability,
}

impl TemplateCard {
    /// The one that a workload gets by this name.
    pub fn find<'a>(cards: &'a [Self], name: &str) -> Option<&'a Self> {
        cards.iter().find(|card| card.name() == name && card.provenance.is_in_use())
    }

    pub fn can_be_chosen(&self) -> bool {
        self.provenance.is_in_use() && !self.template.as_ref().is_ok_and(|template| template.disabled)
    }

    pub fn title(&self) -> &str {
        self.template.as_ref().map_or(self.name(), Template::title)
    }

    /// Its accelerator comes first.
    pub fn size(&self) -> String {
        let Ok(template) = &self.template else { return "cannot be read".to_owned() };
        let (mut rest, models) = (template.resources.clone(), self.accelerators.join(" or "));
        let lead = (!models.is_empty()).then(|| match template.accelerator().and_then(|gpu| rest.remove(gpu)) {
            Some(count) => format!("{count} × {models} · "),
            None => format!("{models} · "),
        });
        lead.unwrap_or_default() + &resources::describe_all(&rest) + if template.per_gpu { " for each" } else { "" }
    }

    pub fn name(&self) -> &str {
        match &self.template {
            Ok(Template { name, .. }) | Err(BrokenTemplate { name, .. }) => name,
        }
    }
}

impl Provenance {
    /// Whether the template can be changed from this namespace.
    pub fn is_own(&self) -> bool {
        !matches!(self, Self::Catalog { .. })
    }

    pub fn is_in_use(&self) -> bool {
        !matches!(self, Self::Overridden { .. })
    }
}

impl Availability {
    /// Whether a pod might start, now or later.
    pub fn is_usable(&self) -> bool {
        !matches!(self, Self::Nowhere(_) | Self::Blocked(_))
    }

    pub fn why(&self) -> Option<&str> {
        match self {
            Self::Room(_) => None,
            Self::Scales(why) | Self::Full(why) | Self::Unknown(why) | Self::Nowhere(why) | Self::Blocked(why) => {
                Some(why)
            }
        }
    }
}

impl fmt::Display for Availability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Room(pods) => write!(f, "room for {pods}"),
            Self::Scales(_) => f.write_str("a pool would grow"),
            Self::Full(_) => f.write_str("full now"),
            Self::Unknown(_) => f.write_str("cannot tell"),
            Self::Nowhere(_) => f.write_str("fits no node"),
            Self::Blocked(_) => f.write_str("not usable here"),
        }
    }
}
