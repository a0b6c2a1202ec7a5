//! The one form for a declared pool that is new or edited.

use berth_browser::functions::{Done, Failure};
use berth_model::{manager::Manager, pool::PoolForm};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    placement::{card, name_field},
    shell::{self, Editor, Opening},
};
use crate::{
    controls::{Card, Field, Mistake, TextField, add_button, field, pair_rows, text_rows},
    forms::{Agreement, List, Preview},
    functions::specs::{preview_pool, save_pool},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct PoolEditor {
    pub namespace: String,
    pub manager: Option<Manager>,
}

impl Editor for PoolEditor {
    type Form = PoolForm;
    type Facts = ();

    async fn preview(self, form: PoolForm, _: String) -> Result<Preview, Failure> {
        preview_pool(self.namespace, form, self.manager).await
    }

    async fn submit(self, form: PoolForm, _: Agreement) -> Result<Done, Failure> {
        save_pool(self.namespace, form).await
    }
}

#[island]
pub fn PoolIsland(opening: Opening<PoolEditor>) -> impl IntoView {
    let is_managed = opening.editor.manager.is_some();
    let (shell, form, _) = shell::start(opening);
    shell.stored("pool", field!(form.basis), "Save pool", is_managed, (growth(form), node(form)).into_any())
}

fn growth(form: Field<PoolForm>) -> AnyView {
    let (zones, groups) =
        ("Where a new node may be, with commas", "Its names in the Cluster Autoscaler's status, with commas");
    view! {
        <Card>
            {name_field(field!(form.name), field!(form.basis), "my-pool")}
            <TextField field=field!(form.max_nodes) label="Maximum nodes" numeric=true />
            <TextField field=field!(form.zones) label="Zones" placeholder="Optional" hint=zones />
            <TextField field=field!(form.node_groups) label="Node groups" placeholder="The pool's name" hint=groups />
        </Card>
    }
    .into_any()
}

fn node(form: Field<PoolForm>) -> AnyView {
    let group = |list: List, [title, about, add]: [&'static str; 3], rows: AnyView| {
        let mistake = Mistake::at(list.name(), list.name().to_owned(), form.errors());
        card(title, about, (rows, mistake.view(), add_button(list, add)).into_any())
    };
    let taint = |field| view! { <TextField field label="Taint" placeholder="key=value:NoSchedule" /> }.into_any();
    let amounts = pair_rows(field!(form.resources), List::Resources, "resource", ["Resource", "Amount"]);
    let labels = pair_rows(field!(form.labels), List::Labels, "label", ["Label", "Value"]);
    let taints = text_rows(field!(form.taints), List::Taints, "taint", taint);
    let size = "Its allocatable, before DaemonSets. A bare number for memory means GiB.";
    vec![
        group(List::Resources, ["Size of a node", size, "Add a resource"], amounts),
        group(List::Labels, ["Labels", "Those that every node of the pool has.", "Add a label"], labels),
        group(List::Taints, ["Taints", "Leave out those that a node has only while it starts.", "Add a taint"], taints),
    ]
    .into_any()
}
