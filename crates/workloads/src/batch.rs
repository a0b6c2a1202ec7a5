//! A whole file: its workloads rendered, and its other objects as they are, in order.

use std::{convert::Infallible, str::FromStr};

use berth_model::{problem::Problem, words};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use crate::{
    documents::{self, Document},
    kinds::{self, Kind},
    render::{self, Rendered, Treatment},
};

#[derive(Clone, Debug)]
pub struct Options {
    /// For objects that name none.
    pub namespace: String,
    pub templates: Vec<TemplateChoice>,
    pub treatment: Treatment,
}

/// `NAME` for every pod set, or `PODSET=NAME` for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateChoice {
    pub pod_set: Option<String>,
    pub name: String,
}

pub enum Item {
    Workload(Box<Rendered>),
    Other(Value),
}

pub struct Batch {
    pub items: Vec<Item>,
}

impl Batch {
    pub fn render(text: &str, options: &Options, snapshot: &Snapshot) -> Result<Self, Problem> {
        let documents = documents::read(text)?;
        if documents.is_empty() {
            return Err(Problem::at("manifest", "There is no object in it."));
        }
        let mut pod_sets = Vec::new();
        let items = documents.into_iter().map(|document| match kinds::of(&document.value) {
            Some(kind) => {
                let rendered = workload(kind, &document, options, snapshot)?;
                pod_sets.extend(rendered.pod_sets.iter().map(|set| set.name.clone()));
                Ok(Item::Workload(Box::new(rendered)))
            }
            None => Ok(Item::Other(document.value)),
        });
        let items = items.collect::<Result<_, Problem>>()?;
        match options
            .templates
            .iter()
            .filter_map(|choice| choice.pod_set.as_ref())
            .find(|name| !pod_sets.contains(name))
        {
            Some(name) => {
                Err(Problem::at("template", format!("There is no pod set {name}, only {}.", words::list(pod_sets, 10))))
            }
            None => Ok(Self { items }),
        }
    }

    pub fn workloads(&self) -> impl Iterator<Item = &Rendered> {
        self.items.iter().filter_map(|item| if let Item::Workload(rendered) = item { Some(&**rendered) } else { None })
    }

    /// Fails if there is nothing to forecast.
    pub fn require_workloads(&self) -> Result<(), Problem> {
        let known = words::list(kinds::ALL.map(|kind| kind.resource().kind), usize::MAX);
        self.workloads()
            .next()
            .map(drop)
            .ok_or_else(|| Problem::at("manifest", format!("There is no workload in it. Berth places {known}.")))
    }
}

fn workload(
    kind: &'static dyn Kind,
    document: &Document,
    options: &Options,
    snapshot: &Snapshot,
) -> Result<Rendered, Problem> {
    let mut object = document.value.clone();
    let rendered = kind.slots(&object).and_then(|slots| {
        for slot in slots {
            let is_for_it = |choice: &&TemplateChoice| choice.pod_set.as_ref().is_none_or(|name| *name == slot.name);
            // One that names the pod set outranks one for all.
            if let Some(choice) =
                options.templates.iter().filter(is_for_it).max_by_key(|choice| choice.pod_set.is_some())
            {
                render::choose_template(&mut object, &slot, &choice.name);
            }
        }
        render::render(kind, object, &options.namespace, options.treatment, snapshot)
    });
    Ok(rendered.map_err(|fault| document.bad_field(&fault))?)
}

impl Item {
    pub fn object(&self) -> &Value {
        match self {
            Self::Workload(rendered) => &rendered.object,
            Self::Other(object) => object,
        }
    }
}

impl FromStr for TemplateChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (pod_set, name) =
            text.split_once('=').map_or((None, text), |(pod_set, name)| (Some(pod_set.to_owned()), name));
        Ok(Self { pod_set, name: name.to_owned() })
    }
}
