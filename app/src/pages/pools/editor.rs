//! The one form for a declared pool that is new or edited.

use berth_model::{
    access::Ability,
    forms::PoolForm,
    problem::Problem,
    views::{Manager, PoolPreview},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    components::{
        Button, FieldError, PageHeader, PreviewButton, RemoveButton, Rival, TextField, loaded, managed, name_field,
        pair_row, problem_panel, save_button, saving_changes, unified_diff,
    },
    forms::{Draft, DraftForm, Intent, List, Returned, worth_showing},
    server::{ask, open_pool_editor, preview_pool, save_pool},
    urls::Section,
};

/// What the page opens with.
#[derive(Clone, Serialize, Deserialize)]
struct Opening {
    manager: Option<Manager>,
    draft: Returned<PoolForm>,
    preview: Result<PoolPreview, Problem>,
}

/// Without a `name` the pool is new.
#[component]
pub fn PoolEditorPage(ns: String, name: Option<String>) -> impl IntoView {
    let returned = use_context::<Returned<PoolForm>>();
    loaded(move || open(name.clone(), returned.clone()), move |opening| editor(&ns, opening))
}

async fn open(name: Option<String>, returned: Option<Returned<PoolForm>>) -> Result<Opening, Problem> {
    let editor = ask(open_pool_editor(name)).await;
    let manager = editor.as_ref().ok().and_then(|editor| editor.manager);
    // What was typed comes back, whatever else has gone wrong.
    let draft = returned.map_or_else(|| editor.map(|editor| Returned { form: editor.form, problem: None }), Ok)?;
    let preview = ask(preview_pool(draft.form.clone())).await;
    Ok(Opening { manager, draft, preview })
}

fn editor(ns: &str, Opening { manager, draft, preview }: Opening) -> AnyView {
    let is_edit = draft.form.basis.is_edit();
    let title = if is_edit { format!("Edit {}", draft.form.name) } else { "Declare a pool".to_owned() };
    let draft = Draft::new(draft);
    let (preview, obstacle) = draft.previews(
        preview,
        |form| ask(preview_pool(form)),
        // What is missing from a new pool is no mistake until it is submitted.
        |preview, form| if form.basis.is_edit() { worth_showing(&preview.errors, &form.name) } else { <_>::default() },
    );
    let newer = Memo::new(move |_| preview.get()?.revision.filter(|stored| draft.form.read().basis.is_behind(stored)));
    let replaces = Signal::derive(move || draft.form.read().basis.replaces.clone());
    let diff = move || preview.get()?.diff;
    let yaml = Memo::new(move |_| preview.get().map(|preview| preview.yaml));
    let (submit, then) = (|form, _| ask(save_pool(form)), Section::Pools.url(ns));
    view! {
        <DraftForm draft submit then>
            <PageHeader title about="What your autoscaler would add. Berth itself adds no node">
                <PreviewButton text="Update preview" />
                {save_button(Ability::EditPools, "Save pool", manager)}
            </PageHeader>
            {move || draft.problem.get().map(problem_panel)}
            <Rival what="pool" newer replaces>
                <p>"Saving yours would change the newer one like this:"</p>
                {move || diff().map(unified_diff)}
            </Rival>
            {manager.map(|manager| managed(manager, "pool", yaml))}
            <div class="split wide">
                <div class="stack">{growth(draft)} {node(draft)}</div>
                <div class="stack">
                    {move || obstacle.get().map(problem_panel)}
                    {move || (is_edit && newer.read().is_none()).then(|| saving_changes(diff()))}
                    <section class="card"><h2>"YAML"</h2><pre tabindex="0">{move || yaml.get().unwrap_or_default()}</pre></section>
                </div>
            </div>
        </DraftForm>
    }
    .into_any()
}

fn growth(draft: Draft<PoolForm>) -> AnyView {
    let (PoolForm { basis, name, max_nodes, zones, node_groups, .. }, errors) =
        (draft.form.get_untracked(), draft.errors);
    let groups = "Its names in the Cluster Autoscaler's status, with commas";
    view! {
        <section class="card">
            {name_field(basis, name, "my-pool", errors)}
            <TextField name="max_nodes" label="Maximum nodes" value=max_nodes errors numeric=true />
            <TextField name="zones" label="Zones" value=zones errors placeholder="Optional" hint="Where a new node may be, with commas" />
            <TextField name="node_groups" label="Node groups" value=node_groups errors placeholder="The pool's name" hint=groups />
        </section>
    }
    .into_any()
}

fn node(draft: Draft<PoolForm>) -> AnyView {
    let errors = draft.errors;
    let pairs = |list, what, labels, rows: fn(&PoolForm) -> &[_]| {
        draft.rows(rows, move |row, pair| pair_row(errors, list, what, labels, row, pair))
    };
    let taint = move |row, value: String| {
        view! {
            <div class="fields">
                <TextField name=format!("taints[{row}]") label="Taint" value errors placeholder="key=value:NoSchedule" />
                <RemoveButton list=List::Taints row what="taint" />
            </div>
        }
        .into_any()
    };
    let card = |list: List, [title, about, text]: [&'static str; 3], rows: AnyView| {
        view! {
            <section class="card" aria-label=title>
                <div><h2>{title}</h2><small>{about}</small></div>
                {rows}
                {FieldError::new(list.name(), list.name().to_owned(), errors).view()}
                <Button intent=Intent::Add(list) text class="add quiet" />
            </section>
        }
        .into_any()
    };
    let amounts = pairs(List::Resources, "resource", ["Resource", "Amount"], |form| &form.resources);
    let labels = pairs(List::Labels, "label", ["Label", "Value"], |form| &form.labels);
    let taints = draft.rows(|form| &form.taints, taint);
    let size = "Its allocatable, before DaemonSets. A bare number for memory means GiB.";
    vec![
        card(List::Resources, ["Size of a node", size, "Add a resource"], amounts),
        card(List::Labels, ["Labels", "Those that every node of the pool has.", "Add a label"], labels),
        card(List::Taints, ["Taints", "Leave out those that a node has only while it starts.", "Add a taint"], taints),
    ]
    .into_any()
}
