//! Manifests, workload kinds, templates and policies.
