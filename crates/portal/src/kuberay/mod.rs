//! The use cases of KubeRay's v1 API, in its own messages.
//!
//! Reads go to the API server and not to the snapshot, so that one made straight after a write sees it.

mod submissions;
mod templates;
mod workloads;
