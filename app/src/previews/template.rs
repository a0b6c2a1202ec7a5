//! What saving a template would do.

use axum::http::Method;
use berth_model::{
    manager::Manager,
    paging::Sample,
    problem::Problem,
    template::{AudienceChange, EditPreview, TemplateForm, TemplatePreview},
};
use leptos::prelude::*;

use crate::{
    components::{
        AvailabilityTag, NodeMapView, Tag, Tone,
        copy_as::{self, CopyAs, Input},
        managed, node_changes, nodes_and_pools, overwritten, sample_chips, template_facts, unified_diff,
    },
    forms::Preview,
    urls,
    visit::Visit,
};

pub fn of(
    visit: &Visit,
    form: &TemplateForm,
    manager: Option<Manager>,
    found: Result<TemplatePreview, Problem>,
) -> Preview {
    super::assemble(visit, form, found, |found, Preview { outlook, panels, .. }| {
        if let Some(edit) = found.edit.as_ref().filter(|edit| form.basis.is_behind(&edit.revision)) {
            (outlook.newer, panels.newer) = (Some(edit.revision.clone()), overwritten(edit.diff.clone()).to_html());
        }
        panels.notices = manager.map(|manager| managed(manager, "template", Some(found.yaml.clone()))).to_html();
        let changes = found.edit.clone().map(|edit| changes(edit, outlook.newer.is_some()));
        let copy = if found.errors.is_empty() { copy(visit, form, &found.yaml).view() } else { copy_as::not_yet() };
        panels.effects = (changes, found.audience.clone().map(audience), reach(found), copy).to_html();
    })
}

fn copy(visit: &Visit, form: &TemplateForm, yaml: &str) -> CopyAs {
    let (templates, template) = (format!("namespaces/{}/templates", urls::escape(&visit.ns)), form.draft().0);
    let (method, path) = if form.basis.is_edit() {
        (Method::PUT, format!("{templates}/{}", urls::escape(&template.name)))
    } else {
        (Method::POST, templates)
    };
    CopyAs {
        yaml: Some(yaml.to_owned()),
        curl: copy_as::curl_json(visit, method, &path, &template),
        cli: Some(copy_as::command(&["kubectl", "apply", "-n", &visit.ns], Input::Text(yaml))),
    }
}

fn audience(AudienceChange { gain, lose, conflict, overridden, is_whole }: AudienceChange) -> AnyView {
    let groups = [
        (Tone::Ok, "would get it", gain),
        (Tone::Bad, "would lose it", lose),
        (Tone::Bad, "cannot use it beside their policy or rules", conflict),
        (Tone::Wait, "would get it in place of their own", overridden),
    ];
    let group = |(tone, what, names): (Tone, &str, Sample<String>)| {
        let text = format!("{} {what}", names.total());
        (names.total() > 0).then(|| view! { <div class="row"><Tag tone text />{sample_chips(names)}</div> })
    };
    let rows: Vec<_> = groups.into_iter().filter_map(group).collect();
    let rest = (!is_whole).then(|| view! { <small>"Namespaces that you may not see are left out."</small> });
    let none = rows.is_empty().then(|| view! { <p class="muted">"None gains it, loses it or conflicts with it."</p> });
    view! { <section class="card" aria-label="Other namespaces"><h2>"Other namespaces"</h2>{rows} {none} {rest}</section> }
        .into_any()
}

/// A stale edit has its diff in the notice that asks about it.
fn changes(EditPreview { diff, gained, lost, .. }: EditPreview, is_stale: bool) -> AnyView {
    let content = match diff {
        Some(diff) => (node_changes(gained, lost), (!is_stale).then(|| unified_diff(diff))).into_any(),
        None => view! { <p class="muted">"Nothing yet."</p> }.into_any(),
    };
    view! { <section class="card" aria-label="Changes"><h2>"What saving changes"</h2>{content}</section> }.into_any()
}

fn reach(
    TemplatePreview { availability, map, matching, nodes, pools, unseen_by_kuberay, .. }: TemplatePreview,
) -> AnyView {
    let why = availability.why().map(str::to_owned);
    view! {
        <section class="card verdict" aria-label="Matching nodes">
            <div class="row" role="status">
                <h2>{format!("Matches {}", nodes_and_pools(matching, nodes, pools))}</h2>
                <span class="end"><AvailabilityTag availability /></span>
            </div>
            {why.map(|why| view! { <p>{why}</p> })}
            <NodeMapView map />
        </section>
        {template_facts::unseen_by_kuberay(unseen_by_kuberay)}
    }
    .into_any()
}
