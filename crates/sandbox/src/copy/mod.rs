//! A copy of another cluster, made from a snapshot of its objects.
//!
//! The objects are written before any controller runs, to an API server without admission. They were admitted once:
//! a second time would change them, or refuse pods that are older than a limit, a quota or a class.

mod complete;
mod kinds;
mod write;

use std::{collections::BTreeMap, fmt};

use kinds::{KINDS, Kind, NODE_POOL};
use serde::Deserialize;
use serde_json::{Value, json};
use write::Writer;

use crate::{
    Result, Tuning,
    control_plane::ControlPlane,
    dir::Dir,
    stand_ins::{install_crds, install_simulated},
    tuning::Facts,
};

/// The default admission plugins that act on a kind that is copied.
const ADMISSION: &str = "DefaultStorageClass,DefaultTolerationSeconds,LimitRanger,NamespaceLifecycle,PodSecurity,\
                         Priority,ResourceQuota,RuntimeClass,StorageObjectInUseProtection";

/// What of a snapshot the sandbox does not hold.
#[derive(Debug, Default)]
pub struct LeftOut {
    /// How many objects there were of each kind that a sandbox does not copy.
    pub passed_over: BTreeMap<String, usize>,
    pub refused: Vec<Refused>,
}

/// An object that the sandbox does not hold, or not in full.
#[derive(Debug)]
pub struct Refused {
    /// Like `Pod team-a/web`.
    pub object: String,
    pub cause: String,
}

/// Writes the objects into `dir`, which must not hold a cluster yet.
pub async fn load(dir: &Dir, objects: Vec<Value>) -> Result<LeftOut> {
    dir.require_unused()?;
    let mut left_out = LeftOut::default();
    let newer_devices = objects.iter().any(has_newer_devices);
    let (facts, mut by_kind) = sort(objects, &mut left_out);
    let facts = Facts { newer_devices, ..facts };
    add_implied_namespaces(&mut by_kind);

    let mut api_server_flags = vec![format!("--disable-admission-plugins={ADMISSION}")];
    api_server_flags.extend(facts.gates());
    let tuning = Tuning { controller_manager: false, api_server_flags, ..Tuning::default() };
    let mut control_plane = ControlPlane::start(dir, tuning).await?;
    dir.remember_copy(facts)?;
    control_plane.supervise(install_crds(&control_plane.client())).await?;
    if by_kind.contains_key(&NODE_POOL) {
        control_plane.supervise(install_simulated(&control_plane.client(), NODE_POOL.resource())).await?;
    }
    let mut writer = Writer::new(control_plane.client(), left_out);
    for kind in KINDS {
        let objects = by_kind.remove(&kind).unwrap_or_default();
        control_plane.supervise(writer.write_all(kind, objects)).await?;
    }
    control_plane.stop().await;
    Ok(writer.finish())
}

type ByKind = BTreeMap<Kind, Vec<Value>>;

fn sort(objects: Vec<Value>, left_out: &mut LeftOut) -> (Facts, ByKind) {
    let (mut facts, mut by_kind) = (Facts::default(), ByKind::new());
    for object in objects {
        if let Some(kind) = Kind::of(&object) {
            by_kind.entry(kind).or_default().push(object);
        } else if object["apiVersion"] == "berth.dev/v1alpha1" && object["kind"] == "ClusterFacts" {
            match Facts::deserialize(object) {
                Ok(read) => facts = read,
                Err(error) => {
                    left_out.refused.push(Refused { object: "ClusterFacts".into(), cause: error.to_string() })
                }
            }
        } else {
            let kind = object["kind"].as_str().unwrap_or("without a kind");
            *left_out.passed_over.entry(kind.to_owned()).or_default() += 1;
        }
    }
    (facts, by_kind)
}

/// Whether it has a field that Kubernetes 1.34 drops unless a feature gate is on.
fn has_newer_devices(object: &Value) -> bool {
    let is_newer = |device: &Value| {
        ["taints", "consumesCounters", "allowMultipleAllocations"].iter().any(|it| device.get(it).is_some())
    };
    match object["kind"].as_str() {
        Some("DeviceClass") => object["spec"]["extendedResourceName"].is_string(),
        Some("ResourceSlice") => {
            object["spec"]["devices"].as_array().is_some_and(|devices| devices.iter().any(is_newer))
        }
        _ => false,
    }
}

/// A snapshot may hold pods and not their namespaces.
fn add_implied_namespaces(by_kind: &mut ByKind) {
    let used = by_kind.iter().flat_map(|(kind, objects)| objects.iter().filter_map(|object| kind.namespace(object)));
    let mut implied: BTreeMap<_, _> = used.map(|name| (name.to_owned(), json!({"metadata": {"name": name}}))).collect();
    let namespaces = by_kind.entry(kinds::NAMESPACE).or_default();
    for name in namespaces.iter().filter_map(|namespace| namespace["metadata"]["name"].as_str()) {
        implied.remove(name);
    }
    namespaces.extend(implied.into_values());
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.object, self.cause)
    }
}
