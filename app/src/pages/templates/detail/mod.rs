mod actions;
mod revisions;

use berth_model::{
    problem::Problem,
    views::{Provenance, Revision, TemplateDetail},
};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::facts;
use crate::{
    components::{AvailabilityTag, NodeMapView, PageHeader, loaded, problem_panel},
    forms::{self, Returned, TemplateAction},
    server::{act_on_template, ask, list_template_revisions, read_template},
    urls::{self, Section},
};

#[derive(Clone, Serialize, Deserialize)]
struct Shown {
    detail: TemplateDetail,
    /// `None` for a template that is changed elsewhere.
    revisions: Option<Result<Vec<Revision>, Problem>>,
}

#[component]
pub fn TemplatePage(ns: String, name: String) -> impl IntoView {
    let (ns, name) = (StoredValue::new(ns), StoredValue::new(name));
    let problem = use_context::<Returned<TemplateAction>>().and_then(|returned| returned.problem);
    loaded(
        move || {
            let (shown, problem) = (read(ns.get_value(), name.get_value()), problem.clone());
            async move { Ok((shown.await?, problem)) }
        },
        move |(shown, problem)| view! { <Detail ns name shown problem /> }.into_any(),
    )
}

async fn read(ns: String, name: String) -> Result<Shown, Problem> {
    let detail = ask(read_template(ns.clone(), name.clone())).await?;
    let is_own = detail.card.provenance.is_own();
    let revisions = if is_own { Some(ask(list_template_revisions(ns, name)).await) } else { None };
    Ok(Shown { detail, revisions })
}

#[component]
fn Detail(ns: StoredValue<String>, name: StoredValue<String>, shown: Shown, problem: Option<Problem>) -> impl IntoView {
    let (shown, problem) = (RwSignal::new(shown), RwSignal::new(problem));
    let navigate = urls::use_navigate();
    // Every form on the page bubbles up to here.
    let on_submit = move |event| {
        let Some((action, intent)) = forms::intercept::<TemplateAction>(&event) else { return };
        let (ns, name, navigate) = (ns.get_value(), name.get_value(), navigate.clone());
        spawn_local(async move {
            match ask(act_on_template(ns.clone(), name.clone(), action, intent)).await {
                _ if problem.is_disposed() => {}
                Ok(()) if intent.deletes() => navigate(&Section::Templates.url(&ns)),
                Ok(()) => _ = problem.try_set(read(ns, name).await.map(|fresh| shown.try_set(fresh)).err()),
                Err(failure) => {
                    problem.set(Some(failure));
                    window().scroll_to_with_x_and_y(0.0, 0.0);
                }
            }
        });
    };
    let header = move || {
        // Built anew after a failure too, which closes the question that led to it.
        problem.track();
        header(&ns.get_value(), &shown.read().detail)
    };
    let setback = |problem| match problem {
        Problem::InUse(workloads) => actions::in_use(workloads),
        problem => problem_panel(problem),
    };
    view! {
        <div class="stack" on:submit=on_submit>
            {header}
            {move || problem.get().map(setback)}
            {move || body(shown.get())}
        </div>
    }
    .into_any()
}

fn header(ns: &str, detail: &TemplateDetail) -> AnyView {
    let (title, tabs, actions) =
        (detail.card.title().to_owned(), facts::badges(&detail.card), actions::all(ns, detail));
    view! { <PageHeader title tabs>{actions}</PageHeader> }.into_any()
}

fn body(Shown { detail, revisions }: Shown) -> AnyView {
    let TemplateDetail { card, map, yaml, manager, users, unseen_by_kuberay } = detail;
    let (name, why) = (card.name().to_owned(), card.availability.why().map(str::to_owned));
    let origin = origin(&card.provenance, &name);
    let owner = manager.map(|manager| format!("{manager} owns this template, and can undo what you change here."));
    let broken =
        card.template.clone().err().map(|broken| facts::broken(broken, "Nothing new can use it until it is repaired."));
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
                        <dt>"Name"</dt><dd><code>{name}</code></dd>
                        {origin.map(|origin| view! { <dt>"Catalog"</dt><dd>{origin}</dd> })}
                        {template.as_ref().map(facts::terms)}
                        <dt>"Right now"</dt>
                        <dd><AvailabilityTag availability=card.availability /><p class="muted">{why}</p></dd>
                    </dl>
                </section>
                {facts::users(users)}
                {facts::unseen_by_kuberay(unseen_by_kuberay)}
            </div>
            <div class="stack">
                {template.is_some().then(|| view! { <section class="card"><h2>"Where it runs"</h2><NodeMapView map /></section> })}
                {revisions.map(|revisions| revisions.map_or_else(problem_panel, revisions::list))}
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
    Some(view! { {text} <a href=urls::template(catalog, name)>{catalog.clone()}</a> "." }.into_any())
}
