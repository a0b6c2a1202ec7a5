use berth_model::launch::{HeadGuards, ManifestForm};
use leptos::prelude::*;

use super::{inputs::Inputs, ray};
use crate::components::{manifest_field, select, switch, template_size};

pub fn fields(inputs: Inputs, form: ManifestForm) -> AnyView {
    let template =
        select("template", "Template for every pod set", &form.template, templates(inputs, &form), inputs.errors);
    let has_ray =
        inputs.preview.iter().flat_map(|preview| &preview.workloads).any(|one| one.forecast.kind.starts_with("Ray"));
    let guards = (has_ray || form.head_guards != HeadGuards::default()).then(|| ray::head_guards(form.head_guards));
    view! {
        <section class="card" aria-label="Manifests">
            {manifest_field(form.manifest, inputs.errors)}
            {template}
            {switch("resize", "Resize", "to the template where the two disagree", form.resize)}
            {guards}
        </section>
    }
    .into_any()
}

/// A chosen template that has gone stays on the list, so that the choice is not changed silently.
fn templates(inputs: Inputs, form: &ManifestForm) -> Vec<(String, String)> {
    let mut options = vec![(String::new(), "As the manifest says".to_owned())];
    for card in inputs.cards.iter().filter(|card| card.can_be_chosen()) {
        options.push((card.name().to_owned(), format!("{} ({})", card.title(), template_size(card))));
    }
    if options.iter().all(|(name, _)| *name != form.template) {
        options.push((form.template.clone(), format!("{} (not available)", form.template)));
    }
    options
}
