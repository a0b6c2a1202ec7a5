//! From text, as people save it, to objects.

pub(crate) mod bounds;
pub mod documents;
pub(crate) mod lines;
pub(crate) mod proofread;
pub mod snapshot_file;
pub(crate) mod tidy;
