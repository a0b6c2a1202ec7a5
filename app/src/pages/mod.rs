mod history;
mod launch;
mod not_found;
mod overview;
mod policy;
mod templates;
mod workloads;

pub use self::{
    history::HistoryPage,
    launch::LaunchPage,
    not_found::NotFoundPage,
    overview::OverviewPage,
    policy::PolicyPage,
    templates::{ImportPage, TemplateEditorPage, TemplatePage, TemplatesPage},
    workloads::WorkloadsPage,
};
