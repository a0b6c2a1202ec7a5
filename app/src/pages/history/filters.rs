use berth_model::{
    history::{Action, Outcome},
    problem::FieldErrors,
};
use leptos::prelude::*;

use crate::{
    appearance::Appearance,
    components::filter_select,
    controls::{Field, TextField},
    routes::{HistoryQuery, HistoryTab},
    urls,
};

/// Its only effect is on the address, so every view of the history can be linked to.
pub fn form(ns: &str, query: &HistoryQuery, errors: &FieldErrors) -> AnyView {
    let HistoryQuery { scope, filter } = query.clone();
    let all = urls::history(ns, &HistoryQuery::all(scope));
    let clear = filter.conditions().next().is_some().then(|| view! { <a class="button" href=all>"Clear"</a> });
    view! {
        <form class="card filters" role="search" aria-label="Filter">
            {(scope == HistoryTab::Rules).then(|| view! { <input type="hidden" name="scope" value="rules" /> })}
            <TextField field=Field::fixed("user", filter.user, errors) label="User" />
            <TextField field=Field::fixed("kind", filter.kind, errors) label="Kind" />
            <TextField field=Field::fixed("name", filter.name, errors) label="Name contains" />
            {filter_select("action", "Action", &filter.action, any_of(Action::ALL), errors)}
            {filter_select("outcome", "Result", &filter.outcome, any_of(Outcome::ALL), errors)}
            <TextField field=Field::fixed("since", filter.since, errors) label="From (UTC)" placeholder="YYYY-MM-DD" />
            <TextField field=Field::fixed("until", filter.until, errors) label="To (UTC)" placeholder="YYYY-MM-DD" />
            {Appearance::current().inputs()}
            <div class="row"><button class="button">"Filter"</button>{clear}</div>
            {errors.message_for("before").map(|text| view! { <p class="field-error">{text.to_owned()}</p> })}
        </form>
    }
    .into_any()
}

fn any_of(words: impl IntoIterator<Item = impl ToString>) -> Vec<(String, String)> {
    let words = words.into_iter().map(|word| (word.to_string(), word.to_string()));
    [(String::new(), "any".to_owned())].into_iter().chain(words).collect()
}
