//! The logs of all of a workload's pods, as they come.

use berth_cluster::Right;
use berth_model::{
    problem::Problem,
    workload::{LogsQuery, PodSummary, WorkloadName},
};
use berth_workloads::running;
use futures::{
    FutureExt, StreamExt,
    stream::{self, BoxStream},
};
use itertools::Itertools;

use super::summary::summarize;
use crate::{NamespaceHandle, PodReader};

/// Each is a connection to the API server, and one from there to a kubelet.
const MOST_FOLLOWED: usize = 64;

type Lines = BoxStream<'static, String>;

impl PodReader {
    /// Each line has its line break, and its pod's name if there are several. Pods that start later are not added.
    pub async fn logs(&self, workload: &WorkloadName, query: &LogsQuery) -> Result<Lines, Problem> {
        let namespace = self.name();
        let right = Right { verb: "get", resource: "pods", subresource: "log", namespace, ..Right::default() };
        if !self.api().may(right).await? {
            return Err(Problem::Forbidden(format!("Logs need the right to {right}.")));
        }
        let (kind, object) = self.cluster.read_workload(workload, self.scope()).await?;
        let snapshot = self.snapshot().await?;
        let all =
            summarize(&kind, &object, namespace, usize::MAX, &snapshot).pod_sets.into_iter().flat_map(|set| set.pods);
        let is_wanted =
            |pod: &PodSummary| if query.pod.is_empty() { pod.node.is_some() } else { pod.name == query.pod };
        let pods = all.filter(is_wanted).map(|pod| pod.name).sorted().collect_vec();
        if pods.is_empty() && !query.pod.is_empty() {
            return Err(Problem::at("pod", format!("{workload} has no such pod.")));
        }
        let at_once = if query.follow { pods.len().max(1) } else { 1 };
        if at_once > MOST_FOLLOWED {
            return Err(Problem::at("pod", format!("Berth follows up to {MOST_FOLLOWED} pods at once. Name one.")));
        }
        let (handle, query, are_several) = (NamespaceHandle::clone(self), query.clone(), pods.len() > 1);
        let of_pod = move |pod: String| {
            let prefix = if are_several { format!("[{pod}] ") } else { String::new() };
            let lines = lines_of(handle.clone(), pod, query.clone()).map(|lines| {
                lines.unwrap_or_else(|problem| {
                    stream::iter([format!("(no log: {})\n", running::readable(&problem.to_string()))]).boxed()
                })
            });
            lines.flatten_stream().map(move |line| format!("{prefix}{line}")).boxed()
        };
        Ok(self.cluster.counted(at_once, stream::iter(pods).map(of_pod).flatten_unordered(at_once))?.boxed())
    }
}

async fn lines_of(namespace: NamespaceHandle, pod: String, query: LogsQuery) -> Result<Lines, Problem> {
    let reader = namespace.pod_reader().await?;
    let detail = reader.pod(&pod).await?;
    let container = super::pods::container_of(&detail, &query.container)?;
    if reader.is_simulated(&detail).await? {
        return Err(Problem::Inapplicable("its node is simulated, and runs no container".to_owned()));
    }
    let (wanted, query) = (query.find.to_lowercase(), LogsQuery { container, ..query });
    let found = move |bytes: Vec<u8>| {
        let text = running::readable(&String::from_utf8_lossy(&bytes));
        let lines = text.lines().filter(|line| line.to_lowercase().contains(&wanted));
        stream::iter(lines.map(|line| format!("{line}\n")).collect_vec())
    };
    Ok(reader.api().log_lines(reader.name(), &pod, &query).await?.flat_map(found).boxed())
}
