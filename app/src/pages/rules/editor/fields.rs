use berth_model::{forms::RuleForm, taints::Toleration, views::NodeChoices};
use leptos::prelude::*;

use crate::{
    components::{
        Button, RemoveButton, TextField, chips, datalist, metadata_fields, name_field, placement_fields, switch,
    },
    forms::{Draft, Intent, List},
};

pub fn all(draft: Draft<RuleForm>, NodeChoices { labels, taints, .. }: NodeChoices, checks: Vec<String>) -> AnyView {
    let offers = taints.iter().map(|it| (Toleration::from(&it.taint).to_string(), Some(it.nodes))).collect();
    view! {
        {scope(draft)}
        {placement_fields(draft, labels, taints)}
        {metadata_fields(draft, |form| &form.labels, |form| &form.annotations)}
        {reservations(draft, offers)}
        {kueue(draft, checks)}
    }
    .into_any()
}

fn scope(draft: Draft<RuleForm>) -> AnyView {
    let (form, errors) = (draft.form.get_untracked(), draft.errors);
    let name = name_field(form.basis, form.name, "my-rule", errors);
    view! {
        <section class="card">
            {name}
            <TextField
                name="namespace_selector"
                label="Namespace selector"
                value=form.namespace_selector
                errors
                placeholder="Every namespace"
                hint="As for kubectl --selector, such as team in (a, b)"
            />
            <TextField
                name="pod_sets"
                label="Pod sets"
                value=form.pod_sets
                errors
                placeholder="All"
                hint="By name, with commas: main for a Job, head or a worker group for Ray"
            />
        </section>
    }
    .into_any()
}

fn reservations(draft: Draft<RuleForm>, offers: Vec<(String, Option<usize>)>) -> AnyView {
    let (errors, is_exempt) = (draft.errors, draft.form.read_untracked().exempt_daemon_sets);
    let taint = move |row, value: String| {
        let hint = "A key alone reserves it with any value and effect.";
        view! {
            <div class="fields">
                <TextField name=format!("reserved_taints[{row}]") label="Taint" value errors offers="taints" placeholder="key=value:NoSchedule" hint />
                <RemoveButton list=List::ReservedTaints row what="reserved taint" />
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card">
            <div>
                <h2>"Reserved taints"</h2>
                <small>"Tolerating one in a namespace that this rule does not select is a conflict, by a blanket toleration too."</small>
            </div>
            {draft.rows(|form| &form.reserved_taints, taint)}
            <Button intent=Intent::Add(List::ReservedTaints) text="Reserve a taint" class="add quiet" />
            {switch("exempt_daemon_sets", "Exempt DaemonSets", "in every namespace", is_exempt)}
            {datalist("taints".to_owned(), offers)}
        </section>
    }
    .into_any()
}

fn kueue(draft: Draft<RuleForm>, checks: Vec<String>) -> AnyView {
    let (RuleForm { at_admission, require_room, retry_after_seconds, .. }, errors) =
        (draft.form.get_untracked(), draft.errors);
    view! {
        <section class="card">
            <div>
                <h2>"As a Kueue admission check"</h2>
                <p><small>"AdmissionChecks that use it: "</small>{chips(checks)}</p>
            </div>
            {switch("at_admission", "Only when Kueue starts a job", "nothing is written at submission", at_admission)}
            {switch("require_room", "Require room", "a job waits until its pods fit on nodes", require_room)}
            <TextField name="retry_after_seconds" label="Seconds between tries" value=retry_after_seconds errors placeholder="60" numeric=true />
        </section>
    }
    .into_any()
}
