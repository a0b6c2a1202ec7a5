//! Labelled inputs.

use berth_model::words;
use leptos::prelude::*;

use super::{
    Field, Mistake, keyed,
    mirror::{holds, shows},
};

#[component]
pub fn TextField(
    field: Field<String>,
    #[prop(into)] label: String,
    /// Needed where several forms on a page have an input of this name.
    #[prop(optional)]
    id: Option<String>,
    #[prop(optional)] placeholder: Option<&'static str>,
    /// The id of a `<datalist>` with values to offer.
    #[prop(optional, into)]
    offers: Option<String>,
    #[prop(optional)] numeric: bool,
    #[prop(optional)] secret: bool,
    /// Shown below it while there is no mistake.
    #[prop(optional, into)]
    hint: Signal<String>,
    /// A mistake that the form alone does not show.
    #[prop(optional)]
    objection: Signal<Option<String>>,
) -> AnyView {
    let (id, text) = (id.unwrap_or_else(|| field.name()), field.value());
    let mistake = Mistake::at(&id, field.name(), field.errors()).or(objection);
    let hint_id = StoredValue::new(format!("{id}-hint"));
    let shown_hint = move || (!mistake.is_there() && !hint.read().is_empty()).then(|| hint_id.get_value());
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id
                type=secret.then_some("password")
                name=field.name()
                value=text.get_untracked()
                placeholder=placeholder
                list=offers
                inputmode=numeric.then_some("numeric")
                autocomplete=if secret { "new-password" } else { "off" }
                autocapitalize="off"
                spellcheck="false"
                aria-invalid=mistake.invalid()
                aria-describedby=move || mistake.described_by()().or_else(shown_hint)
                on:input=move |event| field.set(event_target_value(&event))
                use:shows=text
            />
            {move || shown_hint().map(|id| view! { <small id=id>{hint.get()}</small> })}
            {mistake.view()}
        </div>
    }
    .into_any()
}

/// What a text input is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Text,
    Number,
    Secret,
    /// With the id of a `<datalist>`.
    OneOf(&'static str),
}

/// A [`TextField`] with no more than a placeholder, which may be empty.
pub fn input(entry: Entry, field: Field<String>, label: &str, placeholder: &'static str) -> AnyView {
    TextField(TextFieldProps {
        field,
        label: label.to_owned(),
        id: None,
        placeholder: (!placeholder.is_empty()).then_some(placeholder),
        offers: if let Entry::OneOf(list) = entry { Some(list.to_owned()) } else { None },
        numeric: entry == Entry::Number,
        secret: entry == Entry::Secret,
        hint: Signal::default(),
        objection: Signal::default(),
    })
}

pub fn text(field: Field<String>, label: &str, placeholder: &'static str) -> AnyView {
    input(Entry::Text, field, label, placeholder)
}

/// `options` are values with their texts.
pub fn select(field: Field<String>, label: &'static str, options: Signal<Vec<(String, String)>>) -> AnyView {
    let (name, chosen) = (field.name(), field.value());
    let mistake = Mistake::at(&name, name.clone(), field.errors());
    let values = Memo::new(move |_| options.get().into_iter().map(|(value, _)| value).collect());
    let option = move |value: String| {
        let own = StoredValue::new(value.clone());
        let is_chosen = Memo::new(move |_| *chosen.read() == *own.read_value());
        let text = move || options.get().into_iter().find(|(it, _)| *it == *own.read_value()).map(|(_, text)| text);
        view! {
            <option
                id=format!("{}={value}", field.name())
                value=value
                selected=is_chosen.get_untracked()
                use:holds=("selected", is_chosen)
            >
                {move || text().unwrap_or_default()}
            </option>
        }
        .into_any()
    };
    // The id keeps what was chosen here when a reply adds or removes a field before it.
    view! {
        <div class="field" id=format!("field-{name}")>
            <label for=name.clone()>{label}</label>
            <select
                id=name.clone()
                name=name.clone()
                aria-invalid=mistake.invalid()
                aria-describedby=mistake.described_by()
                on:input=move |event| field.set(event_target_value(&event))
            >
                {keyed(values, option)}
            </select>
            {mistake.view()}
        </div>
    }
    .into_any()
}

pub fn switch(field: Field<bool>, label: &'static str, about: &'static str) -> AnyView {
    let is_on = field.value();
    view! {
        <label class="check">
            <input
                type="checkbox"
                role="switch"
                id=field.name()
                name=field.name()
                value="true"
                checked=is_on.get_untracked()
                on:input=move |event| field.set(event_target_checked(&event))
                use:holds=("checked", is_on)
            />
            <span>{label} " " <small>{about}</small></span>
        </label>
    }
    .into_any()
}

/// What a plain form must post back.
pub fn hidden(field: Field<String>) -> AnyView {
    view! { <input type="hidden" name=field.name() value=field.value() /> }.into_any()
}

/// Inputs that few people need. They are folded away until they hold something or are wrong.
pub fn fold(title: &'static str, is_needed: Signal<bool>, content: AnyView) -> AnyView {
    let is_open = Memo::new(move |was_open| was_open == Some(&true) || is_needed.get());
    view! {
        <details class="card" open=is_open.get_untracked() use:holds=("open", is_open)>
            <summary><h2>{title}</h2></summary>
            <div class="stack">{content}</div>
        </details>
    }
    .into_any()
}

/// Values for an input to offer, some with the number of nodes that have them.
pub fn datalist(id: String, values: Vec<(String, Option<usize>)>) -> AnyView {
    let option = |(value, nodes): (String, Option<usize>)| {
        view! { <option value=value label=nodes.map(node_count)></option> }
    };
    view! { <datalist id=id>{values.into_iter().map(option).collect_view()}</datalist> }.into_any()
}

/// For a choice that a form offers. One that no node has comes from a pool.
pub fn node_count(nodes: usize) -> String {
    if nodes == 0 { "0 nodes now, can grow".to_owned() } else { words::count(nodes, "node") }
}
