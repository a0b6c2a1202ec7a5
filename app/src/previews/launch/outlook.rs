//! The side of the page that says what a launch would do.

use berth_model::{
    forecast::{Change, Forecast},
    launch::{LaunchForm, LaunchKind, LaunchPreview, WorkloadPreview},
};
use leptos::prelude::*;

use crate::components::{Remedies, Tone, forecast_panel};

pub fn view(
    ns: &str,
    form: &LaunchForm,
    LaunchPreview { workloads, yaml, .. }: LaunchPreview,
    picked: &str,
) -> AnyView {
    if yaml.is_empty() {
        return view! {
            <section class="card empty">
                <h2>"Paste or upload manifests"</h2>
                <p class="muted">
                    "Each workload in them gets a forecast here. Other objects, such as a Service, are submitted as \
                    they are."
                </p>
            </section>
        }
        .into_any();
    }
    // On a narrow screen the forecast is below all the inputs.
    let worst = workloads.iter().map(|workload| &workload.forecast).max_by_key(|forecast| forecast.verdict);
    let bar = worst.map(|Forecast { verdict, summary, .. }| {
        view! { <a class=Tone::from(*verdict).on("verdict-bar") href="#outlook">{summary.clone()}</a> }
    });
    let is_alone = workloads.len() == 1;
    let applies = &|changes: &[Change]| form.kind() == LaunchKind::Yaml || form.clone().with_changes(changes).is_some();
    let workload = |(workload, preview): (usize, WorkloadPreview)| {
        let Forecast { kind, name, namespace, .. } = &preview.forecast;
        let heading = (!is_alone || namespace != ns)
            .then(|| view! { <h2 class="large">{format!("{kind} {name} in {namespace}")}</h2> });
        (heading, forecast_panel(preview, picked, Remedies::Editor { workload, applies }))
    };
    (bar, workloads.into_iter().enumerate().map(workload).collect_view()).into_any()
}
