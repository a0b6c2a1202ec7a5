//! Every page below `/ns/{namespace}/`. The router, the links and the navigation all come from here.

mod declare;
mod history;
mod section;
pub mod urls;

use berth_model::access::Ability;

use self::declare::declare;
pub use self::{
    history::{HistoryQuery, HistoryTab},
    section::{Entry, Section, is_widget, spans_clusters},
};

/// Hands the table of routes to a macro. A row has a variant of `Route`, its path, the section that it is `in` unless
/// it is one, and its page. The variant's fields are the path's parameters, and the page takes them after its `Visit`.
/// A row in which the three disagree does not compile.
///
/// What is new is not below its list, where it would hide an object of the same name.
macro_rules! table {
    ($reader:ident) => {
        $reader! {
            Overview                "overview"                             => overview::page;
            Find                    "find"                                 => find::page;
            Namespaces              "namespaces"                           => find::namespaces;
            Launch                  "launch"                               => launch::page;
            Terminal                "terminal"                             => terminal::page;
            Workloads               "workloads"                            => workloads::list;
            Workload { kind, name } "workloads/{kind}/{name}" in Workloads => workloads::detail;
            Open { kind, name }     "workloads/{kind}/{name}/open" in Workloads => workloads::open;
            WorkloadsOn             "workloads-on"            in Workloads => workloads::on_nodes;
            Pod { name }            "pods/{name}"             in Workloads => pod::page;
            Notifications           "notifications"                        => notifications::page;
            Usage                   "usage"                                => usage::page;
            Queues                  "queues"                               => queues::page;
            Fleet                   "fleet"                                => fleet::page;
            Reach                   "reach"                                => reach::page;
            Pools                   "pools"                                => pools::list;
            NewPool                 "new-pool"                in Pools     => pools::new;
            EditPool { name }       "pools/{name}"            in Pools     => pools::edit;
            GivePool { name }       "pools/{name}/give"       in Pools     => pools::give;
            WhatIf                  "what-if"                              => what_if::page;
            Templates               "templates"                            => templates::list;
            Template { name }       "templates/{name}"        in Templates => templates::detail;
            NewTemplate             "new-template"            in Templates => templates::new;
            EditTemplate { name }   "templates/{name}/edit"   in Templates => templates::edit;
            Proposals               "proposed-templates"      in Templates => templates::proposals;
            ImportTemplates         "import-templates"        in Templates => templates::import;
            Policy                  "policy"                               => policy::page;
            Rules                   "rules"                                => rules::list;
            NewRule                 "new-rule"                in Rules     => rules::new;
            EditRule { name }       "rules/{name}"            in Rules     => rules::edit;
            History                 "history"                              => history::page;
            TemplatesWidget         "widgets/templates"                    => widgets::templates;
            ForecastWidget          "widgets/forecast"                     => widgets::forecast;
        }
    };
}
pub(crate) use table;

table!(declare);

macro_rules! entries {
    ($($entry:literal: [$($title:literal $route:ident $($ability:ident)*),+];)+) => {
        &[$(Entry {
            title: $entry,
            sections: &[$(Section { title: $title, route: Route::$route, needs: &[$(Ability::$ability),*] }),+],
        }),+]
    };
}

/// What people do daily, and what they do now and then. A section has a title, a route, and the abilities that it needs.
pub const NAVIGATION: [&[Entry]; 2] = [
    entries! {
        "Overview": ["Overview" Overview];
        "Launch": ["Launch" Launch Forecast];
        "Workloads": ["Workloads" Workloads ReadPods, "Notifications" Notifications ReadHistory];
        "Capacity": [
            "Fleet" Fleet Forecast, "Queues" Queues Forecast, "Pools" Pools ReadPools, "Who can run where" Reach Forecast
        ];
        "Usage": ["Usage" Usage ReadHistory];
    },
    entries! {
        "Templates": ["Templates" Templates Forecast];
        "Placement": ["Namespace policy" Policy Forecast, "Rules" Rules ReadRules ReadEverything];
        "What if": ["What if" WhatIf ReadEverything];
        "History": ["History" History ReadHistory];
    },
];
