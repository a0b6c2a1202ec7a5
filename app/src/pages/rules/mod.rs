//! Placement rules. They belong to the cluster, and look the same from every namespace.

mod card;
mod editor;
mod list;

pub use self::{
    editor::{edit, new},
    list::page as list,
};
