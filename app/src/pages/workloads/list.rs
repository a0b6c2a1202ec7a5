//! The table of workloads.

use std::cmp::Reverse;

use berth_model::{problem::Problem, workload::WorkloadRow};
use berth_portal::{Row, Whose};
use futures::future::try_join_all;
use itertools::Itertools;
use leptos::prelude::*;

use super::row::row;
use crate::{
    components::{Empty, Listing, PageHeader, filter_keeping, receipt},
    routes::Route,
    visit::{Gathered, Page, Reply, Visit, Within},
};

const WHOSE: [(Whose, &str); 3] = [(Whose::Mine, "mine"), (Whose::Team, ""), (Whose::All, "all")];

pub async fn page(visit: Visit) -> Reply {
    let ns = &visit.ns;
    let whose = WHOSE.iter().find(|(_, slug)| *slug == visit.query("whose")).map_or(Whose::Team, |(whose, _)| *whose);
    let within = if whose == Whose::Team { Within::Namespace } else { Within::Any };
    let read = |on: Visit| async move { on.namespace.pod_reader().await?.workloads(whose).await };
    let Gathered { found, gaps } = visit.gather(within, read).await?;
    let (sources, lists): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let lists = lists.into_iter().enumerate().map(|(source, rows)| rows.into_iter().map(move |row| (source, row)));
    // Those without an age come first.
    let age = |(_, row): &(usize, Row)| row.created().map(Reverse);
    let workloads: Vec<_> = lists.kmerge_by(|a, b| age(a) < age(b)).collect();
    let top =
        if workloads.is_empty() { nothing(ns, whose) } else { filter_keeping(&visit, "Find a workload", "whose") };
    let Listing { items, footer } = Listing::of(&visit, workloads, |(source, row)| {
        let namespace = if whose == Whose::Team { "" } else { row.namespace() };
        format!("{} {namespace}{}", row.name(), visit.mention(&sources[*source]))
    });
    let rows = describe(items, &sources).await?.into_iter().map(|(on, one)| {
        let namespace = if whose == Whose::Team { String::new() } else { format!(" in {}", one.namespace) };
        on.at_home(|| row(one, &(namespace + &visit.mention(on))))
    });
    let rows: Vec<_> = rows.collect();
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
        {gaps}
        {top}
        {table}
        {footer}
    })
}

/// Each row by the cluster that it came from, and all in their order.
async fn describe(rows: Vec<(usize, Row)>, sources: &[Visit]) -> Result<Vec<(&Visit, WorkloadRow)>, Problem> {
    let by_source = rows.into_iter().enumerate().map(|(place, (source, row))| (source, (place, row))).into_group_map();
    let each = by_source.into_iter().map(|(source, rows)| async move {
        let (on, (places, rows)): (_, (Vec<_>, _)) = (&sources[source], rows.into_iter().unzip());
        let described = on.namespace.pod_reader().await?.describe(rows).await?;
        Ok::<_, Problem>(places.into_iter().zip(described).map(|(place, row)| (place, (on, row))).collect_vec())
    });
    let described = try_join_all(each.collect_vec()).await?.into_iter().flatten();
    Ok(described.sorted_by_key(|(place, _)| *place).map(|(_, row)| row).collect())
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
