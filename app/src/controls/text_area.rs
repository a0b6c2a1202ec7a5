//! Inputs for text of several lines.

use berth_model::words;
use leptos::prelude::*;

use super::{Field, Mistake, mirror::shows};

/// A [`TextField`](super::TextField) that keeps line breaks.
#[component]
pub fn TextArea(field: Field<String>, label: &'static str, rows: u8) -> AnyView {
    let mistake = Mistake::at(&field.name(), field.name(), field.errors());
    view! {
        <div class="field">
            <label for=field.name()>{label}</label> {area(field, mistake, rows, false)} {mistake.view()}
        </div>
    }
    .into_any()
}

/// For YAML or JSON, pasted or uploaded. Its lines are numbered, and the one that its mistake names is
/// marked, or else the `flagged` one.
pub fn manifest_field(field: Field<String>, flagged: Signal<Option<usize>>) -> AnyView {
    let mistake = Mistake::at(&field.name(), field.name(), field.errors());
    let lines = Memo::new(move |_| field.with(|text| text.matches('\n').count() + 1));
    let at_fault = Memo::new(move |_| {
        let named = field.errors().read().message_for(&field.name()).and_then(words::line_in);
        named.or(flagged.get()).filter(|line| *line <= lines.get())
    });
    let numbers = |lines: std::ops::RangeInclusive<usize>| lines.map(|line| format!("{line}\n")).collect::<String>();
    let gutter = move || match at_fault.get() {
        Some(line) => view! {
            <span>{numbers(1..=line - 1)}</span>
            <mark>{numbers(line..=line)}</mark>
            <span>{numbers(line + 1..=lines.get())}</span>
        }
        .into_any(),
        None => view! { <span>{numbers(1..=lines.get())}</span> }.into_any(),
    };
    view! {
        <div class="field">
            <div class="row">
                <label for=field.name()>"YAML or JSON"</label>
                <label class="button quiet end upload when-live">
                    "Upload a file"
                    <input type="file" class="visually-hidden" accept=".yaml,.yml,.json" data-into=field.name() />
                </label>
            </div>
            <div class="code-editor">
                <div class="gutter" aria-hidden="true">{gutter}</div> {area(field, mistake, 22, true)}
            </div>
            {mistake.view()}
        </div>
    }
    .into_any()
}

fn area(field: Field<String>, mistake: Mistake, rows: u8, is_code: bool) -> AnyView {
    let text = field.value();
    // Leptos does not escape what is in a `<textarea>`, and a browser that reads a page drops its first line break.
    let lead = if cfg!(target_arch = "wasm32") { "" } else { "\n" };
    let content = format!("{lead}{}", text.get_untracked().replace('&', "&amp;").replace('<', "&lt;"));
    view! {
        <textarea
            id=field.name()
            name=field.name()
            rows=rows
            autocomplete="off"
            autocapitalize=is_code.then_some("off")
            spellcheck=is_code.then_some("false")
            aria-invalid=mistake.invalid()
            aria-describedby=mistake.described_by()
            on:input=move |event| field.set(event_target_value(&event))
            use:shows=text
            inner_html=content
        ></textarea>
    }
    .into_any()
}
