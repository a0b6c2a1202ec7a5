use berth_model::{
    history::{Action, FilterForm, Outcome},
    problem::FieldErrors,
};
use leptos::prelude::*;

use crate::{
    components::{FieldError, TextField},
    embed::Appearance,
    forms::{self, HistoryQuery, Scope},
    urls,
};

/// Its only effect is on the address, so every view of the history can be linked to.
#[component]
pub fn Filters(ns: StoredValue<String>, query: StoredValue<HistoryQuery>, errors: FieldErrors) -> impl IntoView {
    let HistoryQuery { scope, filter } = query.get_value();
    let all = urls::history(&ns.read_value(), &HistoryQuery::all(scope));
    let clear = filter.conditions().next().is_some().then(|| view! { <a class="button" href=all>"Clear"</a> });
    let (errors, navigate) = (Signal::stored(errors), urls::use_navigate());
    let on_submit = move |event| {
        if let Some((filter, _)) = forms::intercept::<FilterForm>(&event) {
            navigate(&urls::history(&ns.read_value(), &HistoryQuery { scope, filter }));
        }
    };
    view! {
        <form class="card filters" method="get" role="search" aria-label="Filter" on:submit=on_submit>
            {(scope == Scope::Rules).then(|| view! { <input type="hidden" name="scope" value="rules" /> })}
            {Appearance::current().inputs()}
            <TextField name="user" label="User" value=filter.user errors />
            <TextField name="kind" label="Kind" value=filter.kind errors />
            <TextField name="name" label="Name contains" value=filter.name errors />
            {choice("action", "Action", Action::ALL.map(|action| action.to_string()).into(), &filter.action, errors)}
            {choice("outcome", "Result", Outcome::ALL.map(|outcome| outcome.to_string()).into(), &filter.outcome, errors)}
            <TextField name="since" label="From (UTC)" value=filter.since placeholder="YYYY-MM-DD" errors />
            <TextField name="until" label="To (UTC)" value=filter.until placeholder="YYYY-MM-DD" errors />
            <div class="row"><button class="button">"Filter"</button>{clear}</div>
            {FieldError::new("before", "before".to_owned(), errors).view()}
        </form>
    }
    .into_any()
}

fn choice(
    name: &'static str,
    label: &'static str,
    words: Vec<String>,
    chosen: &str,
    errors: Signal<FieldErrors>,
) -> AnyView {
    let error = FieldError::new(name, name.to_owned(), errors);
    let option = |word: String| {
        let is_chosen = word == chosen;
        view! { <option selected=is_chosen>{word}</option> }
    };
    let options = words.into_iter().map(option).collect_view();
    view! {
        <div class="field">
            <label for=name>{label}</label>
            <select id=name name=name aria-invalid=move || error.invalid() aria-describedby=move || error.described_by()>
                <option value="">"any"</option>
                {options}
            </select>
            {error.view()}
        </div>
    }
    .into_any()
}
