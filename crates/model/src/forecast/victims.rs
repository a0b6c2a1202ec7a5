use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::words;

const MOST_NAMED: usize = 5;

/// The pods or workloads that would be evicted. They may be another tenant's, so none is named until it is revealed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Victims {
    /// The pods that the scheduler would evict and the workloads that Kueue would, of those that the caller may list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    victims: Vec<Victim>,
    /// How many more it would evict.
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden_victims: Option<usize>,
    #[serde(skip)]
    hidden: Vec<Victim>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Victim {
    pub namespace: String,
    pub kind: String,
    pub name: String,
    /// `None` for a whole workload.
    pub node: Option<Arc<str>>,
}

impl Victims {
    pub fn hidden(hidden: Vec<Victim>) -> Self {
        Self { victims: Vec::new(), hidden_victims: (!hidden.is_empty()).then_some(hidden.len()), hidden }
    }

    /// The namespace of each that is still hidden.
    pub(super) fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.hidden.iter().map(|victim| victim.namespace.as_str())
    }

    pub fn reveal(&mut self, may_list: impl Fn(&str) -> bool) {
        self.victims.extend(self.hidden.extract_if(.., |victim| may_list(&victim.namespace)));
        self.hidden_victims = (!self.hidden.is_empty()).then_some(self.hidden.len());
    }

    pub fn count(&self) -> usize {
        self.victims.len() + self.hidden_victims.unwrap_or_default()
    }

    /// It names none, since it may be stored and shown to others.
    pub(super) fn sentence(&self, by_kueue: bool) -> Option<String> {
        (self.count() > 0).then(|| match self.count() {
            count if by_kueue => format!("Kueue would preempt {}.", words::count(count, "workload")),
            count => format!("The scheduler would evict {} of a lower priority.", words::count(count, "pod")),
        })
    }

    /// A sentence to follow that one. `None` unless one is revealed.
    pub fn names(&self) -> Option<String> {
        let named = self.victims.iter().take(MOST_NAMED).map(|Victim { namespace, kind, name, node }| match node {
            Some(node) => format!("{namespace}/{name} on {node}"),
            None => format!("the {kind} {namespace}/{name}"),
        });
        let more = self.count() - named.len();
        let all = named.chain((more > 0).then(|| format!("{more} more")));
        (!self.victims.is_empty()).then(|| {
            format!("{} {}.", if self.count() == 1 { "That is" } else { "Those are" }, words::list(all, usize::MAX))
        })
    }
}
