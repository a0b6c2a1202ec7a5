//! Every address that a page links to or that the server redirects to.
//!
//! Each starts with the base path, and a page's ends with the current [`Appearance`].

use std::sync::OnceLock;

use berth_model::{forms::TemplateForm, views::Start};
use leptos_router::{NavigateOptions, location::Url};

use crate::{
    embed::{self, Appearance},
    forms::{HistoryQuery, Scope},
};

static BASE: OnceLock<String> = OnceLock::new();

/// The parts of a namespace that the navigation leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Overview,
    Launch,
    Workloads,
    Queues,
    Templates,
    Policy,
    Rules,
    Pools,
    History,
}

impl Section {
    pub(crate) const ALL: [Self; 9] = [
        Self::Overview,
        Self::Launch,
        Self::Workloads,
        Self::Queues,
        Self::Templates,
        Self::Policy,
        Self::Rules,
        Self::Pools,
        Self::History,
    ];

    pub fn url(self, namespace: &str) -> String {
        within(namespace, self.segment())
    }

    fn segment(self) -> &'static str {
        match self {
            Self::Overview => "overview",
            Self::Launch => "launch",
            Self::Workloads => "workloads",
            Self::Queues => "queues",
            Self::Templates => "templates",
            Self::Policy => "policy",
            Self::Rules => "rules",
            Self::Pools => "pools",
            Self::History => "history",
        }
    }

    /// The section that the page at `path` belongs to.
    pub(crate) fn of(path: &str) -> Option<Self> {
        Self::holding(below_namespace(below_base(path))?)
    }

    fn holding(rest: &str) -> Option<Self> {
        match rest.split(['/', '?']).next()? {
            "new-template" | "import-templates" => Some(Self::Templates),
            "new-rule" => Some(Self::Rules),
            "new-pool" => Some(Self::Pools),
            segment => Self::ALL.into_iter().find(|section| section.segment() == segment),
        }
    }
}

/// Chooses the base path for the whole process, and gives it back. Only the first call counts.
#[cfg(feature = "ssr")]
pub fn set_base(path: String) -> &'static str {
    BASE.get_or_init(|| path)
}

/// Empty, or like `/tools/berth`.
pub fn base() -> &'static str {
    if cfg!(feature = "ssr") {
        BASE.get().map_or("", String::as_str)
    } else {
        BASE.get_or_init(|| embed::setting("data-base-path"))
    }
}

/// Goes to an address from this module. The router's own function would add the base path a second time.
pub(crate) fn use_navigate() -> impl Fn(&str) + Clone {
    use_navigate_with(NavigateOptions::default())
}

pub(crate) fn use_navigate_with(options: NavigateOptions) -> impl Fn(&str) + Clone {
    #[expect(clippy::disallowed_methods, reason = "told not to resolve, it adds nothing")]
    let navigate = leptos_router::hooks::use_navigate();
    move |address: &str| navigate(address, NavigateOptions { resolve: false, ..options.clone() })
}

/// The base path with a closing slash, and no query.
pub fn home() -> String {
    rooted("")
}

/// The address of the page that is at `local` below the base path.
pub fn page(local: &str) -> String {
    Appearance::current().put_on(&format!("{}{local}", base()))
}

pub(crate) fn below_base(path: &str) -> &str {
    path.strip_prefix(base()).unwrap_or(path)
}

pub(crate) fn namespace_of(local: &str) -> Option<&str> {
    local.strip_prefix("/ns/")?.split(['/', '?']).next()
}

/// What is most like the page at `local` in another namespace, which may lack the object that the page is about.
pub(crate) fn moved(local: &str, namespace: &str) -> String {
    let rest = below_namespace(local).unwrap_or_default();
    match Section::holding(rest) {
        Some(Section::Launch) => within(namespace, rest),
        None if rest.starts_with("widgets/") => within(namespace, rest),
        section => section.unwrap_or(Section::Launch).url(namespace),
    }
}

#[cfg(feature = "ssr")]
pub fn asset(name: &str) -> String {
    rooted(&format!("assets/{name}"))
}

pub(crate) fn launch_with(namespace: &str, template: &str) -> String {
    within(namespace, &format!("launch?template={}", escape(template)))
}

pub(crate) fn launch_tab(namespace: &str, kind: &str) -> String {
    within(namespace, &format!("launch?kind={kind}"))
}

pub fn template(namespace: &str, name: &str) -> String {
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
pub fn saved_template(namespace: &str, form: &TemplateForm) -> String {
    if form.basis.is_edit() { template(namespace, &form.name) } else { Section::Templates.url(namespace) }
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
pub fn pool_editor(namespace: &str, name: Option<&str>) -> String {
    within(namespace, &name.map_or_else(|| "new-pool".to_owned(), |name| format!("pools/{}", escape(name))))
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

pub fn saved_policy(namespace: &str) -> String {
    within(namespace, "policy?saved=true")
}

pub fn history(namespace: &str, HistoryQuery { scope, filter }: &HistoryQuery) -> String {
    let scope = (*scope == Scope::Rules).then_some(("scope", "rules"));
    within(namespace, &format!("history{}", query(scope.into_iter().chain(filter.conditions()))))
}

/// Every page of what the history shows, as a file.
pub(crate) fn history_export(namespace: &str, HistoryQuery { scope, filter }: &HistoryQuery, format: &str) -> String {
    let history = match scope {
        Scope::Namespace => format!("namespaces/{}/history", escape(namespace)),
        Scope::Rules => "rule-history".to_owned(),
    };
    rooted(&format!("api/v1/{history}/export{}", query(filter.starting(None).conditions().chain([("format", format)]))))
}

fn query<'a>(pairs: impl Iterator<Item = (&'static str, &'a str)>) -> String {
    let pairs: Vec<_> = pairs.map(|(name, value)| format!("{name}={}", escape(value))).collect();
    if pairs.is_empty() { String::new() } else { format!("?{}", pairs.join("&")) }
}

fn within(namespace: &str, rest: &str) -> String {
    page(&format!("/ns/{}/{rest}", escape(namespace)))
}

fn below_namespace(local: &str) -> Option<&str> {
    Some(local.strip_prefix("/ns/")?.split_once('/')?.1)
}

/// Leaves `-` and `.` alone on the server too, so that both halves spell a Kubernetes name alike.
fn escape(name: &str) -> String {
    Url::escape(name).replace("%2D", "-").replace("%2E", ".")
}

fn rooted(path: &str) -> String {
    format!("{}/{path}", base())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_moves_to_another_namespace_without_the_object_that_it_is_about() {
        for (from, to) in [
            ("/ns/a/launch?kind=job", "/ns/b/launch?kind=job"),
            ("/ns/a/widgets/forecast?template=small", "/ns/b/widgets/forecast?template=small"),
            ("/ns/a/templates/small/edit", "/ns/b/templates"),
            ("/ns/a/new-rule", "/ns/b/rules"),
            ("/ns/a/policy?saved=true", "/ns/b/policy"),
            ("/nowhere", "/ns/b/launch"),
        ] {
            assert_eq!(moved(from, "b"), to);
        }
    }
}
