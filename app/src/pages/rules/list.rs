use berth_model::rule::Rule;
use leptos::prelude::*;

use super::card::card;
use crate::{
    components::{Empty, Listing, PageHeader, filter, question},
    forms::{Intent, Named},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { cluster, ns, .. } = &visit;
    let mut failure = None;
    if let Some(draft) = visit.posted::<Named>()?.filter(|draft| draft.intent == Intent::Delete) {
        let Err(problem) = cluster.delete::<Rule>(&draft.form.name, &visit.consent()).await else {
            return Page::go(visit.url());
        };
        failure = Some(problem);
    }
    let (rules, new) = (cluster.rule_reader().await?.rules().await?, Route::NewRule.url(ns));
    let actions = view! { <a class="button primary" href=new.clone()>"New rule"</a> }.into_any();
    let text = "A rule adds labels, annotations, a node selector and tolerations to the pods of many namespaces \
        at once. It can also reserve a taint for them.";
    let top = if rules.is_empty() {
        view! { <Empty title="No rules yet" text step="Create a rule" href=new /> }.into_any()
    } else {
        filter(&visit, "Find a rule", ())
    };
    let Listing { items, footer } = Listing::of(&visit, rules, |rule| rule.name.clone());
    let page = view! {
        <PageHeader title="Rules" about="What pods get, across the cluster" actions />
        {failure.clone().map(|problem| question(&visit, problem, "Delete rule"))}
        {top}
        {items.into_iter().map(|rule| card(ns, rule)).collect_view()}
        {footer}
    };
    Page::after(failure, page)
}
