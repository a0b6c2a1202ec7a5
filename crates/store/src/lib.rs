//! The database: what Kubernetes does not keep.
