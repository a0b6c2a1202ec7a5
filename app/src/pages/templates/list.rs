use berth_model::{
    cluster::PoolChoice,
    template::{Freshness, Provenance, Start, Template, TemplateCard},
    words,
};
use leptos::prelude::*;

use crate::{
    components::{AvailabilityTag, Empty, Listing, PageHeader, chips, filter, template_facts},
    controls::node_count,
    routes::Route,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let freshness = if visit.is_refresh() { Freshness::Watched } else { Freshness::Latest };
    let member = namespace.member().await?;
    let (cards, choices) = futures::try_join!(member.template_cards(freshness), member.node_choices())?;
    let export = cards.iter().any(|card| card.provenance.is_own()).then(|| urls::template_export(ns, None));
    let actions = view! {
        {export.map(|href| view! { <a class="button" href=href download="templates.yaml">"Export all"</a> })}
        <a class="button" href=Route::ImportTemplates.url(ns)>"Import"</a>
        {(!choices.pools.is_empty()).then(|| pool_menu(ns, choices.pools))}
        <a class="button" href=Route::Proposals.url(ns)>"Propose a set"</a>
        <a class="button primary" href=Route::NewTemplate.url(ns)>"New template"</a>
    };
    Page::show(view! {
        <PageHeader title="Templates" about="A size, and the nodes to run it on" actions=actions.into_any() />
        {table(&visit, &cards)}
    })
}

fn pool_menu(ns: &str, pools: Vec<PoolChoice>) -> AnyView {
    let link = |PoolChoice { name: pool, nodes, .. }| {
        let href = urls::template_editor(ns, &Start::Pool(pool.clone()));
        view! { <a class="row" href=href>{pool} " " <small class="end">{node_count(nodes)}</small></a> }
    };
    let links: Vec<_> = pools.into_iter().map(link).collect();
    view! {
        <details class="menu">
            <summary class="button">"From a node pool"</summary>
            <nav class="popover" aria-label="Node pools">{links}</nav>
        </details>
    }
    .into_any()
}

fn table(visit: &Visit, cards: &[TemplateCard]) -> AnyView {
    let ns = &visit.ns;
    if cards.is_empty() {
        let text = "A template is a size and the nodes to run it on. Berth proposes a set for this cluster's hardware.";
        let href = Route::Proposals.url(ns);
        return view! { <Empty title="No templates yet" text step="Review the proposal" href /> }.into_any();
    }
    let text = |card: &&TemplateCard| format!("{} {} {}", card.name(), card.title(), card.size());
    let Listing { items, footer } = Listing::of(visit, cards.iter().collect(), text);
    view! {
        {filter(visit, "Find a template", ())}
        <div class="card scrolls" hidden=items.is_empty()>
            <table class="roomy stacks">
                <thead>
                    <tr>
                        <th class="wide">"Name"</th>
                        <th>"Size"</th>
                        <th>"Node selector"</th>
                        <th>"Tolerations"</th>
                        <th>"Right now"</th>
                    </tr>
                </thead>
                <tbody>{items.iter().map(|card| row(card, address(ns, card, cards))).collect_view()}</tbody>
            </table>
        </div>
        {footer}
    }
    .into_any()
}

/// A catalog's template is seen from here, unless the namespace's own has that address.
fn address(ns: &str, card: &TemplateCard, all: &[TemplateCard]) -> String {
    let has_namesake = all.iter().any(|other| other.name() == card.name() && other.provenance.is_own());
    match &card.provenance {
        Provenance::Catalog { catalog } if has_namesake => Route::Template { name: card.name() }.url(catalog),
        _ => Route::Template { name: card.name() }.url(ns),
    }
}

fn row(card: &TemplateCard, href: String) -> AnyView {
    let template = card.template.clone().unwrap_or_default();
    let nodes = template_facts::nodes(&template);
    let Template { display_name, description, ranges, tolerations, .. } = template;
    let name = (!display_name.is_empty()).then(|| view! { " " <code class="muted">{card.name().to_owned()}</code> });
    // Of a broken template nothing is known, which is not the same as "none".
    let is_known = card.template.is_ok();
    let cell = |label: &'static str, texts| {
        view! {
            <td data-label=is_known.then_some(label)>{is_known.then(|| chips(texts))}</td>
        }
    };
    let adjustable = (!ranges.is_empty()).then(|| format!("Adjustable: {}", words::list(ranges.keys(), 3)));
    let availability = card.availability.clone();
    let why = availability.why().map(str::to_owned);
    view! {
        <tr>
            <td>
                <a href=href>{card.title().to_owned()}</a> {name} {template_facts::badges(card)}
                {note(Some(description).filter(|text| !text.is_empty()))}
            </td>
            <td><span class="unbroken">{card.size()}</span> {note(adjustable)}</td>
            {cell("Node selector", nodes)}
            {cell("Tolerations", tolerations.iter().map(ToString::to_string).collect())}
            <td><AvailabilityTag availability /> {note(why)}</td>
        </tr>
    }
    .into_any()
}

fn note(text: Option<String>) -> Option<AnyView> {
    text.map(|text| view! { <p class="muted note">{text}</p> }.into_any())
}
