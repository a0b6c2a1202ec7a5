//! Every address that a page links to or that the server redirects to.

use berth_model::{forms::TemplateForm, views::Start};
use leptos_router::location::Url;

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
    History,
}

impl Section {
    pub(crate) const ALL: [Self; 8] = [
        Self::Overview,
        Self::Launch,
        Self::Workloads,
        Self::Queues,
        Self::Templates,
        Self::Policy,
        Self::Rules,
        Self::History,
    ];

    pub fn url(self, namespace: &str) -> String {
        let segment = match self {
            Self::Overview => "overview",
            Self::Launch => "launch",
            Self::Workloads => "workloads",
            Self::Queues => "queues",
            Self::Templates => "templates",
            Self::Policy => "policy",
            Self::Rules => "rules",
            Self::History => "history",
        };
        within(namespace, segment)
    }

    /// The section that the page at `path` belongs to.
    pub(crate) fn of(path: &str, namespace: &str) -> Option<Self> {
        let section = Self::ALL.into_iter().find(|section| path.starts_with(&section.url(namespace)));
        let adds_templates = path == template_editor(namespace, &Start::Blank) || path == template_import(namespace);
        let adds_rule = path == rule_editor(namespace, None);
        section.or(adds_templates.then_some(Self::Templates)).or(adds_rule.then_some(Self::Rules))
    }
}

pub(crate) fn home() -> String {
    rooted("")
}

#[cfg(feature = "ssr")]
pub(crate) fn asset(name: &str) -> String {
    rooted(&format!("assets/{name}"))
}

pub(crate) fn launch_with(namespace: &str, template: &str) -> String {
    format!("{}?template={}", Section::Launch.url(namespace), escape(template))
}

pub(crate) fn launch_tab(namespace: &str, kind: &str) -> String {
    format!("{}?kind={kind}", Section::Launch.url(namespace))
}

pub fn template(namespace: &str, name: &str) -> String {
    format!("{}/{}", Section::Templates.url(namespace), escape(name))
}

/// A new template is not under `templates/`, where it would hide a template of the same name.
pub(crate) fn template_editor(namespace: &str, start: &Start) -> String {
    let new = within(namespace, "new-template");
    match start {
        Start::Blank => new,
        Start::Edit(name) => format!("{}/edit", template(namespace, name)),
        Start::Copy(name) => format!("{new}?copy={}", escape(name)),
        Start::Pool(pool) => format!("{new}?pool={}", escape(pool)),
    }
}

/// Where saving this form leads.
pub fn saved_template(namespace: &str, form: &TemplateForm) -> String {
    if form.is_edit() { template(namespace, &form.name) } else { Section::Templates.url(namespace) }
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

pub fn saved_policy(namespace: &str) -> String {
    format!("{}?saved=true", Section::Policy.url(namespace))
}

pub(crate) fn history_before(namespace: &str, id: i64) -> String {
    format!("{}?before={id}", Section::History.url(namespace))
}

fn within(namespace: &str, page: &str) -> String {
    rooted(&format!("ns/{}/{page}", escape(namespace)))
}

/// Leaves `-` and `.` alone on the server too, so that both halves spell a Kubernetes name alike.
fn escape(name: &str) -> String {
    Url::escape(name).replace("%2D", "-").replace("%2E", ".")
}

fn rooted(path: &str) -> String {
    format!("/{path}")
}
