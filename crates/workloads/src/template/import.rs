//! Templates from a file of ConfigMaps and hardware profiles.

use berth_k8s::{ConfigMap, Kind};
use berth_model::{StringMap, problem::Problem, template::Template};
use itertools::Itertools;

use super::{hardware_profile, identified, keys, written_over};
use crate::reading::documents::{self, Document, DocumentError};

const MOST_TEMPLATES: usize = 500;

pub struct Incoming {
    pub template: Template,
    /// What the file says that the template does not.
    pub lost: Vec<String>,
    /// A ConfigMap's own, with the keys that Berth does not know.
    data: Option<StringMap>,
}

/// The namespaces that the file names do not matter: its templates go where they are imported.
pub fn read(text: &str) -> Result<Vec<Incoming>, Problem> {
    let documents = documents::read(text)?;
    if !(1..=MOST_TEMPLATES).contains(&documents.len()) {
        return Err(Problem::at("manifest", format!("Give 1 to {MOST_TEMPLATES} templates or hardware profiles.")));
    }
    if let Some(twin) = documents.iter().duplicates_by(|document| document.value["metadata"]["name"].as_str()).next() {
        return Err(twin.error("an earlier one has the same name").into());
    }
    Ok(documents.iter().map(one).collect::<Result<_, _>>()?)
}

fn one(document: &Document) -> Result<Incoming, DocumentError> {
    let (object, (label, marker)) = (&document.value, Kind::TEMPLATE_LABEL);
    let incoming = if hardware_profile::is_one(object) {
        let (template, lost) = hardware_profile::read(object).map_err(|fault| document.error(fault))?;
        if let Some(fault) = template.faults().first() {
            return Err(document.error(format!("{}: {fault}", fault.field)));
        }
        Incoming { template, lost, data: None }
    } else if Kind::ConfigMap.resource().describes(object) && object["metadata"]["labels"][label] == marker {
        let config_map: ConfigMap = berth_k8s::read(object.clone()).map_err(|fault| document.error(fault))?;
        let template = super::read(&config_map)
            .map_err(|broken| document.error(format!("data.{}: {}", broken.key, broken.cause)))?;
        Incoming { template, lost: Vec::new(), data: Some(config_map.data) }
    } else {
        return Err(document
            .error(format!("this is neither a HardwareProfile nor a ConfigMap with the label {label}={marker}")));
    };
    Template::check_name(&incoming.template.name)
        .map_err(|advice| document.error(format!("metadata.name: {advice}")))?;
    Ok(incoming)
}

impl Incoming {
    /// The data to store in `namespace`. Of what is `stored` there it keeps what the file is silent about.
    pub fn data(&self, namespace: &str, stored: &StringMap) -> StringMap {
        let (mut data, unsaid) = match &self.data {
            Some(data) => (identified(data.clone(), &self.template.name, namespace), Vec::new()),
            None => (written_over(&self.template, namespace, stored), keys::beyond_profiles().collect()),
        };
        for (key, value) in keys::audience().chain(unsaid).filter_map(|key| stored.get_key_value(key)) {
            data.entry(key.clone()).or_insert_with(|| value.clone());
        }
        data
    }
}
