use berth_model::{form::Pair, problem::FieldErrors};
use leptos::prelude::*;

use super::{RemoveButton, TextArea};
use crate::forms::List;

/// A labelled input with its mistake, if `errors` has one under `name`.
#[component]
pub fn TextField<'a>(
    #[prop(into)] name: String,
    #[prop(into)] label: String,
    #[prop(into)] value: String,
    errors: &'a FieldErrors,
    /// Needed where several forms on a page have an input of this name, or one name stands for different things.
    #[prop(optional)]
    id: Option<String>,
    #[prop(optional)] placeholder: Option<&'static str>,
    /// The id of a `<datalist>` with values to offer.
    #[prop(optional, into)]
    offers: Option<String>,
    #[prop(optional)] numeric: bool,
    /// Shown below it while there is no mistake.
    #[prop(optional, into)]
    hint: Option<String>,
) -> AnyView {
    let id = id.unwrap_or_else(|| name.clone());
    let error = FieldError::new(&id, &name, errors);
    let hint = hint.filter(|_| error.invalid().is_none());
    let hint_id = hint.as_ref().map(|_| format!("{id}-hint"));
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id
                name=name
                value=value
                placeholder=placeholder
                list=offers
                inputmode=numeric.then_some("numeric")
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-invalid=error.invalid()
                aria-describedby=error.described_by().or(hint_id.clone())
            />
            {hint.map(|hint| view! { <small id=hint_id.clone()>{hint}</small> })}
            {error.view()}
        </div>
    }
    .into_any()
}

/// `options` are values with their texts.
pub fn select(
    name: &'static str,
    label: &'static str,
    chosen: &str,
    options: Vec<(String, String)>,
    errors: &FieldErrors,
) -> AnyView {
    let error = FieldError::new(name, name, errors);
    let option = |(value, text): (String, String)| {
        let is_chosen = value == chosen;
        view! { <option id=format!("{name}={value}") value=value selected=is_chosen>{text}</option> }
    };
    // The id keeps what was chosen here when a reply adds or removes a field before it.
    view! {
        <div class="field" id=format!("field-{name}")>
            <label for=name>{label}</label>
            <select id=name name=name aria-invalid=error.invalid() aria-describedby=error.described_by()>
                {options.into_iter().map(option).collect_view()}
            </select>
            {error.view()}
        </div>
    }
    .into_any()
}

/// One view for each row of a list.
pub fn rows<T>(list: Vec<T>, row: impl Fn(usize, T) -> AnyView) -> Vec<AnyView> {
    list.into_iter().enumerate().map(|(index, value)| row(index, value)).collect()
}

pub fn switch(name: &str, label: &'static str, about: &'static str, is_on: bool) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" role="switch" id=name.to_owned() name=name.to_owned() value="true" checked=is_on />
            <span>{label} " " <small>{about}</small></span>
        </label>
    }
    .into_any()
}

/// One row of a list of pairs. `what` names a row for its remove button.
pub fn pair_row(
    errors: &FieldErrors,
    list: List,
    what: &'static str,
    [key_label, label]: [&'static str; 2],
    row: usize,
    Pair { key, value }: Pair,
) -> AnyView {
    let name = list.input(row, "value");
    // An `<input>` would drop the line breaks of a stored value.
    let value = if value.contains('\n') {
        view! { <TextArea name label value errors rows=3 /> }.into_any()
    } else {
        view! { <TextField name label value errors /> }.into_any()
    };
    view! {
        <div class="fields">
            <TextField name=list.input(row, "key") label=key_label value=key errors />
            {value}
            <RemoveButton list row what />
        </div>
    }
    .into_any()
}

/// Inputs that few people need. They are folded away unless they hold something or are wrong.
/// `inputs` are what their names start with.
pub fn fold(
    title: &'static str,
    is_filled: bool,
    inputs: &[&str],
    errors: &FieldErrors,
    content: impl IntoAny,
) -> AnyView {
    let is_wrong = errors.iter().any(|error| inputs.iter().any(|input| error.field.starts_with(input)));
    view! {
        <details class="card" open=is_filled || is_wrong>
            <summary><h2>{title}</h2></summary>
            <div class="stack">{content.into_any()}</div>
        </details>
    }
    .into_any()
}

/// The mistake at one control, and the attributes that tie the two together.
pub struct FieldError {
    id: String,
    message: Option<String>,
}

impl FieldError {
    pub fn new(control: &str, field: &str, errors: &FieldErrors) -> Self {
        Self { id: format!("{control}-error"), message: errors.message_for(field).map(str::to_owned) }
    }

    pub fn invalid(&self) -> Option<&'static str> {
        self.message.as_ref().map(|_| "true")
    }

    pub fn described_by(&self) -> Option<String> {
        self.message.as_ref().map(|_| self.id.clone())
    }

    pub fn view(&self) -> AnyView {
        self.message.clone().map(|message| view! { <p class="field-error" id=self.id.clone()>{message}</p> }).into_any()
    }
}
