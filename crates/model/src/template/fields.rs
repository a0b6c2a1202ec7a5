//! The table of a template's fields, from which they are stored, edited, checked and shown.
//!
//! Its size, its node selector and its tolerations are not here: KubeRay's format and the editor have their own ways
//! with them.

use super::{Template, value::Value};
use crate::names::{self, Checked};

#[derive(Clone, Copy)]
pub struct Field {
    /// As in the API.
    pub name: &'static str,
    /// In a template's ConfigMap.
    pub key: &'static str,
    pub label: &'static str,
    pub input: Input,
    pub section: Section,
    /// How to say that KubeRay's API server ignores it, if that changes a pod.
    pub unseen_by_kuberay: Option<&'static str>,
    pub value: fn(&Template) -> &dyn Value,
    pub value_mut: fn(&mut Template) -> &mut dyn Value,
    /// For the text of a value that is set.
    pub check: fn(&str) -> Checked,
}

/// How the editor asks for a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Line {
        placeholder: &'static str,
        hint: &'static str,
    },
    Lines,
    /// With what it means to be on.
    Switch(&'static str),
    /// The editor has rows of its own for it.
    Rows,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Identity,
    Size,
    Scheduling,
    Metadata,
    /// It does something only in the catalog.
    Sharing,
    Use,
}

macro_rules! fields {
    ($($field:ident as $name:literal at $key:literal { $($setting:ident: $value:expr),* $(,)? })*) => {
        pub static FIELDS: &[Field] = &[$(Field {
            $($setting: $value,)*
            ..Field::new($name, $key, |template| &template.$field, |template| &mut template.$field)
        }),*];
    };
}

fields! {
    display_name as "displayName" at "berth.display-name" {
        label: "Display name", section: Section::Identity, input: Input::Line { placeholder: "Optional", hint: "" },
    }
    description as "description" at "berth.description" {
        label: "Description", section: Section::Identity, input: Input::Lines,
    }
    node_affinity as "nodeAffinity" at "berth.node-affinity" {
        label: "Node affinity", unseen_by_kuberay: Some("the node affinity"),
        input: Input::Line {
            placeholder: "pool in (a, b), !spot", hint: "As for kubectl --selector. A node must meet every part.",
        },
    }
    limits as "limits" at "berth.limits" {
        label: "Limits", section: Section::Size, input: Input::Rows, unseen_by_kuberay: Some("the separate limits"),
    }
    ranges as "ranges" at "berth.ranges" {
        label: "Ranges", section: Section::Size, input: Input::Rows, unseen_by_kuberay: Some("the ranges"),
    }
    per_gpu as "perGpu" at "berth.per-gpu" {
        label: "For each GPU", section: Section::Size,
        input: Input::Switch("fixed CPU and memory are multiplied by the number of GPUs"),
    }
    whole_node as "wholeNode" at "berth.whole-node" {
        label: "With the most GPUs", section: Section::Size, unseen_by_kuberay: Some("what a whole node gets"),
        input: Input::Line {
            placeholder: r#"{"vpc.amazonaws.com/efa": 32}"#, hint: "What a pod also gets, such as network devices.",
        },
    }
    claim_template as "claimTemplate" at "berth.claim-template" {
        label: "Device claim template", check: names::subdomain, unseen_by_kuberay: Some("the device claim"),
    }
    labels as "labels" at "berth.labels" {
        label: "Labels", section: Section::Metadata, input: Input::Rows, unseen_by_kuberay: Some("the labels"),
    }
    annotations as "annotations" at "berth.annotations" {
        label: "Annotations", section: Section::Metadata, input: Input::Rows,
        unseen_by_kuberay: Some("the annotations"),
    }
    priority_class as "priorityClass" at "berth.priority-class" {
        label: "Priority class", check: names::subdomain, unseen_by_kuberay: Some("the priority class"),
    }
    runtime_class as "runtimeClass" at "berth.runtime-class" {
        label: "Runtime class", check: names::subdomain, unseen_by_kuberay: Some("the runtime class"),
    }
    queue as "queue" at "berth.queue" {
        label: "Kueue queue", check: Template::check_name, unseen_by_kuberay: Some("the queue"),
    }
    topology as "topology" at "berth.topology" {
        label: "Keep pods within one", check: names::label_key, unseen_by_kuberay: Some("the topology"),
        input: Input::Line { placeholder: "example.com/rack", hint: "A level of the queue's topology, by its label." },
    }
    offered_to as "offeredTo" at "berth.offered-to" {
        label: "Offered to", section: Section::Sharing,
        input: Input::Line {
            placeholder: "Every namespace", hint: "Namespaces by their labels, as for kubectl --selector.",
        },
    }
    locked as "locked" at "berth.locked" {
        label: "Locked", section: Section::Sharing,
        input: Input::Switch("wins over a namespace's own template of this name"),
    }
    disabled as "disabled" at "berth.disabled" {
        label: "Disabled", section: Section::Use, input: Input::Switch("nothing new can use it"),
        unseen_by_kuberay: Some("that it is disabled"),
    }
}

impl Field {
    /// One line among the settings for the scheduler, which takes any text.
    const fn new(
        name: &'static str,
        key: &'static str,
        value: fn(&Template) -> &dyn Value,
        value_mut: fn(&mut Template) -> &mut dyn Value,
    ) -> Self {
        let (input, section) = (Input::Line { placeholder: "", hint: "" }, Section::Scheduling);
        Self { name, key, label: name, input, section, unseen_by_kuberay: None, value, value_mut, check: |_| Ok(()) }
    }

    pub fn within(section: Section) -> impl Iterator<Item = &'static Self> + Clone {
        FIELDS.iter().filter(move |field| field.section == section)
    }

    pub fn text(&self, template: &Template) -> String {
        (self.value)(template).text()
    }

    /// Blank text leaves the field as it is.
    pub fn set(&self, template: &mut Template, text: &str) -> Checked {
        if text.trim().is_empty() { Ok(()) } else { (self.value_mut)(template).set(text.trim()) }
    }

    pub fn input_name(&self) -> String {
        format!("fields[{}]", self.name)
    }
}
