//! Node pools that can grow. They belong to the cluster, and look the same from every namespace.

mod card;
mod editor;
mod list;

pub use self::{editor::page as editor, list::page as list};
