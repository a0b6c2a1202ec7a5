//! The forecast for a copy of a workload.

use berth_model::{
    forecast::Verdict,
    launch::CopyPreview,
    problem::Problem,
    workload::{CopyForm, WorkloadName},
};
use leptos::prelude::*;

use crate::{
    components::{Remedies, bullets, copy_as, forecast_panel},
    forms::Preview,
    urls,
    visit::Visit,
};

pub fn of(
    visit: &Visit,
    workload: &WorkloadName,
    form: &CopyForm,
    found: Result<CopyPreview, Problem>,
    picked: &str,
) -> Preview<Option<Verdict>> {
    super::assemble(visit, form, found, |CopyPreview { changes, workload: found }, preview| {
        preview.facts = Some(found.forecast.verdict);
        // The API makes only plain copies.
        let route = format!("run-again?name={}", urls::escape(form.name.trim()));
        let curl = changes.is_empty().then(|| copy_as::workload_request(visit, workload, &route));
        let changes = (!changes.is_empty()).then(|| {
            view! { <section class="card" aria-label="Changed in the copy"><h2>"Changed in the copy"</h2>{bullets(changes)}</section> }
        });
        let remedies = Remedies::Editor { workload: 0, applies: &|_| true };
        preview.panels.effects = (changes, forecast_panel(found, picked, remedies), curl).to_html();
    })
}
