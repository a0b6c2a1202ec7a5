//! From text, as people save it, to objects.

mod body;
pub mod bounds;
pub mod documents;
pub(crate) mod lines;
pub(crate) mod rewrite;
pub mod snapshot_file;
pub(crate) mod tidy;

pub(crate) use self::body::read_strictly;
