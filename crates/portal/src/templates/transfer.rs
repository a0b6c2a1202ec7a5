//! Templates out to YAML, and in from YAML or hardware profiles.

use std::collections::BTreeMap;

use berth_cluster::Mode;
use berth_k8s::{ConfigMap, Kind};
use berth_model::{
    consent::{Consent, Existing},
    plan::{Effect, Plan},
    problem::Problem,
    template::ImportItem,
};
use berth_workloads::{
    diff,
    template::{self, import},
    yaml,
};

use super::{Fetched, KIND, TEMPLATES};
use crate::{Member, NamespaceHandle, compute, plan::Planned, previews::Reach};

impl NamespaceHandle {
    /// One template, or all of the namespace's own.
    pub async fn export_templates(&self, name: Option<&str>) -> Result<String, Problem> {
        let config_maps = match name {
            Some(name) => vec![self.member().await?.offered(name).await?],
            None => self.cluster.config_maps(self.scope()).await?,
        };
        if config_maps.is_empty() {
            // A listing is empty also in a namespace that does not exist.
            self.member().await?.snapshot().await?;
        }
        config_maps.iter().map(|one| Ok(format!("---\n{}", yaml::print(&template::manifest(one))?))).collect()
    }

    pub async fn import_templates(&self, text: &str, consent: &Consent) -> Result<Plan, Problem> {
        self.cluster.write(consent, || self.plan_import(text, consent)).await
    }

    async fn plan_import(&self, text: &str, consent: &Consent) -> Result<Planned, Problem> {
        let namespace = self.name();
        self.member().await?.snapshot().await?;
        let text = text.to_owned();
        let file = compute(move || import::read(&text)).await?;
        let listed = self.api().list(TEMPLATES, self.scope(), Some(Kind::TEMPLATE_LABEL)).await?.into_iter();
        let mut stored: BTreeMap<_, _> =
            listed.filter_map(|object| Some((object["metadata"]["name"].as_str()?.to_owned(), object))).collect();
        let mut settings = Vec::new();
        for incoming in file {
            let name = &incoming.template.name;
            let old = stored.remove(name).map(|object| Fetched::read(name, object)).transpose()?;
            let data =
                incoming.data(namespace, &old.as_ref().map(|old| old.config_map.data.clone()).unwrap_or_default());
            match old {
                Some(_) if consent.existing == Existing::Refuse => {
                    return Err(Problem::AlreadyExists(format!("{KIND} {name}")));
                }
                // Some other ConfigMap may hold the name. A preview takes no right to create one.
                None if !consent.is_dry_run => {
                    let manifest = template::manifest(&template::stored(namespace, name, data.clone()));
                    self.api().create(TEMPLATES, &manifest, Mode::DryRun).await?;
                }
                _ => {}
            }
            settings.push(self.template_setting(name, old, Some(&data))?);
        }
        self.cluster.plan_settings(settings)
    }
}

impl Member {
    pub async fn preview_import(&self, text: &str) -> Result<Vec<ImportItem>, Problem> {
        let (snapshot, namespace, text) = (self.fresh_snapshot().await?, self.name.clone(), text.to_owned());
        compute(move || {
            let items = import::read(&text)?.into_iter().map(|incoming| {
                let name = &incoming.template.name;
                let old = snapshot.get::<ConfigMap>(&namespace, name).map(|old| &old.data);
                let data = incoming.data(&namespace, &old.cloned().unwrap_or_default());
                let (effect, diff) = match old.map(|old| diff::of_data(old, &data)).transpose()? {
                    None => (Effect::Create, None),
                    Some(None) => (Effect::Unchanged, None),
                    Some(diff) => (Effect::Update, diff),
                };
                let (template, _) = template::salvage(&template::stored(&namespace, name, data));
                let availability = Reach::of(&template, &namespace, &snapshot).availability;
                Ok(ImportItem { template, effect, diff, lost: incoming.lost, availability })
            });
            items.collect()
        })
        .await
    }
}
