mod detail;
mod editor;
mod import;
mod list;

pub use self::{
    detail::page as detail,
    editor::{edit, new},
    import::page as import,
    list::page as list,
};
