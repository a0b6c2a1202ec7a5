mod detail;
mod editor;
mod facts;
mod import;
mod list;

pub use self::{detail::TemplatePage, editor::TemplateEditorPage, import::ImportPage, list::TemplatesPage};
