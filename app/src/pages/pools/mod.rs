//! Node pools that can grow. They belong to the cluster, and look the same from every namespace.

mod card;
mod editor;
mod give;
mod list;

pub use self::{
    editor::{edit, new},
    give::page as give,
    list::page as list,
};
