use berth_model::{
    forms::{LaunchForm, ManifestForm},
    problem::Problem,
};
use leptos::{
    ev::Event,
    prelude::*,
    task::spawn_local,
    wasm_bindgen::JsCast,
    web_sys::{Blob, js_sys::Reflect},
};

use super::inputs::{Inputs, switch};
use crate::components::{FieldError, template_size};

const FIELD: &str = "manifest";

pub fn fields(inputs: Inputs, form: ManifestForm) -> AnyView {
    let draft = inputs.draft;
    let error = FieldError::new(FIELD, FIELD.to_owned(), draft.errors);
    let upload = move |event: Event| {
        let Some(file) = chosen_file(&event) else { return };
        spawn_local(async move {
            let text = file.text().await.ok().and_then(|text| text.as_string());
            match (text, draft.form.try_get_untracked()) {
                (Some(manifest), Some(LaunchForm::Yaml(form))) => {
                    draft.replace(LaunchForm::Yaml(ManifestForm { manifest, ..form }));
                }
                _ => _ = draft.problem.try_set(Some(Problem::at(FIELD, "The file could not be read."))),
            }
        });
    };
    let template = inputs.select("template", "Template for every pod set", &form.template, templates(inputs, &form));
    let content = textarea_content(&form.manifest);
    view! {
        <section class="card" aria-label="Manifests">
            <div class="field">
                <div class="row">
                    <label for=FIELD>"YAML or JSON"</label>
                    <label class="button quiet end upload when-live">
                        "Upload a file"
                        <input type="file" class="visually-hidden" accept=".yaml,.yml,.json" on:change=upload />
                    </label>
                </div>
                <textarea
                    id=FIELD
                    name=FIELD
                    rows="22"
                    autocapitalize="off"
                    spellcheck="false"
                    aria-invalid=move || error.invalid()
                    aria-describedby=move || error.described_by()
                    inner_html=content
                ></textarea>
                {error.view()}
            </div>
            {template}
            {switch("resize", "Resize", "to the template where the two disagree", form.resize)}
        </section>
    }
    .into_any()
}

/// A chosen template that has gone stays on the list, so that the choice is not changed silently.
fn templates(inputs: Inputs, form: &ManifestForm) -> Vec<(String, String)> {
    let mut options = vec![(String::new(), "As the manifest says".to_owned())];
    for card in inputs.cards.get_untracked() {
        options.push((card.name().to_owned(), format!("{} ({})", card.name(), template_size(&card))));
    }
    if options.iter().all(|(name, _)| *name != form.template) {
        options.push((form.template.clone(), format!("{} (not found)", form.template)));
    }
    options
}

fn chosen_file(event: &Event) -> Option<Blob> {
    let files = Reflect::get(event.target()?.as_ref(), &"files".into()).ok()?;
    Reflect::get_u32(&files, 0).ok()?.dyn_into().ok()
}

/// Leptos does not escape what is in a `<textarea>`, and a browser drops the first line break of one that it is sent.
fn textarea_content(text: &str) -> String {
    let dropped = if cfg!(feature = "ssr") { "\n" } else { "" };
    format!("{dropped}{}", text.replace('&', "&amp;").replace('<', "&lt;"))
}
