//! Inputs for text of several lines.

use berth_model::problem::FieldErrors;
use leptos::prelude::*;

use super::FieldError;

const MANIFEST: &str = "manifest";

/// A [`TextField`](super::TextField) that keeps line breaks. Its children go beside the label.
#[component]
pub fn TextArea<'a>(
    #[prop(into)] name: String,
    label: &'static str,
    value: String,
    errors: &'a FieldErrors,
    rows: u8,
    #[prop(optional)] is_code: bool,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    let (error, id) = (FieldError::new(&name, &name, errors), name.clone());
    // Leptos does not escape what is in a `<textarea>`, and a browser drops its first line break.
    let content = format!("\n{}", value.replace('&', "&amp;").replace('<', "&lt;"));
    view! {
        <div class="field">
            <div class="row"><label for=id.clone()>{label}</label>{children.map(|children| children())}</div>
            <textarea
                id=id
                name=name
                rows=rows
                class=is_code.then_some("code")
                autocapitalize=is_code.then_some("off")
                spellcheck=is_code.then_some("false")
                aria-invalid=error.invalid()
                aria-describedby=error.described_by()
                inner_html=content
            ></textarea>
            {error.view()}
        </div>
    }
    .into_any()
}

/// The input `manifest`, to paste or upload into.
pub fn manifest_field(value: String, errors: &FieldErrors) -> AnyView {
    view! {
        <TextArea name=MANIFEST label="YAML or JSON" value errors rows=22 is_code=true>
            <label class="button quiet end upload when-live">
                "Upload a file"
                <input type="file" class="visually-hidden" accept=".yaml,.yml,.json" data-into=MANIFEST />
            </label>
        </TextArea>
    }
    .into_any()
}
