use leptos::prelude::*;

use super::card::card;
use crate::{
    components::{Empty, Listing, PageHeader, filter},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { cluster, ns, .. } = &visit;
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
        {top}
        {items.into_iter().map(|rule| card(ns, rule)).collect_view()}
        {footer}
    };
    Page::show(page)
}
