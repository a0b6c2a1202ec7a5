//! A copy under a new name, with its forecast.

use berth_model::{access::Ability, problem::Problem, workload::WorkloadName};
use berth_portal::PodReader;
use leptos::prelude::*;

use crate::{
    components::{Allowed, PreviewButton, TextField, draft_form, forecast_panel, problem_panel},
    forms::{Draft, Intent},
    pages::launch::launch_button,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn tab(visit: &Visit, reader: &PodReader, workload: &WorkloadName, intent: Intent) -> Reply {
    let Visit { namespace, ns, .. } = visit;
    let name = match visit.input("name").filter(|_| visit.input("kind").is_none()) {
        Some(name) => name,
        None => namespace.name_for_copy(workload).await?,
    };
    let (copy, mut draft) = (WorkloadName { name: name.trim().to_owned(), ..workload.clone() }, Draft::new(name));
    if intent.submits()
        && let Some(plan) = draft.note(namespace.run_again(workload, &copy.name, intent == Intent::SubmitAnyway).await)
    {
        return Ok(Page::Moved { to: urls::workload(ns, &copy, ""), submitted: plan.items });
    }
    let preview = reader.preview_copy(workload, &copy.name).await;
    let errors = &draft.errors(preview.as_ref().err().and_then(Problem::mistakes));
    let launch = launch_button(preview.as_ref().ok().map(|preview| preview.forecast.verdict));
    let picked = visit.input("pod_set").or_else(|| visit.input("picked")).filter(|name| !name.is_empty());
    let outlook = match preview {
        Ok(preview) => forecast_panel(preview, picked.as_deref(), &|_| false),
        Err(Problem::Invalid(_)) => {
            view! { <p class="banner">"The forecast is paused until the name is corrected."</p> }.into_any()
        }
        Err(problem) => problem_panel(problem),
    };
    let form = draft_form(view! {
        {draft.problem.clone().filter(|problem| !matches!(problem, Problem::Invalid(_))).map(problem_panel)}
        <div class="split">
            <section class="card" aria-label="Copy">
                <div>
                    <h2>"Launch a copy"</h2>
                    <small>
                        "The same work under a new name, placed by today's template, policy and rules. The original \
                        stays as it is."
                    </small>
                </div>
                <TextField name="name" label="Name" value=draft.form.clone() errors />
                <div class="row">
                    <PreviewButton text="Update forecast" /><Allowed to=Ability::Launch>{launch}</Allowed>
                </div>
            </section>
            <div class="stack" id="outlook">
                {outlook} {super::as_curl(visit, workload, &format!("run-again?name={}", urls::escape(&copy.name)))}
            </div>
        </div>
        <input type="hidden" name="picked" value=picked />
    });
    Page::after(draft.problem, form)
}
