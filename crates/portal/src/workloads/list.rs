//! The list of workloads: a person's own, a namespace's, or all that they may see.

use std::{cmp::Reverse, collections::HashMap, sync::Arc};

use berth_model::{
    problem::Problem,
    workload::{WorkloadItem, WorkloadList, WorkloadName, WorkloadQuery, WorkloadRow, WorkloadState},
};
use berth_placement::forecast;
use berth_workloads::{kinds, listed::Listed, running};
use futures::{StreamExt, stream};
use jiff::Timestamp;

use super::{
    glance,
    summary::{summarize, summarize_foreign},
};
use crate::{
    NamespaceHandle, PodReader, compute,
    trusted::{is_creation_of, require_namespace},
};

const MOST_PODS_LISTED: usize = 10;
const PAGE: usize = 500;
const READS_AT_ONCE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    /// What the caller has launched through Berth, in any namespace.
    Mine,
    Team,
    All,
}

/// A workload whose pods have not been looked for yet, which takes a pass over its namespace's.
pub enum Row {
    Known(Arc<Listed>),
    /// It is of a kind that Berth does not know, and owns pods. It comes with its namespace.
    Foreign(Box<(String, WorkloadName)>),
}

impl Row {
    pub fn name(&self) -> &WorkloadName {
        match self {
            Self::Known(listed) => &listed.name,
            Self::Foreign(foreign) => &foreign.1,
        }
    }

    pub fn created(&self) -> Option<Timestamp> {
        if let Self::Known(listed) = self { listed.created } else { None }
    }

    pub fn namespace(&self) -> &str {
        match self {
            Self::Known(listed) => &listed.namespace,
            Self::Foreign(foreign) => &foreign.0,
        }
    }
}

impl PodReader {
    /// The newest first. Those of unknown kinds, which have no age, come before them.
    pub async fn workloads(&self, whose: Whose) -> Result<Vec<Row>, Problem> {
        let (snapshot, readable) = if whose == Whose::Team {
            self.cluster.readable_pods(self.scope()).await?
        } else {
            self.readable_pods().await?
        };
        require_namespace(&snapshot, self.name())?;
        let mut known = self.cluster.workloads_among(&readable).await?;
        if whose == Whose::Mine {
            let creations = self.cluster.own_creations().await?;
            let latest: HashMap<_, _> =
                creations.iter().rev().map(|it| ((&it.namespace, &it.kind, &it.name), it)).collect();
            known.retain(|it| {
                latest
                    .get(&(&it.namespace, &it.name.kind, &it.name.name))
                    .is_some_and(|own| is_creation_of(own.at, it.created))
            });
        }
        known.sort_by_key(|listed| Reverse(listed.created));
        let namespaces = snapshot.pods.namespaces().filter(|namespace| whose != Whose::Mine && readable.has(namespace));
        let foreign = namespaces.flat_map(|namespace| {
            running::foreign_owners(namespace, &snapshot)
                .into_iter()
                .map(|name| Row::Foreign((namespace.to_owned(), name).into()))
        });
        Ok(foreign.chain(known.into_iter().map(Row::Known)).collect())
    }

    pub async fn workload_list(
        &self,
        WorkloadQuery { kind, name, offset }: &WorkloadQuery,
    ) -> Result<WorkloadList, Problem> {
        let typed = kinds::typed(kind, &*self.snapshot().await?);
        let kind = typed.as_ref().map_or(kind.as_str(), |typed| typed.name());
        let is_wanted = |own: &WorkloadName| {
            (kind.is_empty() || own.kind.eq_ignore_ascii_case(kind)) && (name.is_empty() || own.name == *name)
        };
        let mut rows = self.workloads(Whose::Team).await?.into_iter().filter(|row| is_wanted(row.name())).skip(*offset);
        let (page, more) = (rows.by_ref().take(PAGE).collect(), rows.count());
        let item = |row: WorkloadRow| WorkloadItem { cluster: self.cluster.label().map(str::to_owned), ..row.into() };
        Ok(WorkloadList { items: self.describe(page).await?.into_iter().map(item).collect(), more })
    }

    /// What the list says of some of the [`workloads`](Self::workloads).
    pub async fn describe(&self, rows: Vec<Row>) -> Result<Vec<WorkloadRow>, Problem> {
        let snapshot = self.snapshot().await?;
        let describe = move |row: Row| {
            let namespace = row.namespace().to_owned();
            let (summary, hardware) = match row {
                Row::Known(listed) => {
                    let object = listed.object();
                    let summary = summarize(&listed.kind, &object, &namespace, MOST_PODS_LISTED, &snapshot);
                    (summary, glance::hardware(&listed.kind, &object, &snapshot))
                }
                Row::Foreign(foreign) => (summarize_foreign(foreign.1, &namespace, MOST_PODS_LISTED, &snapshot), None),
            };
            let pod = glance::telling_pod(&namespace, &summary, &snapshot);
            WorkloadRow { cause: glance::cause(&summary), namespace, summary, hardware, pod, launched_by: None }
        };
        let rows: Vec<_> = compute(move || Ok(rows.into_iter().map(describe).collect())).await?;
        let completed: Vec<_> = rows.into_iter().map(|row| self.complete(row)).collect();
        Ok(stream::iter(completed).buffered(READS_AT_ONCE).collect().await)
    }

    /// Adds what takes more rights than seeing pods, or another request. A list does without it.
    async fn complete(&self, row: WorkloadRow) -> WorkloadRow {
        let (handle, pod) = (self.cluster.namespace(&row.namespace), row.pod.clone());
        let cause = async {
            match row.summary.state {
                WorkloadState::Pending => {
                    let (snapshot, namespace) =
                        (handle.member().await.ok()?.snapshot().await.ok()?, row.namespace.clone());
                    compute(move || Ok(pod.and_then(|pod| forecast::why_waiting(&namespace, &pod, &snapshot))))
                        .await
                        .ok()?
                }
                WorkloadState::Crashing | WorkloadState::Starting => {
                    handle.pod_reader().await.ok()?.pod(&pod?).await.ok()?.trouble()
                }
                _ => None,
            }
        };
        let launcher = handle.launcher(&row.summary.workload, row.summary.created);
        let (cause, launched_by) = futures::join!(cause, launcher);
        WorkloadRow { cause: cause.unwrap_or(row.cause), launched_by, ..row }
    }
}

impl NamespaceHandle {
    /// Who launched it through Berth, if the caller may know.
    pub(super) async fn launcher(&self, workload: &WorkloadName, created: Option<Timestamp>) -> Option<String> {
        self.cluster.history_reader(self.scope()).await.ok()?.creator(workload, created).await.ok()?
    }
}
