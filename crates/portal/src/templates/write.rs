//! Making, changing and deleting templates.

use berth_cluster::Mode;
use berth_model::{StringMap, forms::TemplateForm, history::Versions, problem::Problem, resources, template::Template};
use berth_placement::api::ConfigMap;
use berth_workloads::template;
use serde_json::json;

use super::{Fetched, KIND, TEMPLATES};
use crate::{
    Precondition, Session,
    history::{Evidence, Target},
    launch::at_name_field,
    rewriting::{Field, Rewrite},
};

impl Session {
    pub async fn save_template(&self, namespace: &str, form: &TemplateForm) -> Result<Template, Problem> {
        let template = form.parse()?;
        if form.basis.is_edit() {
            self.replace_template(namespace, &template, &|stored| form.basis.may_replace(stored)).await?;
        } else {
            let original = Some(form.copy_of.as_str()).filter(|name| !name.is_empty());
            self.create_template(namespace, &template, original).await.map_err(at_name_field)?;
        }
        Ok(template)
    }

    /// It gets the unknown keys of the template `copy_of`.
    pub async fn create_template(&self, namespace: &str, new: &Template, copy_of: Option<&str>) -> Result<(), Problem> {
        template::check_size(new)?;
        let base = match copy_of {
            Some(original) => self.offered(namespace, original).await?.data,
            None => StringMap::new(),
        };
        let data = template::written_over(new, namespace, &base);
        self.store_template(namespace, &template::stored(namespace, &new.name, data)).await.map(drop)
    }

    pub async fn duplicate_template(&self, namespace: &str, name: &str, new_name: &str) -> Result<(), Problem> {
        Template::check_name(new_name).map_err(|advice| Problem::at("name", advice))?;
        let original = readable(&self.offered(namespace, name).await?)?;
        self.create_template(namespace, &original.copied_as(new_name.to_owned()), Some(name)).await
    }

    pub async fn replace_template(
        &self,
        namespace: &str,
        new: &Template,
        may_replace: Precondition<'_>,
    ) -> Result<(), Problem> {
        template::check_size(new)?;
        self.rewrite(namespace, &new.name, may_replace, |old| Ok(template::written_over(new, namespace, &old.data)))
            .await
    }

    pub async fn set_template_disabled(&self, namespace: &str, name: &str, disabled: bool) -> Result<(), Problem> {
        let edit = |old: &ConfigMap| {
            Ok(template::written_over(&Template { disabled, ..readable(old)? }, namespace, &old.data))
        };
        self.rewrite(namespace, name, &|_| true, edit).await
    }

    pub async fn delete_unused_template(&self, namespace: &str, name: &str) -> Result<(), Problem> {
        let (snapshot, _) = tokio::try_join!(self.fresh_snapshot_of(namespace), self.fetch(namespace, name))?;
        let users = self.template_users(namespace, name, &snapshot).await?;
        if users.is_empty() {
            return self.delete_template(namespace, name).await;
        }
        let elsewhere = |at: &str| if at == namespace { String::new() } else { format!(" in {at}") };
        Err(Problem::InUse(
            users.iter().map(|user| format!("{}{}", user.workload, elsewhere(&user.namespace))).collect(),
        ))
    }

    /// Its workloads keep what it gave them.
    pub async fn delete_template(&self, namespace: &str, name: &str) -> Result<(), Problem> {
        let before = self.config_map(namespace, name).await?.data;
        let (api, key) = (self.api().clone(), (namespace.to_owned(), name.to_owned()));
        let delete = async move { api.delete(TEMPLATES, &key.0, &key.1).await };
        self.write_template(namespace, name, Versions { before: Some(before), after: None }, delete).await
    }

    pub(crate) async fn store_template(&self, namespace: &str, new: &ConfigMap) -> Result<ConfigMap, Problem> {
        let (api, object) = (self.api().clone(), template::manifest(new));
        let create = async move { api.create(TEMPLATES, &object, Mode::Write).await.map(drop) };
        let versions = Versions { before: None, after: Some(new.data.clone()) };
        self.write_template(namespace, &new.metadata.name, versions, create).await.map(|()| new.clone())
    }

    /// Changes the data and nothing else, so that the ConfigMap keeps its labels, annotations and owners.
    pub(super) async fn rewrite(
        &self,
        namespace: &str,
        name: &str,
        may_replace: Precondition<'_>,
        edit: impl Fn(&ConfigMap) -> Result<StringMap, Problem>,
    ) -> Result<(), Problem> {
        let field = Field { resource: TEMPLATES, namespace, name, path: "/data", subject: format!("{KIND} {name}") };
        let plan = |object| {
            let old = Fetched::read(name, object)?.config_map;
            let (revision, after) = (template::revision(&old), edit(&old)?);
            Ok(Rewrite {
                revision,
                value: json!(after),
                detail: summary(namespace, name, &after),
                before: old.data,
                after,
            })
        };
        let written = self.rewrite_field(field, may_replace, plan).await?;
        self.await_template(namespace, name, Some(&written)).await;
        Ok(())
    }

    async fn write_template(
        &self,
        namespace: &str,
        name: &str,
        versions: Versions,
        attempt: impl Future<Output = Result<(), Problem>> + Send + 'static,
    ) -> Result<(), Problem> {
        let (action, after) = (versions.action(), versions.after.clone());
        let detail = after.as_ref().map(|data| summary(namespace, name, data)).unwrap_or_default();
        let target = Target { namespace, kind: KIND, name };
        self.recorded_with(Evidence::of_versions(versions)?, action, target, detail, attempt).await?;
        self.await_template(namespace, name, after.as_ref()).await;
        Ok(())
    }

    async fn await_template(&self, namespace: &str, name: &str, written: Option<&StringMap>) {
        let shows = |stored: Option<&ConfigMap>| stored.map(|stored| &stored.data) == written;
        self.portal.feed.catch_up(|snapshot| shows(snapshot.get(namespace, name))).await;
    }
}

fn summary(namespace: &str, name: &str, data: &StringMap) -> String {
    let (template, _) = template::salvage(&template::stored(namespace, name, data.clone()));
    resources::describe_all(&template.resources) + if template.disabled { ", disabled" } else { "" }
}

fn readable(config_map: &ConfigMap) -> Result<Template, Problem> {
    template::read(config_map).map_err(|broken| Problem::at(broken.key.clone(), broken))
}
