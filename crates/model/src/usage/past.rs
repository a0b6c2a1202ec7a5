//! What likely starts are learnt from, and judged by.

use jiff::Timestamp;

/// What makes two workloads alike in how long they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort<Text> {
    pub namespace: Text,
    pub kind: Text,
    /// In seconds.
    pub limit: Option<i64>,
    pub gpus: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PastRun {
    pub sort: Sort<String>,
    pub seconds: i64,
}

/// What Berth said when it first saw a workload wait.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub made: Timestamp,
    pub likely: Option<Timestamp>,
    pub latest: Option<Timestamp>,
    /// Set if it waited only for this pool to grow.
    pub pool: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub estimate: Estimate,
    pub started: Timestamp,
}

impl Sort<&str> {
    pub fn into_owned(self) -> Sort<String> {
        Sort { namespace: self.namespace.to_owned(), kind: self.kind.to_owned(), limit: self.limit, gpus: self.gpus }
    }
}

impl Sort<String> {
    pub fn as_deref(&self) -> Sort<&str> {
        Sort { namespace: &self.namespace, kind: &self.kind, limit: self.limit, gpus: self.gpus }
    }
}
