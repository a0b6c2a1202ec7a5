mod history;
mod launch;
mod not_found;
mod overview;
mod policy;
mod pools;
mod queues;
mod rules;
mod templates;
mod widgets;
mod workloads;

pub use self::{
    history::HistoryPage,
    launch::LaunchPage,
    not_found::NotFoundPage,
    overview::OverviewPage,
    policy::PolicyPage,
    pools::{PoolEditorPage, PoolsPage},
    queues::QueuesPage,
    rules::{RuleEditorPage, RulesPage},
    templates::{ImportPage, TemplateEditorPage, TemplatePage, TemplatesPage},
    widgets::{ForecastWidget, TemplatesWidget},
    workloads::WorkloadsPage,
};
