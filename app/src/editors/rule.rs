//! The one form for a rule that is new or edited.

use berth_browser::functions::{Done, Failure};
use berth_model::{cluster::NodeChoices, manager::Manager, rule::RuleForm, taints::Toleration};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    placement::{card, is_edit, metadata_fields, name_field, placement_fields},
    shell::{self, Editor, Opening},
};
use crate::{
    controls::{Card, Field, TextField, add_button, datalist, field, switch, text_rows},
    forms::{Agreement, List, Preview},
    functions::specs::{preview_rule, save_rule},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct RuleEditor {
    pub namespace: String,
    pub manager: Option<Manager>,
}

impl Editor for RuleEditor {
    type Form = RuleForm;
    type Facts = ();

    async fn preview(self, form: RuleForm, _: String) -> Result<Preview, Failure> {
        preview_rule(self.namespace, form, self.manager).await
    }

    async fn submit(self, form: RuleForm, _: Agreement) -> Result<Done, Failure> {
        save_rule(self.namespace, form).await
    }
}

/// `checks` are the AdmissionChecks that use the rule.
#[island]
pub fn RuleIsland(opening: Opening<RuleEditor>, choices: NodeChoices, checks: Vec<String>) -> impl IntoView {
    let is_managed = opening.editor.manager.is_some();
    let (shell, form, _) = shell::start(opening);
    let inputs = view! {
        {scope(form)}
        {placement_fields(field!(form.placement, flattened), &choices)}
        {metadata_fields(field!(form.labels), field!(form.annotations))}
        {reservations(form, &choices)}
        {kueue(form, checks)}
    };
    let text = if is_edit(field!(form.basis)) { "Save rule" } else { "Create rule" };
    shell.stored("rule", field!(form.basis), text, is_managed, inputs.into_any())
}

fn scope(form: Field<RuleForm>) -> AnyView {
    view! {
        <Card>
            {name_field(field!(form.name), field!(form.basis), "my-rule")}
            <TextField
                field=field!(form.namespace_selector)
                label="Namespace selector"
                placeholder="Every namespace"
                hint="As for kubectl --selector, such as team in (a, b)"
            />
            <TextField
                field=field!(form.pod_sets)
                label="Pod sets"
                placeholder="All"
                hint="By name, with commas: main for a Job, head or a worker group for Ray"
            />
        </Card>
    }
    .into_any()
}

fn reservations(form: Field<RuleForm>, choices: &NodeChoices) -> AnyView {
    let offers = choices.taints.iter().map(|it| (Toleration::from(&it.taint).to_string(), Some(it.nodes))).collect();
    let taint = |field| {
        let hint = "A key alone reserves it with any value and effect.";
        view! { <TextField field label="Taint" offers="taints" placeholder="key=value:NoSchedule" hint /> }.into_any()
    };
    let content = view! {
        {text_rows(field!(form.reserved_taints), List::ReservedTaints, "reserved taint", taint)}
        {add_button(List::ReservedTaints, "Reserve a taint")}
        {switch(field!(form.exempt_daemon_sets), "Exempt DaemonSets", "in every namespace")}
        {datalist("taints".to_owned(), offers)}
    };
    let about =
        "Tolerating one in a namespace that this rule does not select is a conflict, by a blanket toleration too.";
    card("Reserved taints", about, content.into_any())
}

fn kueue(form: Field<RuleForm>, checks: Vec<String>) -> AnyView {
    let checks = if checks.is_empty() { "none".to_owned() } else { checks.join(", ") };
    view! {
        <Card label="As a Kueue admission check" about=format!("AdmissionChecks that use it: {checks}")>
            {switch(field!(form.at_admission), "Only when Kueue starts a job", "nothing is written at submission")}
            {switch(field!(form.require_room), "Require room", "a job waits until its pods fit on nodes")}
            <TextField field=field!(form.retry_after_seconds) label="Seconds between tries" placeholder="60" numeric=true />
        </Card>
    }
    .into_any()
}
