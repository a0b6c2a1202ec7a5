use berth_model::{forms::Pair, problem::FieldErrors};
use leptos::{html, prelude::*};

use super::{RemoveButton, TextArea};
use crate::forms::List;

/// A labelled input with its mistake, if `errors` has one under `name`.
#[component]
pub fn TextField(
    #[prop(into)] name: String,
    #[prop(into)] label: String,
    /// What it holds until someone types.
    #[prop(into)]
    value: Signal<String>,
    errors: Signal<FieldErrors>,
    /// Needed where several forms on a page have an input of this name.
    #[prop(optional)]
    id: Option<String>,
    #[prop(optional)] placeholder: Option<&'static str>,
    /// The id of a `<datalist>` with values to offer.
    #[prop(optional, into)]
    offers: MaybeProp<String>,
    #[prop(optional)] numeric: bool,
    /// Shown below it while there is no mistake.
    #[prop(optional, into)]
    hint: MaybeProp<String>,
) -> impl IntoView {
    let id = id.unwrap_or_else(|| name.clone());
    let error = FieldError::new(&id, name.clone(), errors);
    let hint_id = StoredValue::new(format!("{id}-hint"));
    let hint = move || hint.get().filter(|_| error.invalid().is_none());
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id
                name=name
                value=value
                placeholder=placeholder
                list=move || offers.get()
                inputmode=numeric.then_some("numeric")
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-invalid=move || error.invalid()
                aria-describedby=move || error.described_by().or_else(|| hint().map(|_| hint_id.get_value()))
            />
            {move || hint().map(|hint| view! { <small id=hint_id.get_value()>{hint}</small> })}
            {error.view()}
        </div>
    }
    .into_any()
}

pub fn switch(name: &'static str, label: &'static str, about: &'static str, is_on: bool) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" role="switch" name=name value="true" checked=is_on />
            <span>{label} " " <small>{about}</small></span>
        </label>
    }
    .into_any()
}

/// One row of a list of pairs. `what` names a row for its remove button.
pub fn pair_row(
    errors: Signal<FieldErrors>,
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
#[component]
pub fn Fold(
    title: &'static str,
    is_filled: bool,
    /// What the inputs' names start with.
    inputs: &'static [&'static str],
    errors: Signal<FieldErrors>,
    children: Children,
) -> impl IntoView {
    let is_wrong = move || errors.read().iter().any(|error| inputs.iter().any(|input| error.field.starts_with(input)));
    let element = NodeRef::<html::Details>::new();
    Effect::new(move || {
        if let Some(fold) = element.get().filter(|_| is_wrong()) {
            fold.set_open(true);
        }
    });
    let is_open = is_filled || untrack(is_wrong);
    view! {
        <details class="card" open=is_open node_ref=element>
            <summary><h2>{title}</h2></summary>
            <div class="stack">{children()}</div>
        </details>
    }
    .into_any()
}

/// The mistake at one control, and the attributes that tie the two together.
#[derive(Clone, Copy)]
pub struct FieldError {
    id: StoredValue<String>,
    message: Memo<Option<String>>,
}

impl FieldError {
    pub fn new(control: &str, field: String, errors: Signal<FieldErrors>) -> Self {
        let message = Memo::new(move |_| errors.read().message_for(&field).map(str::to_owned));
        Self { id: StoredValue::new(format!("{control}-error")), message }
    }

    pub fn invalid(self) -> Option<&'static str> {
        self.message.read().is_some().then_some("true")
    }

    pub fn described_by(self) -> Option<String> {
        self.message.read().is_some().then(|| self.id.get_value())
    }

    pub fn view(self) -> AnyView {
        let line = move |message| view! { <p class="field-error" id=self.id.get_value()>{message}</p> };
        (move || self.message.get().map(line)).into_any()
    }
}
