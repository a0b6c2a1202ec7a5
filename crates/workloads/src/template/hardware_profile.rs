//! Open Data Hub's hardware profiles, of the current group and of the dashboard's older one.

use berth_k8s::{BadField, api_structs};
use berth_model::{
    StringMap,
    quantity::Quantity,
    resources::{self, CPU, MEMORY},
    taints::Toleration,
    template::{Range, Template},
    words,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;

const SPEC_FIELDS: [&str; 8] = [
    "identifiers",
    "scheduling",
    "displayName",
    "description",
    "enabled",
    "tolerations",
    "nodeSelector",
    "nodeSelectors",
];

api_structs! {
    struct Spec {
        identifiers: Vec<Identifier>,
        scheduling: Scheduling,
        // The older group's.
        display_name: String,
        description: String,
        enabled: Option<bool>,
        tolerations: Vec<Toleration>,
        #[serde(alias = "nodeSelectors")]
        node_selector: Vec<Label>,
    }

    struct Scheduling {
        r#type: Option<Strategy>,
        kueue: Kueue,
        node: Node,
    }

    struct Kueue {
        local_queue_name: String,
        priority_class: String,
    }

    struct Node {
        node_selector: StringMap,
        tolerations: Vec<Toleration>,
    }

    struct Label {
        key: String,
        value: String,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Strategy {
    Queue,
    Node,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Identifier {
    identifier: String,
    #[serde(default)]
    display_name: String,
    min_count: Quantity,
    default_count: Quantity,
    max_count: Option<Quantity>,
}

pub(super) fn is_one(object: &Value) -> bool {
    object["kind"] == "HardwareProfile"
}

/// The template, and what the profile says that it does not.
pub(super) fn read(object: &Value) -> Result<(Template, Vec<String>), BadField> {
    let spec: Spec = json::read_at(object, "/spec")?;
    let annotations: StringMap = json::read_at(object, "/metadata/annotations")?;
    let annotation = |key: &str| annotations.get(&format!("opendatahub.io/{key}")).map(|text| text.trim().to_owned());
    let Scheduling { r#type, mut kueue, mut node } = spec.scheduling;
    let mut lost = Vec::new();
    match r#type {
        Some(Strategy::Queue) if std::mem::take(&mut node) != Node::default() => {
            lost.push("scheduling.node is left out, since the type is Queue.".to_owned());
        }
        Some(Strategy::Node) if std::mem::take(&mut kueue) != Kueue::default() => {
            lost.push("scheduling.kueue is left out, since the type is Node.".to_owned());
        }
        _ => {}
    }
    node.node_selector.extend(spec.node_selector.into_iter().map(|Label { key, value }| (key, value)));
    let mut template = Template {
        name: json::text(&object["metadata"]["name"]),
        display_name: annotation("display-name").unwrap_or(spec.display_name),
        description: annotation("description").unwrap_or(spec.description),
        disabled: annotation("disabled").is_some_and(|text| text == "true") || spec.enabled == Some(false),
        node_selector: node.node_selector,
        tolerations: [node.tolerations, spec.tolerations].concat(),
        queue: kueue.local_queue_name,
        ..Template::default()
    };
    read_amounts(&spec.identifiers, &mut template, &mut lost)?;

    // The dashboard writes "None" for no class.
    if !matches!(kueue.priority_class.as_str(), "" | "None") {
        lost.push(format!(
            "The Kueue priorityClass {} is left out: a template's priority class is a pod's.",
            kueue.priority_class
        ));
    }
    if let Some(features) =
        annotation("dashboard-feature-visibility").filter(|text| !matches!(text.as_str(), "" | "[]"))
    {
        lost.push(format!(
            "dashboard-feature-visibility ({features}) is left out: a template serves every kind of workload."
        ));
    }
    let fields = object["spec"].as_object().into_iter().flat_map(|spec| spec.iter());
    let unknown = fields.filter(|(field, _)| !SPEC_FIELDS.contains(&field.as_str()));
    lost.extend(
        unknown.map(|(field, value)| format!("spec.{field} ({value}) is left out: a template has nothing like it.")),
    );
    Ok((template, lost))
}

fn read_amounts(identifiers: &[Identifier], template: &mut Template, lost: &mut Vec<String>) -> Result<(), BadField> {
    for (row, one) in identifiers.iter().enumerate() {
        let (name, range) = (&one.identifier, Range { min: one.min_count, max: one.max_count });
        if identifiers[..row].iter().any(|earlier| earlier.identifier == *name) {
            return Err(json::bad_field(&format!("/spec/identifiers/{row}"), format!("{name} is listed twice")));
        }
        template.resources.extend((!one.default_count.is_zero()).then(|| (name.clone(), one.default_count)));
        let is_fixed =
            range == Range { min: one.default_count, max: Some(one.default_count) } && !one.default_count.is_zero();
        template.ranges.extend((!is_fixed).then(|| (name.clone(), range)));
    }
    let usual = |one: &&Identifier| {
        ["", "cpu", "memory", "gpu", &one.identifier].contains(&one.display_name.to_lowercase().as_str())
    };
    let renamed =
        words::list(identifiers.iter().filter(|one| !usual(one)).map(|one| format!("{:?}", one.display_name)), 10);
    lost.extend(
        (!renamed.is_empty())
            .then(|| format!("The displayName of resources ({renamed}) is left out: they go by their identifiers.")),
    );

    for (name, amount) in [(CPU, Quantity::units(1)), (MEMORY, Quantity::mebibytes(1024))] {
        if identifiers.iter().all(|one| one.identifier != name) {
            template.resources.insert(name.to_owned(), amount);
            template.ranges.insert(name.to_owned(), Range::default());
            let amount = resources::describe_alone(name, amount);
            lost.push(format!("The profile has no {name}, which a template needs. It gets {amount}, with no bounds."));
        }
    }
    Ok(())
}
