//! The server functions. Each is a public endpoint, and reaches the cluster only through the portal, as its caller.
//!
//! The name of one that an editor repeats by itself starts with `preview_`.

#[cfg(not(target_arch = "wasm32"))]
pub mod commands;
pub mod copy;
pub mod launch;
pub mod policy;
#[cfg(not(target_arch = "wasm32"))]
pub mod serve;
pub mod specs;
pub mod templates;
