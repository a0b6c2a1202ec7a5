use berth_model::{problem::Problem, views::RuleSummary};
use leptos::{prelude::*, task::spawn_local};

use super::card::card;
use crate::{
    components::{Empty, PageHeader, loaded, problem_panel},
    forms::{self, Named, Returned},
    live,
    server::{ask, delete_rule, list_rules},
    urls,
};

#[component]
pub fn RulesPage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let failure = use_context::<Returned<Named>>().and_then(|returned| returned.problem);
    loaded(
        move || {
            let (rules, failure) = (ask(list_rules()), failure.clone());
            async move { Ok((rules.await?, failure)) }
        },
        move |(rules, failure)| view! { <Rules ns rules failure /> }.into_any(),
    )
}

#[component]
fn Rules(ns: StoredValue<String>, rules: Vec<RuleSummary>, failure: Option<Problem>) -> impl IntoView {
    let (rules, failure, obstacle) = (RwSignal::new(rules), RwSignal::new(failure), RwSignal::new(None));
    let written = Trigger::new();
    let read = move || {
        written.track();
        ask(list_rules())
    };
    live::follow(read, move |reply| obstacle.set(reply.map(|fresh| rules.set(fresh)).err()));
    // Every form on the page bubbles up to here.
    let on_submit = move |event| {
        let Some((Named { name }, _)) = forms::intercept(&event) else { return };
        spawn_local(async move {
            failure.try_set(ask(delete_rule(name)).await.err());
            written.notify();
        });
    };
    let problem = Memo::new(move |_| failure.get().or_else(|| obstacle.get()));
    let each = move |first: RuleSummary| {
        let rule = Memo::new(move |_| rules.read().iter().find(|it| it.name == first.name).unwrap_or(&first).clone());
        move || card(&ns.read_value(), rule.get())
    };
    let new = move || urls::rule_editor(&ns.read_value(), None);
    let text = "A rule adds labels, annotations, a node selector and tolerations to the pods of many namespaces at once. \
                It can also reserve a taint for them.";
    view! {
        <PageHeader title="Rules" about="What pods get, across the cluster">
            <a class="button primary" href=new()>"New rule"</a>
        </PageHeader>
        {move || problem.get().map(problem_panel)}
        <Show when=move || rules.read().is_empty()>
            <Empty title="No rules yet" text step="Create a rule" href=new() />
        </Show>
        <div class="stack" on:submit=on_submit>
            <For each=move || rules.get() key=|rule| rule.name.clone() children=each />
        </div>
    }
    .into_any()
}
