use berth_model::{cluster::NodeChoices, problem::FieldErrors, rule::RuleForm, taints::Toleration};
use leptos::prelude::*;

use crate::{
    components::{
        Button, RemoveButton, TextField, chips, datalist, metadata_fields, name_field, placement_fields, rows, switch,
    },
    forms::{Intent, List},
};

pub fn all(
    form: &RuleForm,
    errors: &FieldErrors,
    NodeChoices { labels, taints, .. }: NodeChoices,
    checks: Vec<String>,
) -> AnyView {
    let offers = taints.iter().map(|it| (Toleration::from(&it.taint).to_string(), Some(it.nodes))).collect();
    view! {
        {scope(form, errors)}
        {placement_fields(form, labels, taints, errors)}
        {metadata_fields(form.labels.clone(), form.annotations.clone(), errors)}
        {reservations(form, errors, offers)}
        {kueue(form, errors, checks)}
    }
    .into_any()
}

fn scope(form: &RuleForm, errors: &FieldErrors) -> AnyView {
    let form = form.clone();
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

fn reservations(form: &RuleForm, errors: &FieldErrors, offers: Vec<(String, Option<usize>)>) -> AnyView {
    let taint = move |row, value: String| {
        let hint = "A key alone reserves it with any value and effect.";
        view! {
            <div class="fields">
                <TextField
                    name=format!("reserved_taints[{row}]")
                    label="Taint"
                    value
                    errors
                    offers="taints"
                    placeholder="key=value:NoSchedule"
                    hint
                />
                <RemoveButton list=List::ReservedTaints row what="reserved taint" />
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card">
            <div>
                <h2>"Reserved taints"</h2>
                <small>
                    "Tolerating one in a namespace that this rule does not select is a conflict, by a blanket \
                    toleration too."
                </small>
            </div>
            {rows(form.reserved_taints.clone(), taint)}
            <Button intent=Intent::Add(List::ReservedTaints) text="Reserve a taint" class="add quiet" />
            {switch("exempt_daemon_sets", "Exempt DaemonSets", "in every namespace", form.exempt_daemon_sets)}
            {datalist("taints".to_owned(), offers)}
        </section>
    }
    .into_any()
}

fn kueue(form: &RuleForm, errors: &FieldErrors, checks: Vec<String>) -> AnyView {
    let RuleForm { at_admission, require_room, retry_after_seconds, .. } = form.clone();
    view! {
        <section class="card">
            <div>
                <h2>"As a Kueue admission check"</h2>
                <p><small>"AdmissionChecks that use it: "</small>{chips(checks)}</p>
            </div>
            {switch("at_admission", "Only when Kueue starts a job", "nothing is written at submission", at_admission)}
            {switch("require_room", "Require room", "a job waits until its pods fit on nodes", require_room)}
            <TextField
                name="retry_after_seconds"
                label="Seconds between tries"
                value=retry_after_seconds
                errors
                placeholder="60"
                numeric=true
            />
        </section>
    }
    .into_any()
}
