//! The limits on what people send, each far above real use. `docs/limits.md` lists them.

/// A manifest or a request's body, in bytes. Kubernetes stores no object of more than 1.5 MiB.
pub const LARGEST_TEXT: usize = 2 << 20;
/// Files that the command line reads, in bytes. A chart's definitions make them large.
pub const LARGEST_LOCAL_TEXT: usize = 64 << 20;
/// One key of a template, or one annotation of a policy. It is copied into every pod set.
pub const LARGEST_SETTING: usize = 64 << 10;
/// Lists and mappings within each other.
pub const DEEPEST: usize = 64;
/// Scalars, keys, lists and mappings in one text, with aliases expanded.
pub const MOST_VALUES: usize = 250_000;
/// Keys of one mapping, or mappings in one list. Merging such lists takes time with the square of it.
pub const MOST_ENTRIES: usize = 1_000;
/// A key or a name, in bytes. It is repeated in the path or the source of all that is under it.
pub const LONGEST_NAME: usize = 1_024;
pub const MOST_ALIASES: usize = 10_000;
/// Objects in one file.
pub const MOST_DOCUMENTS: usize = 1_000;
/// In one workload. Packing takes time with the square of it.
pub const MOST_POD_SETS: usize = 128;
pub const MOST_POD_SETS_IN_A_FILE: usize = 500;
/// Pods in one pod set. Kubernetes supports 150,000 in a cluster.
pub const MOST_REPLICAS: u32 = 1_000_000;

/// A limit in bytes, as `2 MiB`.
pub fn mebibytes(bytes: usize) -> String {
    format!("{} MiB", bytes >> 20)
}

/// How every limit on a number is told: `more than the limit of 128 pod sets`.
pub fn beyond(limit: impl std::fmt::Display, what: &str) -> String {
    format!("more than the limit of {limit} {what}")
}
