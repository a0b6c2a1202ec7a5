//! A dry run stores nothing, so an object that rests on an earlier one of its file fails its own. This tells such a
//! failure from a mistake.

use berth_model::{plan::Step, problem::Problem};
use serde_json::Value;

/// The objects that a file is about to create or change.
#[derive(Default)]
pub(super) struct Prerequisites(Vec<Prerequisite>);

pub(super) struct Prerequisite {
    pub kind: String,
    pub name: String,
    /// For a CustomResourceDefinition, its kind.
    defines: Option<String>,
}

impl Prerequisites {
    pub fn add(&mut self, object: &Value, Step { kind, name, .. }: &Step) {
        let defines = object["spec"]["names"]["kind"].as_str().filter(|_| kind == "CustomResourceDefinition");
        self.0.push(Prerequisite { kind: kind.clone(), name: name.clone(), defines: defines.map(str::to_owned) });
    }

    pub fn has(&self, kind: &str, name: &str) -> bool {
        self.0.iter().any(|one| one.kind == kind && one.name == name)
    }

    /// The one for want of which the dry run of `object` may have failed.
    pub fn explain(&self, refusal: &Problem, object: &Value) -> Option<&Prerequisite> {
        self.0.iter().find(|one| one.explains(refusal, object))
    }
}

impl Prerequisite {
    fn explains(&self, refusal: &Problem, object: &Value) -> bool {
        let is_definition = self.defines.as_ref().is_some_and(|kind| object["kind"] == *kind);
        match refusal {
            Problem::NotInstalled(_) => is_definition,
            // Its namespace, or the role that a binding names.
            Problem::NotFound(_) => self.is_namespace_of(object) || object["roleRef"]["name"] == self.name,
            Problem::Rejected(message) => is_definition || denial(message).is_some_and(|it| self.lifts(it, object)),
            _ => false,
        }
    }

    /// Whether writing this may end a denial: the denial names it, or comes from the rule that it is a part of.
    fn lifts(&self, denial: &str, object: &Value) -> bool {
        let says = |words: &[&str]| words.iter().any(|word| denial.contains(word));
        let mut words = denial.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
        words.any(|word| word.trim_end_matches('.') == self.name)
            || match self.kind.as_str() {
                "Namespace" => self.is_namespace_of(object),
                "LimitRange" => says(&["failed quota", "per Container", "per Pod", "per PersistentVolumeClaim"]),
                _ => says(&["no params found"]),
            }
    }

    /// An object that names no namespace goes to the one that the file is submitted to, which may be this one.
    fn is_namespace_of(&self, object: &Value) -> bool {
        self.kind == "Namespace" && object["metadata"]["namespace"].as_str().is_none_or(|own| own == self.name)
    }
}

/// Whether a refusal can come of a cache in the API server that has yet to see a write.
pub(super) fn may_pass(refusal: &Problem) -> bool {
    match refusal {
        Problem::NotInstalled(_) | Problem::NotFound(_) => true,
        Problem::Rejected(message) => denial(message).is_some() || message.contains("field not declared in schema"),
        _ => false,
    }
}

/// The reason that admission gave. `None` for an object that is invalid whatever else the cluster holds.
fn denial(message: &str) -> Option<&str> {
    ["is forbidden: ", "denied the request"].iter().find_map(|words| Some(message.split_once(words)?.1))
}
