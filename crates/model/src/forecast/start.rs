//! When a workload that waits will start.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{words, workload::NamespacedName};

const MOST_NAMED: usize = 3;

/// Each time is when all its pods run at once, without grace periods.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    /// Its place among those that wait in its ClusterQueue, or else for its nodes. The next to start has 1.
    pub position: usize,
    /// By how long like workloads ran here, and how long pools took to grow.
    pub likely: Option<Timestamp>,
    /// By time limits alone. It holds if nothing overtakes the workload.
    pub latest: Option<Timestamp>,
    /// The times in words, or why there are none.
    pub summary: String,
    #[serde(flatten)]
    pub awaited: Awaited,
}

/// The workloads that have to end first. They may be another tenant's, so none is named until it is revealed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Awaited {
    /// Those that the caller may list, of the last 20 to end.
    waits_for: Vec<NamespacedName>,
    /// How many of those 20 are left out.
    hidden_waits_for: usize,
    #[serde(skip)]
    hidden: Vec<NamespacedName>,
}

impl Start {
    /// With a moment, as `at about 14:30 UTC`. `None` if none is known.
    pub fn phrase(&self, now: Timestamp) -> Option<String> {
        let likely = self.likely.map(|at| format!("at about {}", words::moment(at, now)));
        likely.or_else(|| Some(format!("by {}", words::moment(self.latest?, now))))
    }

    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let ahead = self.position.checked_sub(1).filter(|ahead| *ahead > 0).map(|ahead| {
            format!("{} {} ahead of it.", words::count(ahead, "workload"), if ahead == 1 { "is" } else { "are" })
        });
        [Some(self.summary.clone()), ahead, self.awaited.sentence()].into_iter().flatten()
    }
}

impl Awaited {
    pub const MOST: usize = 20;

    pub fn hidden(hidden: Vec<NamespacedName>) -> Self {
        Self { waits_for: Vec::new(), hidden_waits_for: hidden.len(), hidden }
    }

    pub fn revealed(&self) -> &[NamespacedName] {
        &self.waits_for
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.hidden.iter().map(|one| one.namespace.as_str())
    }

    pub fn reveal(&mut self, may_list: impl Fn(&str) -> bool) {
        self.waits_for.extend(self.hidden.extract_if(.., |one| may_list(&one.namespace)));
        self.hidden_waits_for = self.hidden.len();
    }

    fn sentence(&self) -> Option<String> {
        let count = self.waits_for.len() + self.hidden_waits_for;
        let named = self.waits_for.iter().take(MOST_NAMED).map(|one| format!("the {one}"));
        let rest = match (named.len(), count - named.len()) {
            (_, 0) => None,
            (0, _) if count >= Self::MOST => Some("many workloads of other teams".to_owned()),
            (0, 1) => Some("1 workload of another team".to_owned()),
            (0, rest) => Some(format!("{rest} workloads of other teams")),
            _ if count >= Self::MOST => Some("many more".to_owned()),
            (_, rest) => Some(format!("{rest} more")),
        };
        (count > 0).then(|| format!("It waits for {}.", words::list(named.chain(rest), usize::MAX)))
    }
}
