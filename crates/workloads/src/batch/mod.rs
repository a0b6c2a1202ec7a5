//! A whole file: its workloads rendered, and its other objects as they are, in order.

mod forecasts;
mod pod_security;
mod proofread;
mod references;
mod unread;
mod validity;

use std::{cell::LazyCell, sync::Arc};

use berth_k8s::{Kind, Need, Object, devices::DeviceClaim};
use berth_model::{
    forecast::{Code, Finding, Forecast},
    limits::{MOST_POD_SETS_IN_A_FILE, beyond},
    problem::Problem,
    words,
};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use serde_json::Value;

use self::proofread::Remark;
pub use self::references::Reference;
use crate::{
    json,
    kinds::{self, KindSpec},
    reading::{
        bounds,
        documents::{self, Document},
        lines::Lines,
        snapshot_file, tidy,
    },
    render::{self, LocalFile, Options, Rendered, applied},
};

/// The workloads of a file that get suggestions and start times, which take many forecasts each.
const MOST_ADVISED: usize = 20;

pub enum Item {
    Workload(Box<Rendered>),
    Other(Value),
}

pub struct Batch {
    pub items: Vec<Item>,
    /// One for each object that would make pods, and whose kind Berth does not know.
    pub unread: Vec<Forecast>,
    /// The cluster with the file's new claims, classes, templates and namespaces. Forecasts should read this one.
    pub snapshot: Snapshot,
    /// The namespaces that the file's objects name themselves.
    pub namespaces: Vec<String>,
    /// Workloads that have been sent before it, and which the snapshot does not show yet.
    earlier: Vec<Arc<Rendered>>,
}

impl Batch {
    /// For workloads that come from no file.
    pub fn of(workloads: impl IntoIterator<Item = Rendered>, snapshot: Snapshot) -> Self {
        let items = workloads.into_iter().map(|rendered| Item::Workload(rendered.into())).collect();
        Self { items, unread: Vec::new(), snapshot, namespaces: Vec::new(), earlier: Vec::new() }
    }

    pub fn render(text: &str, options: &Options, snapshot: &Snapshot) -> Result<Self, Problem> {
        Self::render_after(Vec::new(), text, options, snapshot)
    }

    /// Its workloads get the room and the quota that `earlier` ones leave.
    pub fn render_after(
        earlier: Vec<Arc<Rendered>>,
        text: &str,
        options: &Options,
        snapshot: &Snapshot,
    ) -> Result<Self, Problem> {
        let mut documents = if options.files.is_empty() { documents::read(text)? } else { read_local(text, snapshot)? };
        if documents.is_empty() {
            return Err(Problem::at("manifest", "There is no object in it."));
        }
        for Document { value, .. } in &mut documents {
            tidy::forget_server_fields(value);
            tidy::round_whole_numbers(value);
            // Helm leaves a field empty where a value is not set.
            if kinds::of(value, snapshot).is_some() {
                json::drop_nulls(value);
            }
        }
        check_pod_sets(&documents, snapshot)?;
        let named = documents.iter().filter_map(|document| document.value["metadata"]["namespace"].as_str());
        let namespaces = named.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let snapshot = with_new_objects(snapshot, &documents, &options.namespace)?;
        let mut batch = Self { items: Vec::new(), unread: Vec::new(), snapshot, namespaces, earlier };

        let lines = LazyCell::new(|| Lines::of(text));
        let mut reserved = batch.earlier.iter().fold(batch.snapshot.clone(), |cluster, one| one.reserved(cluster));
        let mut added = 0;
        for document in documents {
            let line_of = |path: &str| lines.find(&document, path).map(|line| locate(line, &options.files));
            let item = match &kinds::of(&document.value, &batch.snapshot) {
                Some(kind) => {
                    let mut rendered = workload(kind, &document, options, &reserved, line_of)?;
                    reserved = rendered.reserved(reserved);
                    let is_early = batch.workloads().nth(MOST_ADVISED - 1).is_none();
                    rendered.is_advised = is_early && options.is_advised;
                    rendered.is_timed = is_early && options.is_timed;
                    added = applied::check_added(added + rendered.added).map_err(|cause| document.error(cause))?;
                    Item::Workload(rendered.into())
                }
                None => {
                    batch.unread.extend(unread::forecast(&document, &options.namespace, &batch.snapshot));
                    Item::Other(document.value)
                }
            };
            batch.items.push(item);
        }
        batch.check_choices(options).map(|()| batch)
    }

    pub fn workloads(&self) -> impl Iterator<Item = &Rendered> {
        self.items.iter().filter_map(|item| if let Item::Workload(rendered) = item { Some(&**rendered) } else { None })
    }

    /// Whether the verdict may rest on `ExtendedResourceToleration`, of which the snapshot knows nothing.
    pub fn may_earn_tolerations(&self) -> bool {
        let mut requested =
            self.workloads().flat_map(|rendered| &rendered.pod_sets).flat_map(|set| set.pod.requests().into_keys());
        self.snapshot.tolerates_devices().is_none()
            && requested.any(|resource| self.snapshot.nodes.has_taint(&resource))
    }

    /// Fails if there is nothing to forecast.
    pub fn require_workloads(&self) -> Result<(), Problem> {
        if self.workloads().next().is_some() || !self.unread.is_empty() {
            return Ok(());
        }
        Err(Problem::at("manifest", unread::no_workload(self.items.iter().map(Item::object), &self.snapshot)))
    }

    /// Fails if two objects would be written to one place. `namespace` is for those that name none.
    pub fn require_distinct(&self, namespace: &str) -> Result<(), Problem> {
        let places = self.items.iter().map(Item::object).filter_map(|object| {
            let group = object["apiVersion"].as_str()?.rsplit_once('/').map(|(group, _)| group);
            let text = |field: &str| object["metadata"][field].as_str().filter(|text| !text.is_empty());
            Some((object["kind"].as_str()?, text("name")?, text("namespace").unwrap_or(namespace), group))
        });
        let twice = places.duplicates().next();
        twice.map_or(Ok(()), |(kind, name, ..)| Err(Problem::at("manifest", format!("It holds {kind} {name} twice."))))
    }

    fn check_choices(&self, options: &Options) -> Result<(), Problem> {
        let mut pairs = options.templates.iter().sorted_by_key(|choice| &choice.pod_set).tuple_windows();
        if let Some((one, other)) = pairs.find(|(one, other)| one.pod_set == other.pod_set && one.name != other.name) {
            let message =
                format!("{} and {} are both for the same pods. Give one, or use PODSET=NAME.", one.name, other.name);
            return Err(Problem::at("template", message));
        }
        let open = self.workloads().flat_map(|rendered| &rendered.slots).filter(|slot| slot.is_writable());
        let open: Vec<_> = open.map(|slot| &slot.name).collect();
        match options.templates.iter().filter_map(|choice| choice.pod_set.as_ref()).find(|name| !open.contains(name)) {
            Some(name) => Err(Problem::at(
                "template",
                format!("No pod set {name} can take a template, only {}.", words::list(open, 10)),
            )),
            None => Ok(()),
        }
    }
}

/// Only the workloads are held to the limits of a request. The rest passes through as it is.
fn read_local(text: &str, snapshot: &Snapshot) -> Result<Vec<Document>, Problem> {
    let documents = documents::read_local(text)?;
    for document in documents.iter().filter(|document| kinds::of(&document.value, snapshot).is_some()) {
        bounds::check_value(&document.value).map_err(|cause| document.error(cause))?;
    }
    Ok(documents)
}

/// A line of the whole text, as people look for it.
fn locate(line: u64, files: &[LocalFile]) -> String {
    match files.iter().rfind(|file| file.offset < line).filter(|_| files.len() > 1) {
        Some(LocalFile { name, offset }) => format!("{name} line {}", line - offset),
        None => format!("line {line}"),
    }
}

fn check_pod_sets(documents: &[Document], snapshot: &Snapshot) -> Result<(), Problem> {
    // One workload has a lower limit of its own.
    let several = documents.iter().filter(|_| documents.len() > 1);
    let slots =
        several.filter_map(|document| kinds::of(&document.value, snapshot)?.slots(&document.value, snapshot).ok());
    if slots.flatten().nth(MOST_POD_SETS_IN_A_FILE).is_some() {
        return Err(Problem::at(
            "manifest",
            format!("it has {}", beyond(MOST_POD_SETS_IN_A_FILE, "pod sets in one file")),
        ));
    }
    Ok(())
}

/// What exists is never replaced here, or a file could bring its own policy.
fn with_new_objects(snapshot: &Snapshot, documents: &[Document], namespace: &str) -> Result<Snapshot, Problem> {
    let others = documents
        .iter()
        .filter(|document| kinds::of(&document.value, snapshot).is_none() && document.value["kind"] != "Node");
    let objects = others.cloned().filter_map(|mut document| {
        json::drop_nulls(&mut document.value);
        document.value = channel_template(&document.value).unwrap_or(document.value);
        // What only refines a forecast is the API server's to refuse.
        let is_detail = Kind::of(&document.value).is_some_and(|kind| kind.need() >= Need::OneKind);
        snapshot_file::object(document, namespace).transpose().filter(|read| read.is_ok() || !is_detail)
    });
    let mut objects = objects.collect::<Result<Vec<_>, _>>()?;
    // Only an admin says how a kind is read.
    objects.retain(|object| object.kind() != Kind::WorkloadKind);
    objects.retain(|object| Kind::served().any(|kind| kind == object.kind()) && !snapshot.has(object));
    for object in &mut objects {
        match object {
            Object::PersistentVolumeClaim(claim) => Arc::make_mut(claim).is_new = true,
            Object::ResourceClaim(claim) => Arc::make_mut(claim).is_new = true,
            _ => {}
        }
    }
    Ok(if objects.is_empty() { snapshot.clone() } else { snapshot.with(objects) })
}

fn workload(
    kind: &KindSpec,
    document: &Document,
    options: &Options,
    snapshot: &Snapshot,
    line_of: impl Fn(&str) -> Option<String>,
) -> Result<Rendered, Problem> {
    let place = |path: &str| line_of(path).map_or_else(|| path.to_owned(), |line| format!("{line}: {path}"));
    let mut object = document.value.clone();
    tidy::quote_fractions(&mut object);
    let rendered = render::render_with(kind, object, options, snapshot);
    let mut rendered = rendered.map_err(|fault| {
        // What Berth misses is often there under a misspelt name.
        let slots = kind.slots(&document.value, snapshot).unwrap_or_default();
        let slips = proofread::remarks(kind, &document.value, &slots)
            .into_iter()
            .filter(|remark| remark.code == Code::UnknownField);
        let slips: String =
            slips.take(3).map(|Remark { path, advice, .. }| format!(". At {} {advice}", place(&path))).collect();
        document.error(format!("{}: {}{slips}", place(&fault.path), fault.cause))
    })?;
    let remarks = [proofread::remarks(kind, &document.value, &rendered.slots), validity::remarks(&rendered)].concat();
    for Remark { code, path, advice, pod_set, is_fatal } in remarks {
        let finding =
            Finding { pod_set, ..code.says(format!("In document {}, {} {advice}", document.number, place(&path))) };
        if is_fatal { &mut rendered.rejections } else { &mut rendered.warnings }.push(finding);
    }
    let refusals = [pod_security::refusals(&rendered, snapshot), validity::full_quotas(&rendered, snapshot)].concat();
    rendered.rejections.extend(refusals);
    Ok(rendered)
}

impl Item {
    pub fn object(&self) -> &Value {
        match self {
            Self::Workload(rendered) => &rendered.object,
            Self::Other(object) => object,
        }
    }
}

/// What NVIDIA's controller makes of a ComputeDomain, for its pods to claim.
fn channel_template(domain: &Value) -> Option<Value> {
    let is_domain =
        domain["kind"] == "ComputeDomain" && domain["apiVersion"].as_str()?.starts_with("resource.nvidia.com/");
    let name = domain["spec"]["channel"]["resourceClaimTemplate"]["name"].as_str().filter(|_| is_domain)?;
    let mut metadata = domain["metadata"].as_object()?.clone();
    metadata.insert("name".to_owned(), name.into());
    Some(serde_json::json!({
        "apiVersion": Kind::ResourceClaimTemplate.resource().api_version,
        "kind": "ResourceClaimTemplate",
        "metadata": metadata,
        "spec": { "spec": { "devices": DeviceClaim::of("compute-domain-default-channel.nvidia.com", 1) } },
    }))
}
