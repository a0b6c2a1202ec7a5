use berth_model::{
    history::{Action, Outcome},
    problem::FieldErrors,
};
use leptos::prelude::*;

use crate::{
    appearance::Appearance,
    components::{FieldError, TextField, select},
    forms::{HistoryQuery, HistoryTab},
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
            <TextField name="user" label="User" value=filter.user errors />
            <TextField name="kind" label="Kind" value=filter.kind errors />
            <TextField name="name" label="Name contains" value=filter.name errors />
            {select("action", "Action", &filter.action, any_of(Action::ALL), errors)}
            {select("outcome", "Result", &filter.outcome, any_of(Outcome::ALL), errors)}
            <TextField name="since" label="From (UTC)" value=filter.since placeholder="YYYY-MM-DD" errors />
            <TextField name="until" label="To (UTC)" value=filter.until placeholder="YYYY-MM-DD" errors />
            {Appearance::current().inputs()}
            <div class="row"><button class="button">"Filter"</button>{clear}</div>
            {FieldError::new("before", "before", errors).view()}
        </form>
    }
    .into_any()
}

fn any_of(words: impl IntoIterator<Item = impl ToString>) -> Vec<(String, String)> {
    let words = words.into_iter().map(|word| (word.to_string(), word.to_string()));
    [(String::new(), "any".to_owned())].into_iter().chain(words).collect()
}
