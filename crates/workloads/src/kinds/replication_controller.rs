//! A ReplicationController, which is a ReplicaSet with a plainer selector.

use berth_k8s::{BadField, LabelSelector, Pod, Resource, api_structs};
use berth_model::{StringMap, workload::Restart};
use k8s_openapi::api::core::v1;
use serde_json::Value;

use super::{Audience, Coded, Data, Ends, Fault, Hooks, KindSpec, Lineage, Stop, apps};
use crate::json;

pub static REPLICATION_CONTROLLER: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("v1", "ReplicationController", "replicationcontrollers"),
    audience: Audience::Users,
    slots: |object, _| Ok(vec![apps::slot(object, &REPLICATION_CONTROLLER, &read(object)?)]),
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |_| Some(Restart::NewPodsOnly),
    scale_limit: apps::unless_owned,
    queueing: |_| None,
    stop: Stop::Replicas,
    data: Data::Owned,
    hooks: &ReplicationController,
});

api_structs! {
    struct Spec {
        replicas: Option<u32>,
        selector: StringMap,
        template: Pod,
    }
}

struct ReplicationController;

impl Hooks for ReplicationController {
    fn unknown_fields(&self, spec: &Value) -> Vec<String> {
        json::unknown_fields::<v1::ReplicationControllerSpec>(spec).0
    }

    fn faults(&self, object: &Value) -> Vec<Fault> {
        read(object).map(|spec| spec.faults(object)).unwrap_or_default()
    }
}

/// Without a selector, the template's labels are the selector.
fn read(object: &Value) -> Result<apps::Spec, BadField> {
    let Spec { replicas, selector, template } = json::read_at(object, "/spec")?;
    let match_labels = if selector.is_empty() { template.metadata.labels.clone() } else { selector };
    let selector = LabelSelector { match_labels, ..LabelSelector::default() };
    Ok(apps::Spec { replicas, selector, template, ..apps::Spec::default() })
}
