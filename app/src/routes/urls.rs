//! Every address that a page links to or that the server redirects to.
//!
//! Each starts with the base path, and a page's ends with the current [`Appearance`].

use std::sync::OnceLock;

use berth_model::{
    cluster::{ALL, AUTO, PARAMETER},
    forecast::Change,
    template::Start,
    usage::Period,
    workload::WorkloadName,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use crate::{
    appearance::Appearance,
    routes::{HistoryQuery, HistoryTab, Route},
};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

static BASE: OnceLock<String> = OnceLock::new();

/// Chooses the base path for the whole process, and gives it back. Only the first call counts.
pub fn set_base(path: String) -> &'static str {
    BASE.get_or_init(|| path)
}

/// Empty, or like `/tools/berth`.
pub fn base() -> &'static str {
    BASE.get().map_or("", String::as_str)
}

/// The base path with a closing slash, and no query.
pub fn home() -> String {
    rooted("")
}

/// The address of the page that is at `local` below the base path.
pub fn page(local: &str) -> String {
    Appearance::current().put_on(&format!("{}{local}", base()))
}

pub fn asset(name: &str) -> String {
    rooted(&format!("assets/{name}"))
}

impl Route<'_> {
    pub fn url(self, namespace: &str) -> String {
        self.url_with(namespace, &[])
    }

    /// With a query of those values that are not empty.
    pub fn url_with(self, namespace: &str, values: &[(&str, &str)]) -> String {
        within(namespace, &self.path_with(values))
    }

    /// As [`url_with`](Self::url_with), but only the part below the namespace.
    pub fn path_with(self, values: &[(&str, &str)]) -> String {
        self.path() + &query(values.iter().copied().filter(|(_, value)| !value.is_empty()))
    }
}

pub(crate) fn launch_with(namespace: &str, template: &str) -> String {
    Route::Launch.url_with(namespace, &[("kind", "job"), ("template", template)])
}

/// An empty `tab` is the first.
pub(crate) fn workload(namespace: &str, WorkloadName { kind, name }: &WorkloadName, tab: &str) -> String {
    Route::Workload { kind, name }.url_with(namespace, &[("tab", tab)])
}

pub(crate) fn open(namespace: &str, WorkloadName { kind, name }: &WorkloadName) -> String {
    Route::Open { kind, name }.url(namespace)
}

/// In the API, with those of the `values` that are not empty.
pub(crate) fn logs(namespace: &str, WorkloadName { kind, name }: &WorkloadName, values: &[(&str, &str)]) -> String {
    let [namespace, kind, name] = [namespace, kind, name].map(escape);
    let query = query(values.iter().copied().filter(|(_, value)| !value.is_empty()));
    api(&format!("namespaces/{namespace}/workloads/{kind}/{name}/logs{query}"))
}

pub(crate) fn binary() -> String {
    rooted("api/v1/cli")
}

/// The tab that launches a copy of a workload, with a suggestion applied.
pub(crate) fn changed_copy(namespace: &str, WorkloadName { kind, name }: &WorkloadName, changes: &[Change]) -> String {
    Route::Workload { kind, name }.url_with(namespace, &[("tab", "again"), ("changes", &json!(changes).to_string())])
}

pub(crate) fn template_editor(namespace: &str, start: &Start) -> String {
    match start {
        Start::Blank => Route::NewTemplate.url(namespace),
        Start::Edit(name) => Route::EditTemplate { name }.url(namespace),
        Start::Copy(name) => Route::NewTemplate.url_with(namespace, &[("copy", name)]),
        Start::Pool(pool) => Route::NewTemplate.url_with(namespace, &[("pool", pool)]),
    }
}

/// The YAML of one template, or of all that the namespace owns.
pub(crate) fn template_export(namespace: &str, name: Option<&str>) -> String {
    let query = name.map(|name| format!("?name={}", escape(name))).unwrap_or_default();
    api(&format!("namespaces/{}/template-export{query}", escape(namespace)))
}

pub(crate) fn usage_export(period: Period) -> String {
    api(&format!("usage?period={}&format=csv", period.name()))
}

pub(crate) fn sign_in() -> String {
    rooted("auth/sign-in")
}

pub(crate) fn sign_in_at_provider(next: &str) -> String {
    format!("{}?next={}", sign_in(), escape(next))
}

pub fn sign_in_callback() -> String {
    rooted("auth/callback")
}

pub(crate) fn sign_out() -> String {
    rooted("auth/sign-out")
}

pub(crate) fn history(namespace: &str, HistoryQuery { scope, filter }: &HistoryQuery) -> String {
    let scope = (*scope == HistoryTab::Rules).then_some(("scope", "rules"));
    Route::History.url_with(namespace, &Vec::from_iter(scope.into_iter().chain(filter.conditions())))
}

/// Every page of what the history shows, as a file.
pub(crate) fn history_export(namespace: &str, HistoryQuery { scope, filter }: &HistoryQuery, format: &str) -> String {
    let history = match scope {
        HistoryTab::Namespace => format!("namespaces/{}/history", escape(namespace)),
        HistoryTab::Rules => "cluster-history".to_owned(),
    };
    api(&format!("{history}/export{}", query(filter.starting(None).conditions().chain([("format", format)]))))
}

/// With its `?`, unless it is empty.
pub(crate) fn query<'a, 'b>(pairs: impl Iterator<Item = (&'a str, &'b str)>) -> String {
    let pairs: Vec<_> = pairs.map(|(name, value)| format!("{name}={}", escape(value))).collect();
    if pairs.is_empty() { String::new() } else { format!("?{}", pairs.join("&")) }
}

/// `rest` is a path that came from a [`Route`], or from an address that is moved to another namespace.
pub(crate) fn within(namespace: &str, rest: &str) -> String {
    page(&format!("/ns/{}/{rest}", escape(namespace)))
}

pub(crate) fn escape(name: &str) -> String {
    utf8_percent_encode(name, RESERVED).to_string()
}

/// `path` is below `/api/v1`. It is about the page's cluster.
pub(crate) fn api(path: &str) -> String {
    let cluster = cluster_for_programs()
        .map(|name| format!("{}{PARAMETER}={}", if path.contains('?') { '&' } else { '?' }, escape(&name)));
    rooted(&format!("api/v1/{path}{}", cluster.unwrap_or_default()))
}

/// For an id, which a page about all clusters could else have once for each.
pub(crate) fn cluster_suffix() -> String {
    Appearance::current().cluster.map(|name| format!("@{}", escape(&name))).unwrap_or_default()
}

/// The page's cluster as the API and the command know it, where there are several.
pub(crate) fn cluster_for_programs() -> Option<String> {
    Appearance::current().cluster.map(|name| if name == ALL { AUTO.to_owned() } else { name })
}

fn rooted(path: &str) -> String {
    format!("{}/{path}", base())
}
