mod history;
mod launch;
mod not_found;
mod templates;
mod workloads;

pub use self::{
    history::HistoryPage,
    launch::LaunchPage,
    not_found::NotFoundPage,
    templates::{NewTemplatePage, TemplatePage, TemplatesPage},
    workloads::WorkloadsPage,
};
