//! Kubernetes access: watches that feed the snapshot, reads and writes.
