//! A launch that starts nothing, because a workload of that name has already run.

use berth_browser::functions::Failure;
use berth_model::{
    plan::{ConsequenceCode::NothingRuns, Effect, Plan, Step},
    problem::Problem,
    words,
    workload::WorkloadName,
};
use leptos::prelude::*;

use crate::{components::setback, urls};

/// `None` if every workload of a plan that was carried out runs.
pub fn setback(plan: &Plan) -> Option<Failure> {
    let idle: Vec<_> = plan.leading_to(NothingRuns).collect();
    let title = (!idle.is_empty()).then(|| format!("Nothing new runs for {}", words::list(&idle, 3)))?;
    let written = words::list(plan.items.iter().filter(|step| step.effect != Effect::Unchanged), 10);
    let written = if written.is_empty() { "Nothing was written.".to_owned() } else { format!("Written: {written}.") };
    let view = view! {
        <section class="card callout wait ended" aria-label="Already run">
            <h2 class="large" role="alert">{title.clone()}</h2>
            {idle.into_iter().map(offer).collect_view()}
            <p class="muted">{written} " To run what is in the form, give it another name."</p>
        </section>
    };
    Some(Failure::Setback(setback::about(&Problem::Inapplicable(title), view.to_html())))
}

fn offer(step: &Step) -> AnyView {
    let Step { kind, name, namespace, consequences, .. } = step.clone();
    let why = consequences.into_iter().find(|one| one.code == NothingRuns).map(|one| one.message);
    let href = urls::workload(namespace.as_str(), &WorkloadName { kind, name }, "again");
    view! {
        <div class="row"><p><b>{step.to_string()}</b> ": " {why}</p><a class="button" href=href>"Run it again"</a></div>
    }
    .into_any()
}
