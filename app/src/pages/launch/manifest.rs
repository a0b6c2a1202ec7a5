use berth_model::forms::{HeadGuards, LaunchForm, ManifestForm};
use leptos::prelude::*;

use super::{inputs::Inputs, ray};
use crate::components::{manifest_field, switch, template_size};

pub fn fields(inputs: Inputs, form: ManifestForm) -> AnyView {
    let template = inputs.select("template", "Template for every pod set", &form.template, templates(inputs, &form));
    let fill = |form, manifest| match form {
        LaunchForm::Yaml(form) => LaunchForm::Yaml(ManifestForm { manifest, ..form }),
        other => other,
    };
    let has_ray = move || inputs.preview.read().workloads.iter().any(|one| one.forecast.kind.starts_with("Ray"));
    let is_needless = move || !has_ray() && inputs.draft.form.read().head_guards() == HeadGuards::default();
    view! {
        <section class="card" aria-label="Manifests">
            {manifest_field(inputs.draft, form.manifest, fill)}
            {template}
            {switch("resize", "Resize", "to the template where the two disagree", form.resize)}
            <div class="stack" hidden=is_needless>{ray::head_guards(form.head_guards)}</div>
        </section>
    }
    .into_any()
}

/// A chosen template that has gone stays on the list, so that the choice is not changed silently.
fn templates(inputs: Inputs, form: &ManifestForm) -> Vec<(String, String)> {
    let mut options = vec![(String::new(), "As the manifest says".to_owned())];
    for card in inputs.cards.get_untracked().iter().filter(|card| card.can_be_chosen()) {
        options.push((card.name().to_owned(), format!("{} ({})", card.title(), template_size(card))));
    }
    if options.iter().all(|(name, _)| *name != form.template) {
        options.push((form.template.clone(), format!("{} (not available)", form.template)));
    }
    options
}
