//! The templates that Berth proposes, for an admin to review and publish.

use berth_model::{
    access::Ability,
    resources,
    template::{Template, TemplateProposal},
    words,
};
use leptos::prelude::*;

use crate::{
    components::{AvailabilityTag, Call, Empty, PageHeader, Tag, Tone, allowed, chips, template_facts},
    functions::commands::settings::PublishTemplates,
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let proposals = visit.namespace.member().await?.template_proposals(None).await?;
    show(&visit.ns, None, proposals)
}

pub(super) fn show(ns: &str, pool: Option<&str>, proposals: Vec<TemplateProposal>) -> Reply {
    let title = pool.map_or_else(|| "Proposed templates".to_owned(), |pool| format!("Templates for the pool {pool}"));
    let header = view! { <PageHeader title about="Made from the hardware that the cluster has" /> };
    if proposals.is_empty() {
        let text = "Berth proposes templates for the nodes that exist, and for those that a pool could add.";
        let href = Route::NewTemplate.url(ns);
        return Page::show(
            view! { {header} <Empty title="No nodes are known yet" text step="Write a template" href /> },
        );
    }
    let publish = PublishTemplates { namespace: ns.to_owned(), pool: pool.map(str::to_owned), ids: Vec::new() };
    let publish = if proposals.iter().all(|proposal| proposal.exists) {
        view! { <a class="button" href=Route::Templates.url(ns)>"See the templates"</a> }.into_any()
    } else {
        allowed(Ability::EditTemplates, Call::of(&publish).button("Publish", "primary"))
    };
    Page::show(view! {
        {header}
        <form method="post" class="stack">
            <div class="card scrolls">
                <table class="roomy stacks proposals">
                    <thead>
                        <tr>
                            <th>"Template"</th>
                            <th>"Size"</th>
                            <th>"Nodes"</th>
                            <th>"Right now"</th>
                        </tr>
                    </thead>
                    <tbody>{proposals.into_iter().enumerate().map(row).collect_view()}</tbody>
                </table>
            </div>
            <div class="row">
                {publish} <small>{format!("It creates the ticked ones in {ns}, where you can edit them. To reach every team, publish in the catalog's namespace.")}</small>
            </div>
        </form>
    })
}

fn row((index, TemplateProposal { id, template, availability, exists, .. }): (usize, TemplateProposal)) -> AnyView {
    let notes = size_notes(&template).map(|text| view! { <p class="muted note">{text}</p> }).collect_view();
    let why = availability.why().map(|why| view! { <p class="muted note">{why.to_owned()}</p> });
    let selected = match template_facts::nodes(&template) {
        labels if labels.is_empty() => view! { <span class="muted">"any that has room"</span> }.into_any(),
        labels => chips(labels),
    };
    let tolerated = (!template.tolerations.is_empty()).then(|| {
        view! { <p class="muted note">{format!("Tolerates {}", words::list(&template.tolerations, usize::MAX))}</p> }
    });
    let is_ticked = !exists && availability.is_usable();
    view! {
        <tr id=format!("proposal-{}", template.name)>
            <td>
                <label class="row">
                    <input type="checkbox" name=format!("ids[{index}]") value=id checked=is_ticked disabled=exists />
                    <b>{template.title().to_owned()}</b>
                    <code class="muted">{template.name.clone()}</code>
                    {exists.then(|| view! { <Tag tone=Tone::Muted text="exists" /> })}
                </label>
            </td>
            <td><span class="unbroken">{resources::describe_all(&template.resources)}</span> {notes}</td>
            <td data-label="Nodes">{selected} {tolerated}</td>
            <td><AvailabilityTag availability /> {why}</td>
        </tr>
    }
    .into_any()
}

fn size_notes(template: &Template) -> impl Iterator<Item = String> {
    let range = template.accelerator().and_then(|gpu| template.ranges.get(gpu));
    let notes = [
        range.map(|range| format!("People choose {range}. CPU and memory follow.")),
        (!template.whole_node.is_empty())
            .then(|| format!("A whole node also gets {}.", resources::describe_all(&template.whole_node))),
        (!template.claim_template.is_empty())
            .then(|| "Its devices come from a ResourceClaimTemplate, which is published with it.".to_owned()),
    ];
    notes.into_iter().flatten()
}
