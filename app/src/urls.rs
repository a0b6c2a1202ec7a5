//! Every address that a page links to or that the server redirects to.
//!
//! Each starts with the base path, and a page's ends with the current [`Appearance`].

use std::sync::OnceLock;

use berth_model::{
    forms::TemplateForm,
    views::{Start, WorkloadName},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    appearance::Appearance,
    forms::{HistoryQuery, HistoryTab},
    section::Section,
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

pub(crate) fn launch_with(namespace: &str, template: &str) -> String {
    within(namespace, &format!("launch?kind=job&template={}", escape(template)))
}

pub(crate) fn launch_tab(namespace: &str, kind: &str) -> String {
    within(namespace, &format!("launch?kind={kind}"))
}

/// An empty `tab` is the first.
pub(crate) fn workload(namespace: &str, WorkloadName { kind, name }: &WorkloadName, tab: &str) -> String {
    within(namespace, &format!("workloads/{}/{}{}", escape(kind), escape(name), filled(&[("tab", tab)])))
}

/// What runs on the nodes that have a label, given as `KEY=VALUE`.
pub(crate) fn workloads_on(namespace: &str, nodes: &str) -> String {
    within(namespace, &format!("workloads-on{}", filled(&[("nodes", nodes)])))
}

pub(crate) fn pod(namespace: &str, name: &str) -> String {
    pod_tab(namespace, name, &[])
}

pub(crate) fn pod_tab(namespace: &str, name: &str, choices: &[(&str, &str)]) -> String {
    within(namespace, &format!("pods/{}{}", escape(name), filled(choices)))
}

pub(crate) fn template(namespace: &str, name: &str) -> String {
    within(namespace, &format!("templates/{}", escape(name)))
}

/// A new template is not under `templates/`, where it would hide a template of the same name.
pub(crate) fn template_editor(namespace: &str, start: &Start) -> String {
    let editor = match start {
        Start::Blank => "new-template".to_owned(),
        Start::Edit(name) => format!("templates/{}/edit", escape(name)),
        Start::Copy(name) => format!("new-template?copy={}", escape(name)),
        Start::Pool(pool) => format!("new-template?pool={}", escape(pool)),
    };
    within(namespace, &editor)
}

/// Where saving this form leads.
pub(crate) fn saved_template(namespace: &str, form: &TemplateForm) -> String {
    if form.basis.is_edit() { template(namespace, &form.name) } else { Section::TEMPLATES.url(namespace) }
}

pub(crate) fn template_import(namespace: &str) -> String {
    within(namespace, "import-templates")
}

/// The YAML of one template, or of all that the namespace owns.
pub(crate) fn template_export(namespace: &str, name: Option<&str>) -> String {
    let query = name.map(|name| format!("?name={}", escape(name))).unwrap_or_default();
    rooted(&format!("api/v1/namespaces/{}/template-export{query}", escape(namespace)))
}

/// Of a new rule, if there is no `name`.
pub(crate) fn rule_editor(namespace: &str, name: Option<&str>) -> String {
    within(namespace, &name.map_or_else(|| "new-rule".to_owned(), |name| format!("rules/{}", escape(name))))
}

/// Of a new pool, if there is no `name`.
pub(crate) fn pool_editor(namespace: &str, name: Option<&str>) -> String {
    within(namespace, &name.map_or_else(|| "new-pool".to_owned(), |name| format!("pools/{}", escape(name))))
}

pub(crate) fn give_pool(namespace: &str, pool: &str) -> String {
    within(namespace, &format!("pools/{}/give", escape(pool)))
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

pub(crate) fn saved_policy(namespace: &str) -> String {
    within(namespace, "policy?saved=true")
}

pub(crate) fn history(namespace: &str, HistoryQuery { scope, filter }: &HistoryQuery) -> String {
    let scope = (*scope == HistoryTab::Rules).then_some(("scope", "rules"));
    within(namespace, &format!("history{}", query(scope.into_iter().chain(filter.conditions()))))
}

/// Every page of what the history shows, as a file.
pub(crate) fn history_export(namespace: &str, HistoryQuery { scope, filter }: &HistoryQuery, format: &str) -> String {
    let history = match scope {
        HistoryTab::Namespace => format!("namespaces/{}/history", escape(namespace)),
        HistoryTab::Rules => "cluster-history".to_owned(),
    };
    rooted(&format!("api/v1/{history}/export{}", query(filter.starting(None).conditions().chain([("format", format)]))))
}

/// A page that is asked one thing, such as the fleet for a `node`.
pub(crate) fn asking(namespace: &str, page: &str, name: &str, value: &str) -> String {
    within(namespace, &format!("{page}?{name}={}", escape(value)))
}

/// With its `?`, unless it is empty.
pub(crate) fn query<'a, 'b>(pairs: impl Iterator<Item = (&'a str, &'b str)>) -> String {
    let pairs: Vec<_> = pairs.map(|(name, value)| format!("{name}={}", escape(value))).collect();
    if pairs.is_empty() { String::new() } else { format!("?{}", pairs.join("&")) }
}

/// A query of the values that are not empty.
fn filled(pairs: &[(&str, &str)]) -> String {
    query(pairs.iter().copied().filter(|(_, value)| !value.is_empty()))
}

pub(crate) fn within(namespace: &str, rest: &str) -> String {
    page(&format!("/ns/{}/{rest}", escape(namespace)))
}

pub(crate) fn escape(name: &str) -> String {
    utf8_percent_encode(name, RESERVED).to_string()
}

fn rooted(path: &str) -> String {
    format!("{}/{path}", base())
}
