//! The Secrets and ConfigMaps that pods name. A snapshot has neither, so only the API server can tell if they exist.

use berth_model::forecast::Code;
use itertools::Itertools;
use serde_json::Value;

use super::{Batch, Item};
use crate::{json::items, render::Rendered};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub is_secret: bool,
    pub namespace: String,
    pub name: String,
    /// Whether no pod starts without it. An image may be public after all.
    is_needed: bool,
}

impl Batch {
    /// Those that nothing else in the file mentions. An operator may be about to make a Secret that another kind names.
    pub fn references(&self) -> Vec<Reference> {
        let others =
            self.items.iter().filter_map(|item| if let Item::Other(object) = item { Some(object) } else { None });
        let others =
            others.filter(|object| !matches!(object["kind"].as_str(), Some("Service" | "PersistentVolumeClaim")));
        let text = others.map(Value::to_string).join("");
        let all = self.workloads().flat_map(Rendered::references).unique();
        all.filter(|reference| !text.contains(&format!("\"{}\"", reference.name))).collect()
    }

    pub fn note_missing(&mut self, missing: &[Reference]) {
        for item in &mut self.items {
            let Item::Workload(rendered) = item else { continue };
            for Reference { is_secret, name, is_needed, .. } in
                rendered.references().iter().filter(|it| missing.contains(it))
            {
                let (code, kind) =
                    if *is_secret { (Code::SecretNotFound, "Secret") } else { (Code::ConfigMapNotFound, "ConfigMap") };
                let (findings, sequel) = if *is_needed {
                    (&mut rendered.delays, "The pods start once it does.")
                } else {
                    (&mut rendered.warnings, "Images are pulled without it.")
                };
                findings.push(code.says(format!("The {kind} {name} does not exist. {sequel}")));
            }
        }
    }
}

impl Rendered {
    fn references(&self) -> Vec<Reference> {
        let specs = self.slots.iter().filter_map(|slot| self.object.pointer(&slot.template)).map(|pod| &pod["spec"]);
        let references = specs.flat_map(|spec| {
            let containers = || items(&spec["containers"]).iter().chain(items(&spec["initContainers"]));
            let variables = containers().flat_map(|it| items(&it["env"])).map(|variable| &variable["valueFrom"]);
            let projected = items(&spec["volumes"]).iter().flat_map(|volume| items(&volume["projected"]["sources"]));
            let sources =
                variables.chain(containers().flat_map(|it| items(&it["envFrom"]))).chain(items(&spec["volumes"]));
            let needed =
                sources.chain(projected).filter_map(Value::as_object).flatten().filter_map(|(field, source)| {
                    let is_secret = match field.as_str() {
                        "secretKeyRef" | "secretRef" | "secret" => true,
                        "configMapKeyRef" | "configMapRef" | "configMap" => false,
                        _ => return None,
                    };
                    let name = source["name"]
                        .as_str()
                        .or(source["secretName"].as_str())
                        .filter(|_| source["optional"] != true)?;
                    Some((is_secret, name, true))
                });
            needed.chain(
                items(&spec["imagePullSecrets"]).iter().filter_map(|it| Some((true, it["name"].as_str()?, false))),
            )
        });
        let namespace = &self.namespace;
        let owned = references.unique().map(|(is_secret, name, is_needed)| Reference {
            is_secret,
            namespace: namespace.clone(),
            name: name.to_owned(),
            is_needed,
        });
        owned.collect()
    }
}
