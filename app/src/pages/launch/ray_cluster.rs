use berth_model::{
    forecast::Verdict,
    forms::{RayCluster, RayClusterForm, WorkerGroupForm},
    views::{LaunchPreview, TemplateCard},
};
use leptos::prelude::*;

use crate::{
    components::{Button, RemoveButton, Tag, TemplatePicker, TextField},
    forms::{Draft, Intent, List},
};

#[component]
pub fn RayClusterFields(
    draft: Draft<RayClusterForm>,
    cards: Memo<Vec<TemplateCard>>,
    preview: Memo<Option<LaunchPreview>>,
) -> impl IntoView {
    let RayClusterForm { name, image, autoscaling, .. } = draft.form.get_untracked();
    let errors = draft.errors;
    let chosen = Signal::derive(move || draft.form.read().head_template.clone());
    let group = move |row, group| view! { <WorkerGroup draft row group cards preview /> }.into_any();
    view! {
        <section class="card" aria-label="Cluster">
            <div class="fields">
                <TextField name="name" label="Name" value=name errors placeholder="my-cluster" />
                <TextField name="image" label="Image" value=image errors />
            </div>
            <label class="check">
                <input type="checkbox" role="switch" name="autoscaling" value="true" checked=autoscaling />
                <span>"Autoscaler " <small>"adds and removes workers as needed"</small></span>
            </label>
        </section>
        <section class="card" aria-label="Head">
            <div class="row">
                <h2>"Head"</h2>
                <span class="end">{move || fit(preview, RayCluster::HEAD)}</span>
            </div>
            <TemplatePicker name="head_template" cards chosen errors />
        </section>
        {draft.rows(|form| &form.workers, group)}
        <Button intent=Intent::Add(List::Workers) text="Add worker group" class="add" />
    }
    .into_any()
}

#[component]
fn WorkerGroup(
    draft: Draft<RayClusterForm>,
    row: usize,
    group: WorkerGroupForm,
    cards: Memo<Vec<TemplateCard>>,
    preview: Memo<Option<LaunchPreview>>,
) -> impl IntoView {
    let errors = draft.errors;
    let input = move |field| List::Workers.input(row, field);
    let current = Memo::new(move |_| draft.form.read().workers.get(row).cloned().unwrap_or_default());
    let chosen = Signal::derive(move || current.read().template.clone());
    view! {
        <section class="card" aria-label=format!("Worker group {}", row + 1)>
            <div class="row">
                <h2>"Worker group"</h2>
                <span class="end">{move || fit(preview, current.read().name.trim())}</span>
                <RemoveButton list=List::Workers row what="worker group" />
            </div>
            <div class="fields">
                <TextField name=input("name") label="Name" value=group.name errors />
                <TextField name=input("replicas") label="Replicas" value=group.replicas errors numeric=true />
            </div>
            <div class="fields when-autoscaling">
                <TextField name=input("min_replicas") label="Scale down to" value=group.min_replicas errors placeholder="0" numeric=true />
                <TextField name=input("max_replicas") label="Scale up to" value=group.max_replicas errors placeholder="the replicas" numeric=true />
            </div>
            <TemplatePicker name=input("template") cards chosen errors open=true />
        </section>
    }
    .into_any()
}

/// How one pod set fares in the forecast.
fn fit(preview: Memo<Option<LaunchPreview>>, pod_set: &str) -> Option<AnyView> {
    let preview = preview.read();
    let set = preview.as_ref()?.forecast.pod_sets.iter().find(|set| set.name == pod_set)?;
    let text = match set.verdict {
        Verdict::Waits => format!("{} of {} fit", set.placed, set.count),
        verdict => verdict.to_string(),
    };
    let tone = set.verdict.into();
    Some(view! { <Tag tone text /> }.into_any())
}
