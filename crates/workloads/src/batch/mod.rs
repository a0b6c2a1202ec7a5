//! A whole file: its workloads rendered, and its other objects as they are, in order.

mod proofread;

use std::cell::LazyCell;

use berth_model::{
    forecast::{Code, Finding, Forecast},
    limits::{MOST_POD_SETS_IN_A_FILE, beyond},
    problem::Problem,
    words,
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::Value;

use self::proofread::Remark;
use crate::{
    kinds::{self, KindSpec},
    reading::{
        documents::{self, Document},
        lines::Lines,
        snapshot_file, tidy,
    },
    render::{self, Options, Rendered, applied},
};

/// The workloads of a file that get suggestions, which take many forecasts each.
const MOST_ADVISED: usize = 20;

pub enum Item {
    Workload(Box<Rendered>),
    Other(Value),
}

pub struct Batch {
    pub items: Vec<Item>,
    /// About the file, and no one workload in it.
    pub warnings: Vec<Finding>,
    /// The cluster with the file's new claims, classes, templates and namespaces. Forecasts should read this one.
    pub snapshot: Snapshot,
    /// The namespaces that the file's objects name themselves.
    pub namespaces: Vec<String>,
}

impl Batch {
    pub fn render(text: &str, options: &Options, snapshot: &Snapshot) -> Result<Self, Problem> {
        let mut documents = documents::read(text)?;
        if documents.is_empty() {
            return Err(Problem::at("manifest", "There is no object in it."));
        }
        check_pod_sets(&documents)?;
        documents.iter_mut().for_each(|document| tidy::forget_server_fields(&mut document.value));
        let named = documents.iter().filter_map(|document| document.value["metadata"]["namespace"].as_str());
        let namespaces = named.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let snapshot = with_new_objects(snapshot, &documents, &options.namespace)?;
        let mut batch = Self { items: Vec::new(), warnings: Vec::new(), snapshot, namespaces };

        let lines = LazyCell::new(|| Lines::of(text));
        let mut added = 0;
        for document in documents {
            let line_of = |path: &str| lines.find(&document, path);
            let item = match kinds::of(&document.value) {
                Some(kind) => {
                    let mut rendered = workload(kind, &document, options, &batch.snapshot, line_of)?;
                    rendered.is_advised = batch.workloads().nth(MOST_ADVISED - 1).is_none();
                    added = applied::check_added(added + rendered.added).map_err(|cause| document.error(cause))?;
                    Item::Workload(rendered.into())
                }
                None => {
                    batch.warnings.extend(holds_containers(&document.value).then(|| {
                        Code::NotPlaced.says(
                            document
                                .error("it holds containers, but Berth does not know its kind and has not placed them")
                                .to_string(),
                        )
                    }));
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

    /// One for each workload. The first also carries the warnings about the file.
    pub fn forecasts(&self, detail: Detail) -> Vec<Forecast> {
        let mut forecasts: Vec<_> =
            self.workloads().map(|rendered| rendered.forecast(&self.snapshot, detail)).collect();
        forecasts.first_mut().into_iter().for_each(|first| first.warnings.extend_from_slice(&self.warnings));
        forecasts
    }

    /// Fails if there is nothing to forecast.
    pub fn require_workloads(&self) -> Result<(), Problem> {
        if self.workloads().next().is_some() {
            return Ok(());
        }
        let known = words::list(kinds::ALL.iter().map(|kind| &kind.resource.kind), usize::MAX);
        let unplaced: String = self.warnings.iter().map(|warning| format!(" In {}.", warning.message)).collect();
        Err(Problem::at("manifest", format!("There is no workload in it. Berth places {known}.{unplaced}")))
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

fn check_pod_sets(documents: &[Document]) -> Result<(), Problem> {
    // One workload has a lower limit of its own.
    let several = documents.iter().filter(|_| documents.len() > 1);
    let slots = several.filter_map(|document| kinds::of(&document.value)?.slots(&document.value).ok());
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
    let others =
        documents.iter().filter(|document| kinds::of(&document.value).is_none() && document.value["kind"] != "Node");
    let objects = others.filter_map(|document| snapshot_file::object(document.clone(), namespace).transpose());
    let mut objects = objects.collect::<Result<Vec<_>, _>>()?;
    objects.retain(|object| berth_k8s::Kind::served().any(|kind| kind == object.kind()) && !snapshot.has(object));
    Ok(if objects.is_empty() { snapshot.clone() } else { snapshot.with(objects) })
}

fn workload(
    kind: &'static KindSpec,
    document: &Document,
    options: &Options,
    snapshot: &Snapshot,
    line_of: impl Fn(&str) -> Option<u64>,
) -> Result<Rendered, Problem> {
    let place = |path: &str| line_of(path).map_or_else(|| path.to_owned(), |line| format!("line {line}: {path}"));
    let mut object = document.value.clone();
    tidy::quote_fractions(&mut object);
    let rendered = render::render_with(kind, object, options, snapshot);
    let mut rendered = rendered.map_err(|fault| {
        // What Berth misses is often there under a misspelt name.
        let slots = kind.slots(&document.value).unwrap_or_default();
        let slips = proofread::remarks(kind, &document.value, &slots)
            .into_iter()
            .filter(|remark| remark.code == Code::UnknownField);
        let slips: String =
            slips.take(3).map(|Remark { path, advice, .. }| format!(". At {} {advice}", place(&path))).collect();
        document.error(format!("{}: {}{slips}", place(&fault.path), fault.cause))
    })?;
    for Remark { code, path, advice } in proofread::remarks(kind, &document.value, &rendered.slots) {
        let finding = code.says(format!("In document {}, {} {advice}", document.number, place(&path)));
        if code == Code::InvalidPod { &mut rendered.rejections } else { &mut rendered.warnings }.push(finding);
    }
    Ok(rendered)
}

fn holds_containers(value: &Value) -> bool {
    match value {
        Value::Object(fields) => value["containers"][0].is_object() || fields.values().any(holds_containers),
        Value::Array(items) => items.iter().any(holds_containers),
        _ => false,
    }
}

impl Item {
    pub fn object(&self) -> &Value {
        match self {
            Self::Workload(rendered) => &rendered.object,
            Self::Other(object) => object,
        }
    }
}
