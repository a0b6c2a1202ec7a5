//! Templates out to YAML, and in from YAML or hardware profiles.

use berth_cluster::Mode;
use berth_model::{
    problem::Problem,
    submission::{Effect, Existing, Step},
    views::ImportItem,
};
use berth_placement::api::ConfigMap;
use berth_workloads::{
    diff,
    template::{self, import},
    yaml,
};

use super::{KIND, TEMPLATES};
use crate::{Session, compute, previews::Reach};

/// One template of a file: what importing it does, what is stored then, and the revision that it replaces.
struct Arrival {
    item: ImportItem,
    new: ConfigMap,
    replaces: Option<String>,
}

impl Session {
    /// One template, or all of the namespace's own.
    pub async fn export_templates(&self, namespace: &str, name: Option<&str>) -> Result<String, Problem> {
        let config_maps = match name {
            Some(name) => vec![self.offered(namespace, name).await?],
            None => self.config_maps(namespace).await?,
        };
        if config_maps.is_empty() {
            // A listing is empty also in a namespace that does not exist.
            self.snapshot_of(namespace).await?;
        }
        config_maps.iter().map(|one| Ok(format!("---\n{}", yaml::print(&template::manifest(one))?))).collect()
    }

    pub async fn preview_import(&self, namespace: &str, text: &str) -> Result<Vec<ImportItem>, Problem> {
        Ok(self.arrivals(namespace, text).await?.into_iter().map(|arrival| arrival.item).collect())
    }

    pub async fn import_templates(
        &self,
        namespace: &str,
        text: &str,
        existing: Existing,
    ) -> Result<Vec<ImportItem>, Problem> {
        let arrivals = self.arrivals(namespace, text).await?;
        if arrivals.iter().any(|arrival| !existing.allows(arrival.item.effect)) {
            return Err(Problem::NeedsConsent(arrivals.iter().map(Arrival::step).collect()));
        }
        // Some other ConfigMap may hold a name.
        for arrival in arrivals.iter().filter(|arrival| arrival.replaces.is_none()) {
            self.api().create(TEMPLATES, &template::manifest(&arrival.new), Mode::DryRun).await?;
        }
        let (session, namespace) = (self.clone(), namespace.to_owned());
        self.portal.see_through(async move { session.store_arrivals(&namespace, arrivals).await }).await
    }

    async fn store_arrivals(&self, namespace: &str, arrivals: Vec<Arrival>) -> Result<Vec<ImportItem>, Problem> {
        let mut written = Vec::new();
        for arrival @ Arrival { new, replaces, .. } in
            arrivals.iter().filter(|one| one.item.effect != Effect::Unchanged)
        {
            let outcome = match replaces {
                Some(seen) => {
                    self.rewrite(namespace, &new.metadata.name, &|now| now == seen, |_| Ok(new.data.clone())).await
                }
                None => self.store_template(namespace, new).await.map(drop),
            };
            outcome.map_err(|problem| problem.after(written.clone()))?;
            written.push(arrival.step().to_string());
        }
        Ok(arrivals.into_iter().map(|arrival| arrival.item).collect())
    }

    async fn arrivals(&self, namespace: &str, text: &str) -> Result<Vec<Arrival>, Problem> {
        let (snapshot, namespace, text) =
            (self.fresh_snapshot_of(namespace).await?, namespace.to_owned(), text.to_owned());
        compute(move || {
            let arrivals = import::read(&text)?.into_iter().map(|incoming| {
                let old = snapshot.get::<ConfigMap>(&namespace, &incoming.template.name);
                let data = incoming.data(&namespace, &old.map(|old| old.data.clone()).unwrap_or_default());
                let (effect, diff) = match old.map(|old| diff::of_data(&old.data, &data)).transpose()? {
                    None => (Effect::Create, None),
                    Some(None) => (Effect::Unchanged, None),
                    Some(diff) => (Effect::Update, diff),
                };
                let availability = Reach::of(&incoming.template, &namespace, &snapshot).availability;
                Ok(Arrival {
                    new: template::stored(&namespace, &incoming.template.name, data),
                    replaces: old.map(template::revision),
                    item: ImportItem { template: incoming.template, effect, diff, lost: incoming.lost, availability },
                })
            });
            arrivals.collect()
        })
        .await
    }
}

impl Arrival {
    fn step(&self) -> Step {
        Step {
            kind: KIND.to_owned(),
            name: self.new.metadata.name.clone(),
            namespace: self.new.metadata.namespace.clone(),
            effect: self.item.effect,
            diff: self.item.diff.clone().unwrap_or_default(),
            immutable: Vec::new(),
        }
    }
}
