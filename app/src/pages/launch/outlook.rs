//! The side of the page that says what a launch would do.

use berth_model::{
    forecast::Forecast,
    launch::{LaunchPreview, WorkloadPreview},
    problem::Problem,
};
use leptos::prelude::*;

use crate::components::{Applies, forecast_panel, problem_panel};

pub fn view(ns: &str, preview: Result<LaunchPreview, Problem>, picked: Option<&str>, applies: Applies) -> AnyView {
    let (obstacle, forecast) = match preview {
        Ok(preview) => (None, Some(forecasts(ns, preview, picked, applies))),
        Err(Problem::Invalid(_)) => (
            Some(
                view! { <p class="banner">"The forecast is paused until the marked fields are corrected."</p> }
                    .into_any(),
            ),
            None,
        ),
        Err(problem) => (Some(problem_panel(problem)), None),
    };
    let is_stale = forecast.is_none();
    view! { {obstacle} <div class="stack" id="forecast" data-stale=is_stale inert=is_stale>{forecast}</div> }.into_any()
}

fn forecasts(
    ns: &str,
    LaunchPreview { workloads, yaml }: LaunchPreview,
    picked: Option<&str>,
    applies: Applies,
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
    let is_alone = workloads.len() == 1;
    let workload = |preview: WorkloadPreview| {
        let Forecast { kind, name, namespace, .. } = &preview.forecast;
        let heading = (!is_alone || namespace != ns)
            .then(|| view! { <h2 class="large">{format!("{kind} {name} in {namespace}")}</h2> });
        (heading, forecast_panel(preview, picked, applies))
    };
    workloads.into_iter().map(workload).collect_view().into_any()
}
