mod actions;
mod revisions;

use berth_model::{
    problem::Problem,
    template::{Provenance, Revision, TemplateDetail},
};
use leptos::prelude::*;

use crate::{
    components::{AvailabilityTag, NodeMapView, PageHeader, problem_panel, template_facts},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit, name: String) -> Reply {
    let (Visit { namespace, ns, .. }, name) = (&visit, name.as_str());
    let detail = namespace.member().await?.template_detail(name).await?;
    // Another namespace's template is changed there.
    let revisions = if detail.card.provenance.is_own() { Some(namespace.template_revisions(name).await) } else { None };
    let header = view! {
        <PageHeader title=detail.card.title() tabs=template_facts::badges(&detail.card) actions=actions::all(ns, &detail) />
    }
    .into_any();
    Page::show((header, body(ns, detail, revisions)))
}

fn body(ns: &str, detail: TemplateDetail, revisions: Option<Result<Vec<Revision>, Problem>>) -> AnyView {
    let TemplateDetail { card, map, yaml, manager, users, unseen_by_kuberay } = detail;
    let (name, why) = (card.name().to_owned(), card.availability.why().map(str::to_owned));
    let origin = origin(&card.provenance, &name);
    let owner = manager.map(|manager| format!("{manager} owns this template, and can undo what you change here."));
    let broken = card
        .template
        .clone()
        .err()
        .map(|broken| template_facts::broken(broken, "Nothing new can use it until it is repaired."));
    let template = card.template.ok();
    let description = template.as_ref().map(|it| it.description.clone()).filter(|text| !text.is_empty());
    view! {
        {broken}
        {owner.map(|text| view! { <p class="banner">{text}</p> })}
        <div class="split">
            <div class="stack">
                <section class="card" aria-label="Template">
                    {description.map(|text| view! { <p class="message">{text}</p> })}
                    <dl class="facts">
                        <dt>"Name"</dt><dd><code>{name.clone()}</code></dd>
                        {origin.map(|origin| view! { <dt>"Catalog"</dt><dd>{origin}</dd> })}
                        {template.as_ref().map(template_facts::terms)}
                        <dt>"Right now"</dt>
                        <dd><AvailabilityTag availability=card.availability /><p class="muted">{why}</p></dd>
                    </dl>
                </section>
                {template_facts::users(users)}
                {template_facts::unseen_by_kuberay(unseen_by_kuberay)}
            </div>
            <div class="stack">
                {template.is_some().then(|| view! {
                    <section class="card"><h2>"Where it runs"</h2><NodeMapView map /></section>
                })}
                {revisions.map(|revisions| revisions.map_or_else(problem_panel, |all| revisions::list(ns, &name, all)))}
                <details class="card"><summary><h2>"YAML"</h2></summary><pre tabindex="0">{yaml}</pre></details>
            </div>
        </div>
    }
    .into_any()
}

fn origin(provenance: &Provenance, name: &str) -> Option<AnyView> {
    let (catalog, text) = match provenance {
        Provenance::Own => return None,
        Provenance::Shared => {
            return Some("This namespace is the catalog, so others are offered this template.".into_any());
        }
        Provenance::Catalog { catalog } => (catalog, "It is read-only here. It is edited in "),
        Provenance::Overrides { catalog } => (catalog, "It takes the place of the template of this name in "),
        Provenance::Overridden { catalog } => {
            (catalog, "It is not used. Workloads get the locked template of this name in ")
        }
    };
    Some(view! { {text} <a href=Route::Template { name }.url(catalog)>{catalog.clone()}</a> "." }.into_any())
}
