//! The list of a namespace's workloads.

use std::{cmp::Reverse, sync::Arc};

use berth_model::{
    problem::Problem,
    workload::{WorkloadName, WorkloadSummary},
};
use berth_workloads::{listed::Listed, running};

use super::summary::{summarize, summarize_foreign};
use crate::{PodReader, compute, trusted::require_namespace};

const MOST_PODS_LISTED: usize = 10;

/// A workload whose pods have not been looked for yet, which takes a pass over the namespace's.
pub enum Row {
    Known(Arc<Listed>),
    /// It is of a kind that Berth does not know, and owns pods.
    Foreign(Box<WorkloadName>),
}

impl Row {
    pub fn name(&self) -> &WorkloadName {
        match self {
            Self::Known(listed) => &listed.name,
            Self::Foreign(name) => name,
        }
    }
}

impl PodReader {
    /// The newest first. Those of unknown kinds, which have no age, come before them.
    pub async fn workloads(&self) -> Result<Vec<Row>, Problem> {
        let snapshot = self.snapshot().await?;
        require_namespace(&snapshot, self.name())?;
        let mut known = self.cluster.stored_workloads(self.scope()).await?;
        known.sort_by_key(|listed| Reverse(listed.created));
        let foreign = running::foreign_owners(self.name(), &snapshot).into_iter().map(|name| Row::Foreign(name.into()));
        Ok(foreign.chain(known.into_iter().map(Row::Known)).collect())
    }

    pub async fn summaries(&self, rows: Vec<Row>) -> Result<Vec<WorkloadSummary>, Problem> {
        let (snapshot, namespace) = (self.snapshot().await?, self.name.clone());
        let summary = move |row| match row {
            Row::Known(listed) => summarize(listed.kind, &listed.object(), &namespace, MOST_PODS_LISTED, &snapshot),
            Row::Foreign(name) => summarize_foreign(*name, &namespace, MOST_PODS_LISTED, &snapshot),
        };
        compute(move || Ok(rows.into_iter().map(summary).collect())).await
    }
}
