//! What several pages say about a template.

use berth_model::{
    paging::Sample,
    resources,
    template::{BrokenTemplate, FIELDS, Provenance, Section, Template, TemplateCard, TemplateUser},
    workload::Standing,
};
use leptos::prelude::*;

use crate::{
    components::{Tag, Tone, bullets, chip_terms, pairs, sample_table, standing_tag},
    urls,
};

/// The terms of a `<dl>`, leaving out those that the template does not set.
pub fn terms(template: &Template) -> AnyView {
    let placement = [
        ("Node selector", pairs(&template.node_selector)),
        ("Tolerations", template.tolerations.iter().map(ToString::to_string).collect()),
    ];
    // The page's heading has the others.
    let fields = FIELDS.iter().filter(|field| field.section != Section::Identity);
    let lists =
        placement.into_iter().chain(fields.map(|field| (field.label, (field.value)(template).parts()))).collect();
    let size = resources::describe_all(&template.resources) + if template.per_gpu { ", for each GPU" } else { "" };
    view! { <dt>"Size"</dt><dd>{size}</dd> {chip_terms(lists)} }.into_any()
}

/// Its node selector and its affinity.
pub fn nodes(template: &Template) -> Vec<String> {
    pairs(&template.node_selector).into_iter().chain(template.node_affinity.0.iter().map(ToString::to_string)).collect()
}

pub fn badges(card: &TemplateCard) -> AnyView {
    let provenance = match card.provenance {
        Provenance::Own => None,
        Provenance::Shared => Some((Tone::Accent, "shared")),
        Provenance::Catalog { .. } => Some((Tone::Accent, "catalog")),
        Provenance::Overrides { .. } => Some((Tone::Accent, "overrides the catalog")),
        Provenance::Overridden { .. } => Some((Tone::Wait, "overridden")),
    };
    let is_in_catalog = matches!(card.provenance, Provenance::Shared | Provenance::Catalog { .. });
    let states = match &card.template {
        Ok(template) => [
            (template.locked && is_in_catalog).then_some((Tone::Muted, "locked")),
            template.disabled.then_some((Tone::Muted, "disabled")),
        ],
        Err(_) => [Some((Tone::Bad, "broken")), None],
    };
    let all = provenance.into_iter().chain(states.into_iter().flatten());
    all.map(|(tone, text)| view! { " " <Tag tone text /> }).collect_view().into_any()
}

pub fn broken(BrokenTemplate { key, cause, .. }: BrokenTemplate, next_step: &'static str) -> AnyView {
    view! {
        <section class="card callout bad" aria-label="Broken template">
            <h2>"This template cannot be read"</h2>
            <p><code>{key}</code> " " <b>{cause}</b></p>
            <p class="muted">{next_step}</p>
        </section>
    }
    .into_any()
}

pub fn users(users: Sample<TemplateUser>) -> AnyView {
    view! {
        <section class="card" aria-label="Used by">
            <div>
                <h2>"Workloads that use it"</h2>
                <small>"A change moves no pod. A workload takes it when it is next submitted."</small>
            </div>
            {sample_table(users, user)}
        </section>
    }
    .into_any()
}

fn user(TemplateUser { namespace, workload, standing }: TemplateUser) -> AnyView {
    let href = urls::workload(&namespace, &workload, if standing == Standing::Outdated { "drift" } else { "" });
    view! {
        <tr>
            <td>{workload.kind} " " <a href=href>{workload.name}</a> " " <small>{format!("in {namespace}")}</small></td>
            <td class="number">{standing_tag(standing)}</td>
        </tr>
    }
    .into_any()
}

pub fn unseen_by_kuberay(sentences: Vec<String>) -> Option<AnyView> {
    (!sentences.is_empty()).then(|| {
        view! {
            <section class="card" aria-label="Unseen by KubeRay">
                <div>
                    <h2>"What KubeRay would not see"</h2>
                    <small>"This matters only where KubeRay's own API server reads the template."</small>
                </div>
                {bullets(sentences)}
            </section>
        }
        .into_any()
    })
}
