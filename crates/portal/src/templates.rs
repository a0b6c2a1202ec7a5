//! Compute templates. Reads go to the API server, so that they see every earlier write.

use berth_cluster::Mode;
use berth_model::{
    forms::TemplateForm,
    history::Action,
    problem::Problem,
    resources,
    template::Template,
    views::{TemplateCard, TemplateDetail, TemplatePreview},
};
use berth_placement::{
    api::{self, ConfigMap, Kind, Resource},
    snapshot::Snapshot,
};
use berth_workloads::{
    template::{self, StoredTemplate},
    yaml,
};
use serde_json::{Value, json};

use crate::{Session, compute, history::Target, launch::at_name_field, previews::Reach};

const KIND: &str = "Template";
/// ConfigMaps, under the name that people know these by.
const TEMPLATES: Resource = Resource { kind: KIND, ..Kind::ConfigMap.resource() };

impl Session {
    pub async fn template_cards(&self, namespace: &str) -> Result<Vec<TemplateCard>, Problem> {
        let (snapshot, config_maps) = tokio::try_join!(self.snapshot_of(namespace), self.config_maps(namespace))?;
        compute(move || Ok(config_maps.iter().map(|config_map| card(config_map, &snapshot).0).collect())).await
    }

    pub async fn template_detail(&self, namespace: &str, name: &str) -> Result<TemplateDetail, Problem> {
        let (snapshot, config_map) = tokio::try_join!(self.snapshot_of(namespace), self.config_map(namespace, name))?;
        compute(move || {
            let (card, reach) = card(&config_map, &snapshot);
            let ConfigMap { metadata, data } = &config_map;
            let yaml =
                yaml::print(&json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data }))?;
            Ok(TemplateDetail { card, map: reach.map(&snapshot.nodes), yaml })
        })
        .await
    }

    pub async fn preview_template(&self, namespace: &str, form: &TemplateForm) -> Result<TemplatePreview, Problem> {
        let snapshot = self.snapshot_of(namespace).await?;
        let ((mut draft, errors), namespace) = (form.draft(), namespace.to_owned());
        if draft.name.is_empty() {
            "(new)".clone_into(&mut draft.name);
        }
        compute(move || {
            let reach = Reach::of(&draft, &namespace, &snapshot);
            let (map, matching, nodes) = (reach.map(&snapshot.nodes), reach.matching(), snapshot.nodes.all().len());
            Ok(TemplatePreview { errors, availability: reach.availability, map, matching, nodes })
        })
        .await
    }

    pub async fn create_template(&self, namespace: &str, form: &TemplateForm) -> Result<Template, Problem> {
        let template = form.parse()?;
        self.store_template(namespace, &StoredTemplate::from(&template)).await.map_err(at_name_field)?;
        Ok(template)
    }

    pub async fn delete_template(&self, namespace: &str, name: &str) -> Result<(), Problem> {
        self.config_map(namespace, name).await?;
        let (api, key) = (self.api().clone(), (namespace.to_owned(), name.to_owned()));
        let delete = async move { api.delete(TEMPLATES, &key.0, &key.1).await };
        self.recorded(Action::Delete, Target { namespace, kind: KIND, name }, String::new(), delete).await?;
        self.portal.feed.catch_up(|snapshot| snapshot.get::<ConfigMap>(namespace, name).is_none()).await;
        Ok(())
    }

    pub(crate) async fn store_template(&self, namespace: &str, stored: &StoredTemplate) -> Result<ConfigMap, Problem> {
        let (api, object, name) = (self.api().clone(), stored.config_map(namespace), &stored.name);
        let size = stored.template().map(|template| resources::describe_all(&template.resources)).unwrap_or_default();
        let create = async move { api.create(TEMPLATES, &object, Mode::Write).await };
        let created = self.recorded(Action::Create, Target { namespace, kind: KIND, name }, size, create).await?;
        self.portal.feed.catch_up(|snapshot| snapshot.get::<ConfigMap>(namespace, name).is_some()).await;
        read(created)
    }

    pub(crate) async fn config_maps(&self, namespace: &str) -> Result<Vec<ConfigMap>, Problem> {
        self.api().list(TEMPLATES, namespace, Some(Kind::TEMPLATE_LABEL)).await?.into_iter().map(read).collect()
    }

    /// Any other ConfigMap of this name is none of Berth's business.
    pub(crate) async fn config_map(&self, namespace: &str, name: &str) -> Result<ConfigMap, Problem> {
        let (label, value) = Kind::TEMPLATE_LABEL;
        let object = self.api().get(TEMPLATES, namespace, name).await?;
        if object["metadata"]["labels"][label] == value {
            read(object)
        } else {
            Err(Problem::NotFound(format!("{KIND} {name}")))
        }
    }
}

fn read(object: Value) -> Result<ConfigMap, Problem> {
    Ok(api::read(object)?)
}

fn card(config_map: &ConfigMap, snapshot: &Snapshot) -> (TemplateCard, Reach) {
    let template = template::read(config_map);
    let reach = match &template {
        Ok(template) => Reach::of(template, &config_map.metadata.namespace, snapshot),
        Err(broken) => Reach::blocked(broken.to_string()),
    };
    (TemplateCard { template, availability: reach.availability.clone() }, reach)
}
