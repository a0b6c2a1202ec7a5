mod address;
mod clusters;
mod copy;
pub mod ended;
mod outlook;
mod run;

use berth_model::{
    forecast::{PodSetForecast, Verdict},
    launch::{LaunchForm, LaunchKind, LaunchPreview},
    problem::Problem,
    template::TemplateChoice,
    words,
};
use leptos::prelude::*;

pub use self::{
    address::DRAFT,
    clusters::{best, choices},
};
use crate::{
    components::SUBMARINER,
    forms::{Fit, LaunchFacts, Preview},
    visit::Visit,
};

/// `visit` is on the cluster that the preview is of. `above` stands above its forecast.
pub fn of(
    visit: &Visit,
    form: &LaunchForm,
    found: Result<LaunchPreview, Problem>,
    choices: Vec<TemplateChoice>,
    picked: &str,
    above: AnyView,
) -> Preview<LaunchFacts> {
    let mut preview = super::assemble(visit, form, found, |found, preview| {
        preview.facts = facts(&found);
        let copy = (!found.yaml.is_empty()).then(|| copy::of(visit, form, &found).view());
        preview.panels.effects =
            (above, visit.at_home(|| outlook::view(&visit.ns, form, found, picked)), copy).to_html();
    });
    preview.facts.templates = choices;
    preview.outlook.address = (form.kind() != LaunchKind::Yaml).then(|| address::of(&visit.ns, form, picked));
    preview
}

pub fn submariners_namespace(preview: &LaunchPreview) -> Option<&str> {
    let mut forecasts = preview.workloads.iter().map(|workload| &workload.forecast);
    forecasts.find(|forecast| forecast.kind == SUBMARINER).map(|forecast| forecast.namespace.as_str())
}

fn facts(preview: &LaunchPreview) -> LaunchFacts {
    let forecasts = || preview.workloads.iter().map(|workload| &workload.forecast);
    LaunchFacts {
        templates: Vec::new(),
        verdict: preview.verdict(),
        fits: forecasts().take(1).flat_map(|forecast| &forecast.pod_sets).map(fit).collect(),
        has_ray: forecasts().any(|forecast| forecast.kind.starts_with("Ray")),
        line_at_fault: forecasts()
            .flat_map(|forecast| forecast.errors.iter().chain(&forecast.warnings))
            .find_map(|finding| words::line_in(&finding.message)),
    }
}

fn fit(set: &PodSetForecast) -> Fit {
    let text = match set.verdict {
        Verdict::Waits => format!("{} of {} fit", set.placed, set.count),
        verdict => verdict.to_string(),
    };
    Fit { pod_set: set.name.clone(), verdict: set.verdict, text }
}
