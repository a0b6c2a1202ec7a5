mod detail;
mod editor;
mod import;
mod list;
mod proposals;

pub use self::{
    detail::page as detail,
    editor::{edit, new},
    import::page as import,
    list::page as list,
    proposals::page as proposals,
};
