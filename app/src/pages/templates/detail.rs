use berth_model::{problem::Problem, views::TemplateDetail};
use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use leptos_router::{NavigateOptions, hooks::use_navigate};

use super::placement;
use crate::{
    components::{AvailabilityTag, Confirm, NodeMapView, PageHeader, loaded, problem_panel, template_size},
    forms::{DeleteForm, Intent, Returned},
    server::{ask, delete_template, read_template},
    urls::{self, Section},
};

#[component]
pub fn TemplatePage(ns: String, name: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let problem = use_context::<Returned<DeleteForm>>().and_then(|returned| returned.problem);
    loaded(
        move || {
            let (detail, problem) = (ask(read_template(ns.get_value(), name.clone())), problem.clone());
            async move { Ok((detail.await?, problem)) }
        },
        move |(detail, problem)| view! { <Detail ns=ns.get_value() detail problem /> }.into_any(),
    )
}

#[component]
fn Detail(ns: String, detail: TemplateDetail, problem: Option<Problem>) -> impl IntoView {
    let TemplateDetail { card, map, yaml } = detail;
    let name = card.name().to_owned();
    let (title, launch) = (name.clone(), urls::launch_with(&ns, &name));
    let question = format!("Delete the template {name}? Workloads that use it keep running.");
    let (selector, tolerations) = placement(&card);
    let (size, why) = (template_size(&card), card.availability.why().map(str::to_owned));

    let problem = RwSignal::new(problem);
    let navigate = use_navigate();
    let delete = move |event: SubmitEvent| {
        event.prevent_default();
        let (reply, list) = (ask(delete_template(ns.clone(), name.clone())), Section::Templates.url(&ns));
        let navigate = navigate.clone();
        spawn_local(async move {
            match reply.await {
                _ if problem.is_disposed() => {}
                Ok(()) => navigate(&list, NavigateOptions::default()),
                Err(failure) => problem.set(Some(failure)),
            }
        });
    };
    view! {
        <PageHeader title about="Template">
            <form method="post" on:submit=delete>
                <Confirm text="Delete…" question answer="Delete template" intent=Intent::Delete />
            </form>
            <a class="button primary" href=launch>"Launch with it"</a>
        </PageHeader>
        {move || problem.get().map(problem_panel)}
        <div class="split">
            <dl class="card facts">
                <dt>"Size"</dt><dd>{size}</dd>
                <dt>"Node selector"</dt><dd>{selector}</dd>
                <dt>"Tolerations"</dt><dd>{tolerations}</dd>
                <dt>"Right now"</dt>
                <dd><AvailabilityTag availability=card.availability /><p class="muted">{why}</p></dd>
            </dl>
            <div class="stack">
                <section class="card"><h2>"Where it runs"</h2><NodeMapView map /></section>
                <details class="card"><summary><h2>"YAML"</h2></summary><pre tabindex="0">{yaml}</pre></details>
            </div>
        </div>
    }
    .into_any()
}
