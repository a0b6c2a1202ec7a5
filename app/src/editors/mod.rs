//! The islands. Each holds its form in a signal, checks it as one types, and calls server functions for the rest.

pub mod copy;
pub mod import;
pub mod launch;
mod placement;
pub mod policy;
pub mod pool;
pub mod rule;
pub mod shell;
pub mod template;
