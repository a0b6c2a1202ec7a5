//! The one form for a declared pool that is new or edited.

use berth_model::{access::Ability, pool::PoolForm, problem::FieldErrors};
use leptos::prelude::*;

use crate::{
    components::{
        Button, FieldError, PageHeader, RemoveButton, SpecEditor, TextField, draft_form, editor_actions, name_field,
        pair_row, problem_panel, rows,
    },
    forms::{Draft, Intent, List, worth_showing},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn new(visit: Visit) -> Reply {
    page(visit, None).await
}

pub async fn edit(visit: Visit, name: String) -> Reply {
    page(visit, Some(&name)).await
}

async fn page(visit: Visit, name: Option<&str>) -> Reply {
    let Visit { cluster, ns, .. } = &visit;
    let mut posted = visit.draft::<PoolForm>()?;
    if let Some(draft) = &mut posted
        && draft.intent.submits()
        && draft.note(cluster.save_pool(&draft.form).await).is_some()
    {
        return Page::go(Route::Pools.url(ns));
    }
    let opened = async {
        let reader = cluster.pool_reader().await?;
        match visit.query("like") {
            "" => reader.pool_editor(name).await,
            node => reader.pool_editor_like(node).await,
        }
    };
    let (draft, editor) = Draft::or_opened(posted, opened.await, |it| it.form.clone())?;
    let preview = async { cluster.pool_reader().await?.preview_pool(&draft.form).await }.await;
    let (form, known, is_edit) = (&draft.form, preview.as_ref().ok(), draft.form.basis.is_edit());

    // What is missing from a new pool is no mistake until it is submitted.
    let errors = draft.errors(known.filter(|_| is_edit).map(|preview| worth_showing(&preview.errors, &form.name)));
    let shared =
        SpecEditor { noun: "pool", name: &form.name, basis: &form.basis, manager: editor.manager, preview: known };
    let title = if is_edit { format!("Edit {}", form.name) } else { "Declare a pool".to_owned() };
    let actions = editor_actions(Ability::EditPools, "Save pool", editor.manager);
    let page = draft_form(view! {
        <PageHeader title about="What your autoscaler would add. Berth itself adds no node" actions />
        {draft.problem.clone().map(problem_panel)}
        {shared.notices()}
        <div class="split wide">
            <div class="stack">{growth(form, &errors)} {node(form, &errors)}</div>
            <div class="stack">
                {preview.clone().err().map(problem_panel)}
                {shared.changes()}
                {shared.copy(&visit, &form.draft().0)}
            </div>
        </div>
    });
    Page::after(draft.problem, page)
}

fn growth(form: &PoolForm, errors: &FieldErrors) -> AnyView {
    let PoolForm { basis, name, max_nodes, zones, node_groups, .. } = form.clone();
    let groups = "Its names in the Cluster Autoscaler's status, with commas";
    view! {
        <section class="card">
            {name_field(basis, name, "my-pool", errors)}
            <TextField name="max_nodes" label="Maximum nodes" value=max_nodes errors numeric=true />
            <TextField
                name="zones"
                label="Zones"
                value=zones
                errors
                placeholder="Optional"
                hint="Where a new node may be, with commas"
            />
            <TextField
                name="node_groups"
                label="Node groups"
                value=node_groups
                errors
                placeholder="The pool's name"
                hint=groups
            />
        </section>
    }
    .into_any()
}

fn node(form: &PoolForm, errors: &FieldErrors) -> AnyView {
    let pairs = |list, what, labels, pairs: &Vec<_>| {
        rows(pairs.clone(), |row, pair| pair_row(errors, list, what, labels, row, pair))
    };
    let taint = move |row, value: String| {
        view! {
            <div class="fields">
                <TextField
                    name=format!("taints[{row}]")
                    label="Taint"
                    value
                    errors
                    placeholder="key=value:NoSchedule"
                />
                <RemoveButton list=List::Taints row what="taint" />
            </div>
        }
        .into_any()
    };
    let card = |list: List, [title, about, text]: [&'static str; 3], rows: Vec<AnyView>| {
        view! {
            <section class="card" aria-label=title>
                <div><h2>{title}</h2><small>{about}</small></div>
                {rows}
                {FieldError::new(list.name(), list.name(), errors).view()}
                <Button intent=Intent::Add(list) text class="add quiet" />
            </section>
        }
        .into_any()
    };
    let amounts = pairs(List::Resources, "resource", ["Resource", "Amount"], &form.resources);
    let labels = pairs(List::Labels, "label", ["Label", "Value"], &form.labels);
    let taints = rows(form.taints.clone(), taint);
    let size = "Its allocatable, before DaemonSets. A bare number for memory means GiB.";
    vec![
        card(List::Resources, ["Size of a node", size, "Add a resource"], amounts),
        card(List::Labels, ["Labels", "Those that every node of the pool has.", "Add a label"], labels),
        card(List::Taints, ["Taints", "Leave out those that a node has only while it starts.", "Add a taint"], taints),
    ]
    .into_any()
}
