//! Who can run where: templates against namespaces.

mod gaps;

use berth_model::{
    fleet::{ReachQuery, ReachRow, ReachTable},
    paging,
    template::Availability,
};
use leptos::prelude::*;

use crate::{
    components::{AvailabilityTag, Empty, PageHeader, filter, pager},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let query: ReachQuery = visit.asked()?;
    let reach = visit.namespace.member().await?.reach(query.clone()).await?;
    let template = view! {
        <input
            id="template"
            type="search"
            name="template"
            aria-label="Find a template"
            placeholder="Find a template"
            autocomplete="off"
            value=query.template.clone()
        />
    };
    let (_, pages) = pager(&visit, reach.total_namespaces, ReachTable::ROWS);
    let shown = if !reach.templates.is_empty() {
        table(&visit, query.columns, &reach)
    } else if query.find.is_empty() && query.template.is_empty() {
        let (text, href) = ("A template is a size, and the nodes to run it on.", Route::NewTemplate.url(&visit.ns));
        view! { <Empty title="These namespaces have no templates yet" text step="Create a template" href /> }.into_any()
    } else {
        let href = Route::Reach.url(&visit.ns);
        view! { <Empty title="Nothing matches" text="Check the spelling, or search for less." step="Show all" href /> }
            .into_any()
    };
    Page::show(view! {
        <PageHeader title="Who can run where" about="How many pods of each template would start now" />
        {gaps::view(&visit.ns, reach.gaps, reach.sees_all)}
        {filter(&visit, "Find a namespace", template)}
        {shown}
        {pages}
        {reach.has_more.then(|| view! { <small>"You may have more namespaces. Search to find them."</small> })}
    })
}

fn table(visit: &Visit, page: usize, ReachTable { templates, rows, total_templates, .. }: &ReachTable) -> AnyView {
    let row = |ReachRow { namespace, cells }: &ReachRow| {
        let cells = cells.iter().zip(templates).map(|(own, template)| cell(namespace, template, own.as_ref()));
        let href = Route::Fleet.url_with(namespace, &[("namespace", namespace)]);
        view! {
            <tr id=format!("row={namespace}")>
                <th scope="row"><a href=href>{namespace.clone()}</a></th>{cells.collect_view()}
            </tr>
        }
    };
    let heads = templates.iter().map(|name| view! { <th scope="col">{name.clone()}</th> });
    view! {
        <section class="card" aria-label="Templates by namespace">
            {other_templates(visit, page, *total_templates)}
            <div class="scrolls" role="group" aria-label="Table" tabindex="0">
                <table class="reach">
                    <thead><tr><th scope="col">"Namespace"</th>{heads.collect_view()}</tr></thead>
                    <tbody>{rows.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    }
    .into_any()
}

fn cell(namespace: &str, template: &str, availability: Option<&Availability>) -> AnyView {
    let Some(availability) = availability else { return view! { <td><small>"not offered"</small></td> }.into_any() };
    let label = format!("{template} in {namespace}: {availability}");
    // The tag says enough of a pool that would grow, and the column's head names the template.
    let why = availability.why().filter(|_| !matches!(availability, Availability::Scales(_))).map(|why| {
        let why = why.strip_prefix(&format!("For {template}, ")).unwrap_or(why).to_owned();
        view! { <p class="why muted">{why}</p> }
    });
    view! {
        <td>
            <a href=Route::Fleet.url_with(namespace, &[("template", template)]) aria-label=label>
                <AvailabilityTag availability=availability.clone() />
            </a>
            {why}
        </td>
    }
    .into_any()
}

fn other_templates(visit: &Visit, page: usize, total: usize) -> Option<AnyView> {
    let skipped = paging::skipped(page, ReachTable::COLUMNS, total);
    let (page, last) = (skipped / ReachTable::COLUMNS + 1, total.min(skipped + ReachTable::COLUMNS));
    let link =
        |to: usize, text| view! { <a class="button" href=visit.url_with(&[("columns", &to.to_string())])>{text}</a> };
    (total > ReachTable::COLUMNS).then(|| {
        view! {
            <nav class="row" aria-label="Pages of templates">
                <small>{format!("Templates {} to {last} of {total}", skipped + 1)}</small>
                <span class="row end">
                    {(page > 1).then(|| link(page - 1, "Earlier templates"))}
                    {(last < total).then(|| link(page + 1, "More templates"))}
                </span>
            </nav>
        }
        .into_any()
    })
}
