//! Searches that lead somewhere. The palette and the namespace picker show a part of these pages.

use berth_portal::{Row, Whose};
use leptos::prelude::*;

use crate::{
    components::{
        PageHeader,
        finder::{form, namespace_form, namespace_links},
        matches,
    },
    routes::{Route, Section},
    urls,
    visit::{Gathered, Page, Reply, Visit, Within},
};

const MOST_FOUND: usize = 16;

pub async fn page(visit: Visit) -> Reply {
    let (ns, search) = (&visit.ns, visit.query("find"));
    let actions = [
        ("Launch a job", Route::Launch.url_with(ns, &[("kind", "job")])),
        ("Launch from YAML", Route::Launch.url_with(ns, &[("kind", "yaml")])),
        ("New template", Route::NewTemplate.url(ns)),
        ("Import templates", Route::ImportTemplates.url(ns)),
        ("New rule", Route::NewRule.url(ns)),
        ("What runs on a pool", Route::WorkloadsOn.url(ns)),
        ("Declare a pool", Route::NewPool.url(ns)),
    ];
    let mut places: Vec<_> = Section::all()
        .filter(|section| visit.may_open(section))
        .map(|section| ("Page".to_owned(), section.title.to_owned(), section.route.url(ns)))
        .collect();
    places.extend(actions.map(|(title, href)| ("Action".to_owned(), title.to_owned(), href)));
    visit.info.as_ref().map_err(Clone::clone)?;
    if !search.trim().is_empty() {
        let Gathered { found, .. } =
            visit.gather(Within::Namespace, |on| async move { Ok(objects(&on, search).await) }).await?;
        for (on, objects) in found {
            let mention = visit.mention(&on);
            places.extend(objects.into_iter().map(|(kind, title, href)| (format!("{kind}{mention}"), title, href)));
        }
    }

    let found = places.into_iter().filter(|(_, title, _)| matches(search, title)).take(MOST_FOUND);
    let links: Vec<_> = found
        .map(|(kind, title, href)| view! { <a class="row" href=href>{title} " " <small class="end">{kind}</small></a> })
        .collect();
    let none = links
        .is_empty()
        .then(|| view! { <small>"No page, template, workload, pod or namespace has such a name."</small> });
    Page::show(view! {
        <PageHeader title="Search" />
        <div class="card finder">
            {form(ns, search, None)}<nav aria-label="Found" data-fills="found">{links} {none}</nav>
        </div>
    })
}

/// Each with its sort, its title and its address.
async fn objects(Visit { cluster, namespace, ns, .. }: &Visit, search: &str) -> Vec<(&'static str, String, String)> {
    let mut places = Vec::new();
    // What someone may not read is simply not found.
    let (templates, workloads, pods, namespaces) = futures::join!(
        async { namespace.member().await?.template_names().await },
        async { namespace.pod_reader().await?.workloads(Whose::Team).await },
        async { namespace.pod_reader().await?.pod_names(|name| matches(search, name)).await },
        cluster.namespaces(search.trim())
    );
    for (name, is_usable) in templates.unwrap_or_default() {
        places.push(("Template", name.clone(), Route::Template { name: &name }.url(ns)));
        places.extend(is_usable.then(|| ("Action", format!("Launch with {name}"), urls::launch_with(ns, &name))));
    }
    places.extend(
        workloads
            .unwrap_or_default()
            .iter()
            .filter(|row| matches!(row, Row::Known(_)))
            .map(|row| ("Workload", row.name().to_string(), urls::workload(ns, row.name(), ""))),
    );
    let namespaces = namespaces.unwrap_or_default().names.into_iter();
    places.extend(namespaces.map(|name| ("Namespace", name.clone(), Route::Overview.url(&name))));
    places.extend(
        pods.unwrap_or_default().into_iter().map(|name| ("Pod", name.clone(), Route::Pod { name: &name }.url(ns))),
    );

    places
}

pub async fn namespaces(visit: Visit) -> Reply {
    visit.info.as_ref().map_err(Clone::clone)?;
    let (search, destination) = (visit.query("find"), &Section::elsewhere(visit.query("to")));
    let links = namespace_links(&visit, search, destination).await;
    Page::show(view! {
        <PageHeader title="Namespaces" />
        <div class="card finder">
            {namespace_form(&visit.ns, search, destination, None)}
            <nav aria-label="Namespaces found" data-fills="namespaces">{links}</nav>
        </div>
    })
}
