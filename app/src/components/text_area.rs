//! Inputs for text of several lines.

use berth_model::problem::{FieldErrors, Problem};
use leptos::{
    ev::Event,
    prelude::*,
    task::spawn_local,
    wasm_bindgen::JsCast,
    web_sys::{Blob, js_sys::Reflect},
};

use super::FieldError;
use crate::forms::Draft;

const MANIFEST: &str = "manifest";

/// A [`TextField`](super::TextField) that keeps line breaks. Its children go beside the label.
#[component]
pub fn TextArea(
    #[prop(into)] name: String,
    label: &'static str,
    value: String,
    errors: Signal<FieldErrors>,
    rows: u8,
    #[prop(optional)] is_code: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (error, id) = (FieldError::new(&name, name.clone(), errors), name.clone());
    view! {
        <div class="field">
            <div class="row"><label for=id.clone()>{label}</label>{children.map(|children| children())}</div>
            <textarea
                id=id
                name=name
                rows=rows
                class:code=is_code
                autocapitalize=is_code.then_some("off")
                spellcheck=is_code.then_some("false")
                aria-invalid=move || error.invalid()
                aria-describedby=move || error.described_by()
                inner_html=content(&value)
            ></textarea>
            {error.view()}
        </div>
    }
    .into_any()
}

/// The input `manifest`, to paste or upload into. `fill` puts a file's text into the form.
pub fn manifest_field<F: Clone + PartialEq + Send + Sync + 'static>(
    draft: Draft<F>,
    value: String,
    fill: fn(F, String) -> F,
) -> AnyView {
    let upload = move |event: Event| {
        let Some(file) = chosen_file(&event) else { return };
        spawn_local(async move {
            let text = file.text().await.ok().and_then(|text| text.as_string());
            match text.zip(draft.form.try_get_untracked()) {
                Some((text, form)) => draft.replace(fill(form, text)),
                None => _ = draft.problem.try_set(Some(Problem::at(MANIFEST, "The file could not be read."))),
            }
        });
    };
    view! {
        <TextArea name=MANIFEST label="YAML or JSON" value errors=draft.errors rows=22 is_code=true>
            <label class="button quiet end upload when-live">
                "Upload a file"
                <input type="file" class="visually-hidden" accept=".yaml,.yml,.json" on:change=upload />
            </label>
        </TextArea>
    }
    .into_any()
}

fn chosen_file(event: &Event) -> Option<Blob> {
    let files = Reflect::get(event.target()?.as_ref(), &"files".into()).ok()?;
    Reflect::get_u32(&files, 0).ok()?.dyn_into().ok()
}

/// Leptos does not escape what is in a `<textarea>`, and a browser drops the first line break of one that it is sent.
fn content(text: &str) -> String {
    let dropped = if cfg!(feature = "ssr") { "\n" } else { "" };
    format!("{dropped}{}", text.replace('&', "&amp;").replace('<', "&lt;"))
}
