//! The way to a workload's own pages.

use berth_model::{
    launch::{Ide, Intent},
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use crate::{
    intent,
    json::{items, text},
    kinds::KindSpec,
};

pub const DASHBOARD_PORT: u16 = 8265;

pub struct Entrance {
    pub app: App,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum App {
    Notebook(Ide),
    RayDashboard,
    Workspace,
    Endpoint,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Way {
    /// An address that it has outside the cluster.
    Link(String),
    Service {
        name: String,
        port: u16,
    },
}

impl App {
    pub fn title(self) -> &'static str {
        match self {
            Self::Notebook(ide) => ide.title(),
            Self::RayDashboard => "Ray dashboard",
            Self::Workspace => "workspace",
            Self::Endpoint => "endpoint",
        }
    }

    fn of(stored: &Value) -> Self {
        match stored["kind"].as_str().unwrap_or_default() {
            "RayCluster" | "RayJob" | "RayService" => Self::RayDashboard,
            "DevWorkspace" | "Notebook" => Self::Workspace,
            _ => intent::ide_of(stored).map_or(Self::Endpoint, Self::Notebook),
        }
    }
}

/// `services` are those of its namespace.
pub fn of(kind: &KindSpec, stored: &Value, services: &[Value], snapshot: &Snapshot) -> Result<Entrance, Problem> {
    let (app, status) = (App::of(stored), &stored["status"]);
    if let Some(url) =
        [&status["mainUrl"], &status["url"]].into_iter().filter_map(Value::as_str).find(|url| is_public(url))
    {
        return Ok(Entrance { app, way: Way::Link(url.to_owned()) });
    }
    let missing = || Problem::Inapplicable(format!("{} has no Service to open.", kind.workload_name(stored)));
    let service = own_service(kind, stored, services, snapshot).ok_or_else(missing)?;
    check(service)?;
    let port = port_of(service, app).ok_or_else(missing)?;
    let outside = &service["status"]["loadBalancer"]["ingress"][0];
    // A notebook takes only the password that Berth sends along.
    let host = outside["hostname"].as_str().or(outside["ip"].as_str()).filter(|_| !matches!(app, App::Notebook(_)));
    let way = match host.filter(|host| host.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))) {
        Some(host) => Way::Link(format!("{}://{host}:{port}/", if port == 443 { "https" } else { "http" })),
        None => Way::Service { name: text(&service["metadata"]["name"]), port },
    };
    Ok(Entrance { app, way })
}

/// Refuses a Service that could lead to anything but pods of its own namespace.
pub fn check(service: &Value) -> Result<(), Problem> {
    let (name, spec) = (text(&service["metadata"]["name"]), &service["spec"]);
    let fault = if spec["type"] == "ExternalName" {
        "is an alias for another host"
    } else if spec["selector"].as_object().is_none_or(|selector| selector.is_empty()) {
        "has no selector, and so could lead anywhere"
    } else {
        return Ok(());
    };
    Err(Problem::Rejected(format!("The Service {name} {fault}. Berth does not connect to it.")))
}

fn own_service<'a>(kind: &KindSpec, stored: &Value, services: &'a [Value], snapshot: &Snapshot) -> Option<&'a Value> {
    let (metadata, status) = (&stored["metadata"], &stored["status"]);
    let named = |name: &str| services.iter().find(|service| service["metadata"]["name"] == name);
    if App::of(stored) == App::RayDashboard {
        let clusters = [&status["rayClusterName"], &status["activeServiceStatus"]["rayClusterName"], &metadata["name"]];
        let heads = clusters.into_iter().filter_map(Value::as_str).map(|cluster| format!("{cluster}-head-svc"));
        return status["head"]["serviceName"]
            .as_str()
            .map(str::to_owned)
            .into_iter()
            .chain(heads)
            .find_map(|it| named(&it));
    }
    // Its Service is only for its pods to meet.
    if intent::of(stored) == Some(Intent::Train) {
        return None;
    }
    let namespace = metadata["namespace"].as_str()?;
    let slots = kind.slots(stored, snapshot).ok()?;
    let declared: Vec<_> =
        slots.iter().filter_map(|slot| Some(slot.pod(slot.declared(stored).ok()?, namespace))).collect();
    let live: Vec<_> = slots.iter().filter_map(|slot| slot.pods(stored, namespace, snapshot).pop()).collect();
    let selects = |service: &&Value| {
        let Some(selector) = service["spec"]["selector"].as_object().filter(|it| !it.is_empty()) else { return false };
        declared
            .iter()
            .any(|pod| selector.iter().all(|(key, value)| pod.metadata.labels.get(key).is_some_and(|it| value == it)))
            || live.iter().any(|(_, pod)| selector.iter().all(|(key, value)| pod.labels.get(key) == value.as_str()))
    };
    let namesake = named(metadata["name"].as_str()?);
    // One that is refused is still the answer, so that the refusal is heard.
    let only = namesake.filter(|service| selects(service) || check(service).is_err());
    if intent::of(stored).is_some() {
        return only;
    }
    namesake.filter(selects).or_else(|| services.iter().find(selects)).or(only)
}

fn port_of(service: &Value, app: App) -> Option<u16> {
    let ports = || {
        items(&service["spec"]["ports"]).iter().filter(|port| port["protocol"].as_str().is_none_or(|it| it == "TCP"))
    };
    let wanted = if app == App::RayDashboard { "dashboard" } else { "http" };
    let Some(port) = ports().find(|port| port["name"] == wanted).or(ports().next().filter(|_| wanted == "http")) else {
        return (app == App::RayDashboard).then_some(DASHBOARD_PORT);
    };
    // The name of a headless Service stands for the pods themselves.
    let direct = port["targetPort"].as_u64().filter(|_| service["spec"]["clusterIP"] == "None");
    direct.or(port["port"].as_u64())?.try_into().ok()
}

fn is_public(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    rest.is_some_and(|rest| {
        !rest.contains(".svc.") && !rest.ends_with(".svc") && rest.chars().all(|c| c.is_ascii_graphic())
    })
}
