//! Submariner's operator makes all its pods. Only Lighthouse's take the resource's selector and tolerations.

use berth_k8s::{BadField, Container, ContainerPort, Namespace, PodSpec, Resource};
use berth_model::{
    forecast::{Code, Completed, Finding},
    taints::{Operator, Toleration},
    webhook::Mode,
    words,
    workload::Restart,
};
use berth_placement::{pod_set::Coverage, snapshot::Snapshot};
use serde_json::{Value, json};

use super::{
    Audience, Coded, Completion, Data, Ends, Form, Hooks, KindSpec, Lineage, Role, ScaleLimit, Slot, Stop, Trace,
    apps::{DAEMON_SET, REPLICA_SET},
    labels,
};
use crate::{json, secrets};

const HOME: &str = "submariner-operator";
const ROUTE_AGENT: &str = "route-agent";
const GATEWAY_LABEL: (&str, &str) = ("submariner.io/gateway", "true");
const NATT_PORT: u16 = 4500;
const WITHOUT_DEFAULT: [&str; 3] = ["clusterID", "brokerK8sApiServer", "brokerK8sRemoteNamespace"];

pub static SUBMARINER: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("submariner.io/v1alpha1", "Submariner", "submariners"),
    audience: Audience::Admins,
    slots: |object, _| slots(object),
    lineage: Lineage::Through { children: &[&DAEMON_SET, &REPLICA_SET], trace: Trace::None },
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |_| Some(Restart::Rolling),
    scale_limit: |_| ScaleLimit::None,
    queueing: |_| None,
    stop: Stop::Never,
    data: Data::Owned,
    hooks: &Submariner,
});

struct Submariner;

impl Hooks for Submariner {
    fn complete(&self, object: &mut Value, namespace: &str, _: &Snapshot) -> Completion {
        let named =
            [&object["metadata"]["namespace"], &object["spec"]["namespace"]].into_iter().find_map(Value::as_str);
        let home = named.unwrap_or(if namespace == "default" { HOME } else { namespace }).to_owned();
        let mut filled = Vec::new();
        for (pointer, default) in defaults(&home) {
            let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
            let Some(fields) =
                json::object_at(object, parent).filter(|fields| fields.get(key).is_none_or(Value::is_null))
            else {
                continue;
            };
            fields.insert(key.to_owned(), default);
            filled.push(pointer[1..].replace('/', "."));
        }

        let mut fields = Vec::new();
        let masked = secrets::masked(object);
        let identity = json!({ "name": masked["metadata"]["name"], "namespace": masked["metadata"]["namespace"] });
        list_fields("metadata", &identity, &filled, &mut fields);
        list_fields("spec", &masked["spec"], &filled, &mut fields);
        let missing = WITHOUT_DEFAULT.iter().filter(|key| object["spec"][key].is_null() || object["spec"][key] == "");
        let missing = words::list(missing.map(|key| format!("spec.{key}")), usize::MAX);
        let rejections =
            (!missing.is_empty()).then(|| Code::MissingField.says(format!("There is no default for {missing}.")));
        Completion { fields, rejections: rejections.into_iter().collect(), warnings: Vec::new() }
    }

    fn comment(&self, warnings: &mut Vec<Finding>, namespace: &str, snapshot: &Snapshot) {
        let fate = if snapshot.named(namespace).and_then(Namespace::webhook_mode) == Some(Mode::Enforce) {
            "This namespace has opted in to Berth's webhook, which sends route agents only to Linux nodes."
        } else {
            "Route agents will still be sent to them: spec.nodeSelector does not reach that DaemonSet."
        };
        let is_about_agent = |one: &Finding| one.pod_set.as_deref() == Some(ROUTE_AGENT);
        for warning in warnings.iter_mut().filter(|one| one.code == Code::NodesNotCovered && is_about_agent(one)) {
            warning.message += &format!(" Those nodes can neither use nor provide multi-cluster services. {fate}");
        }
        let (key, value) = GATEWAY_LABEL;
        if snapshot.nodes.with_label(snapshot.nodes.all(), key, value).is_empty() {
            warnings
                .push(Code::NoGateway.says(format!("No node has the label {key}={value}, so no gateway will run.")));
        }
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        &[
            "clusterID",
            "clusterCIDR",
            "serviceCIDR",
            "globalCIDR",
            "brokerK8sApiServer",
            "brokerK8sApiServerToken",
            "brokerK8sRemoteNamespace",
            "ceIPSecPSK",
            "cableDriver",
            "natEnabled",
            "serviceDiscoveryEnabled",
            "nodeSelector",
            "tolerations",
            "connectionHealthCheck",
        ]
    }
}

fn slots(object: &Value) -> Result<Vec<Slot>, BadField> {
    let spec = &object["spec"];
    let on_gateways = || PodSpec { node_selector: labels([GATEWAY_LABEL]), ..PodSpec::default() };
    let natt = spec["ceIPSecNATTPort"].as_u64().and_then(|port| port.try_into().ok()).unwrap_or(NATT_PORT);
    let ports = vec![ContainerPort {
        container_port: natt,
        host_port: natt,
        protocol: "UDP".to_owned(),
        ..ContainerPort::default()
    }];
    let gateway = PodSpec { containers: vec![Container { ports, ..Container::default() }], ..on_gateways() };
    let lighthouse = |name: &str, app: &str, count| Slot {
        name: name.to_owned(),
        role: if spec["serviceDiscoveryEnabled"] == true { Role::Worker } else { Role::Absent },
        count,
        form: Form::Placement,
        selector: labels([("app", app)]),
        ..Slot::default()
    };
    let has_globalnet = spec["globalCIDR"].as_str().is_some_and(|cidr| !cidr.is_empty());
    let slots = [
        Some(daemon(ROUTE_AGENT, "submariner-routeagent", Coverage::AllNodes, PodSpec::default())),
        Some(daemon("gateway", "submariner-gateway", Coverage::SelectedNodes, gateway)),
        Some(daemon("metrics-proxy", "submariner-metrics-proxy", Coverage::SelectedNodes, on_gateways())),
        has_globalnet.then(|| daemon("globalnet", "submariner-globalnet", Coverage::SelectedNodes, on_gateways())),
        Some(lighthouse("lighthouse-agent", "submariner-lighthouse-agent", 1)),
        Some(lighthouse("lighthouse-dns", "submariner-lighthouse-coredns", 2)),
    ];
    Ok(slots.into_iter().flatten().collect())
}

fn defaults(namespace: &str) -> [(&'static str, Value); 14] {
    [
        ("/metadata/name", json!("submariner")),
        ("/metadata/namespace", json!(namespace)),
        ("/spec/namespace", json!(namespace)),
        ("/spec/natEnabled", json!(true)),
        ("/spec/ceIPSecNATTPort", json!(NATT_PORT)),
        ("/spec/cableDriver", json!("libreswan")),
        ("/spec/debug", json!(false)),
        ("/spec/ceIPSecDebug", json!(false)),
        ("/spec/broker", json!("")),
        // Empty asks the operator to discover them.
        ("/spec/clusterCIDR", json!("")),
        ("/spec/serviceCIDR", json!("")),
        ("/spec/connectionHealthCheck/enabled", json!(true)),
        ("/spec/connectionHealthCheck/intervalSeconds", json!(1)),
        ("/spec/connectionHealthCheck/maxPacketLossCount", json!(5)),
    ]
}

fn list_fields(path: &str, value: &Value, filled: &[String], fields: &mut Vec<Completed>) {
    match value.as_object() {
        Some(inner) => {
            inner.iter().for_each(|(key, value)| list_fields(&format!("{path}.{key}"), value, filled, fields))
        }
        None => {
            let text = value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), str::to_owned);
            fields.push(Completed {
                field: path.to_owned(),
                value: text,
                is_default: filled.iter().any(|one| one == path),
            });
        }
    }
}

/// One of the operator's DaemonSets, which all tolerate everything.
fn daemon(name: &str, app: &str, coverage: Coverage, spec: PodSpec) -> Slot {
    let spec =
        PodSpec { tolerations: vec![Toleration { operator: Operator::Exists, ..Toleration::default() }], ..spec };
    Slot {
        name: name.to_owned(),
        per_node: Some(coverage),
        form: Form::Fixed { spec: spec.into(), gets_policy: false },
        selector: labels([("app", app)]),
        ..Slot::default()
    }
}
