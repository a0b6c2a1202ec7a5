//! The table of workloads.

use berth_portal::Whose;
use leptos::prelude::*;

use super::row::row;
use crate::{
    components::{Empty, Listing, PageHeader, filter_keeping, receipt},
    routes::Route,
    visit::{Page, Reply, Visit},
};

const WHOSE: [(Whose, &str); 3] = [(Whose::Mine, "mine"), (Whose::Team, ""), (Whose::All, "all")];

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let whose = WHOSE.iter().find(|(_, slug)| *slug == visit.query("whose")).map_or(Whose::Team, |(whose, _)| *whose);
    let reader = namespace.pod_reader().await?;
    let workloads = reader.workloads(whose).await?;
    let top =
        if workloads.is_empty() { nothing(ns, whose) } else { filter_keeping(&visit, "Find a workload", "whose") };
    let Listing { items, footer } = Listing::of(&visit, workloads, |row| match whose {
        Whose::Team => row.name().to_string(),
        _ => format!("{} {}", row.name(), row.namespace()),
    });
    let rows: Vec<_> = reader.describe(items).await?.into_iter().map(|one| row(one, whose != Whose::Team)).collect();
    let headings = ["State", "Name", "Details", "Hardware", "Owner", "Age"].map(|text| view! { <th>{text}</th> });
    let table = (!rows.is_empty()).then(|| {
        view! {
            <div class="card">
                <table class="roomy stacks workloads">
                    <thead><tr>{headings}<th><span class="visually-hidden">"Next step"</span></th></tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        }
    });
    let actions = view! {
        <a class="button when-plain" href=visit.url()>"Refresh"</a>
        <a class="button" href=Route::WorkloadsOn.url(ns)>"What runs on a pool"</a>
    };
    Page::show(view! {
        <PageHeader title="Workloads" tabs=tabs(ns, whose) actions=actions.into_any() />
        {receipt::view(&visit)}
        {top}
        {table}
        {footer}
    })
}

fn tabs(ns: &str, shown: Whose) -> AnyView {
    let tab = |(whose, slug)| {
        let title = match whose {
            Whose::Mine => "Mine",
            Whose::Team => ns,
            Whose::All => "All teams",
        };
        let href = Route::Workloads.url_with(ns, &[("whose", slug)]);
        view! { <a href=href aria-current=(whose == shown).then_some("page")>{title.to_owned()}</a> }
    };
    view! { <nav class="tabs" aria-label="Whose">{WHOSE.map(tab)}</nav> }.into_any()
}

fn nothing(ns: &str, whose: Whose) -> AnyView {
    let (title, text) = match whose {
        Whose::Mine => ("You have no workloads", "What you launch through Berth appears here, in any namespace."),
        Whose::Team => ("No workloads in this namespace", "Launch one, and it appears here with its state."),
        Whose::All => ("No workloads in your namespaces", "Launch one, and it appears here with its state."),
    };
    view! { <Empty title text step="Launch a workload" href=Route::Launch.url(ns) /> }.into_any()
}
