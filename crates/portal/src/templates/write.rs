//! Making, changing and deleting templates.

use berth_k8s::ConfigMap;
use berth_model::{
    StringMap,
    consent::Consent,
    plan::{ConsequenceCode, Plan},
    problem::Problem,
    resources,
    template::{Template, TemplateForm, TemplateUser},
    words,
};
use berth_workloads::template;

use super::{Fetched, KIND, TEMPLATES};
use crate::{NamespaceHandle, Precondition, launch::at_name_field, plan::Setting};

impl NamespaceHandle {
    pub async fn save_template(&self, form: &TemplateForm) -> Result<Template, Problem> {
        let template = form.parse()?;
        if form.basis.is_edit() {
            self.replace_template(&template, &|stored| form.basis.may_replace(stored)).await?;
        } else {
            let original = Some(form.copy_of.as_str()).filter(|name| !name.is_empty());
            self.create_template(&template, original).await.map_err(at_name_field)?;
        }
        Ok(template)
    }

    /// It gets the unknown keys of the template `copy_of`.
    pub async fn create_template(&self, new: &Template, copy_of: Option<&str>) -> Result<(), Problem> {
        let namespace = self.name();
        template::check_size(new)?;
        let base = match copy_of {
            Some(original) => self.member().await?.offered(original).await?.data,
            None => StringMap::new(),
        };
        let data = template::written_over(new, namespace, &base);
        self.store_template(&template::stored(namespace, &new.name, data)).await
    }

    pub async fn duplicate_template(&self, name: &str, new_name: &str) -> Result<(), Problem> {
        Template::check_name(new_name).map_err(|advice| Problem::at("name", advice))?;
        let original = readable(&self.member().await?.offered(name).await?)?;
        self.create_template(&original.copied_as(new_name.to_owned()), Some(name)).await
    }

    pub async fn replace_template(&self, new: &Template, may_replace: Precondition<'_>) -> Result<(), Problem> {
        template::check_size(new)?;
        self.edit_template(&new.name, may_replace, |_| Ok(new.clone())).await
    }

    pub async fn set_template_disabled(&self, name: &str, disabled: bool) -> Result<(), Problem> {
        self.edit_template(name, &|_| true, |old| Ok(Template { disabled, ..readable(old)? })).await
    }

    /// Its workloads keep what it gave them.
    pub async fn delete_template(&self, name: &str, consent: &Consent) -> Result<Plan, Problem> {
        let plan = || async {
            let stored = self.fetch(name).await?;
            // Whoever insists unseen has no use for the list, and may lack the rights for it.
            if *consent == Consent::GIVEN {
                return self.cluster.plan_settings([self.template_setting(name, Some(stored), None)?]);
            }
            self.cluster.plan_settings([self.template_deletion(name, stored).await?])
        };
        self.cluster.write(consent, plan).await
    }

    pub(crate) async fn store_template(&self, new: &ConfigMap) -> Result<(), Problem> {
        let plan = || async {
            self.cluster.plan_settings([self.template_setting(&new.metadata.name, None, Some(&new.data))?])
        };
        self.cluster.write(&Consent::GIVEN, plan).await.map(drop)
    }

    /// With the workloads that use it.
    pub(super) async fn template_deletion(&self, name: &str, stored: Fetched) -> Result<Setting, Problem> {
        let member = self.member().await?;
        let users = member.template_users(name, &member.fresh_snapshot().await?).await?;
        let named = |TemplateUser { namespace: at, workload, .. }| {
            if at == self.name() { workload.to_string() } else { format!("{workload} in {at}") }
        };
        let hidden =
            (users.hidden > 0).then(|| format!("{} that you may not see", words::count(users.hidden, "workload")));
        let mut setting = self.template_setting(name, Some(stored), None)?;
        setting.consequences.extend(
            ConsequenceCode::TemplateInUse
                .about(users.visible.into_iter().map(named).chain(hidden).collect(), |users| {
                    format!("It is used by {users}. Workloads keep running, and can still be scaled and deleted.")
                }),
        );
        Ok(setting)
    }

    /// A template with this `data`, or its deletion if there is none.
    pub(super) fn template_setting(
        &self,
        name: &str,
        stored: Option<Fetched>,
        data: Option<&StringMap>,
    ) -> Result<Setting, Problem> {
        let new = data.map(|data| template::stored(self.name(), name, data.clone()));
        let (before, stored) = stored.map(|stored| (stored.config_map.data, stored.object)).unzip();
        let (home, own, written) = (self.name.clone(), name.to_owned(), data.cloned());
        Ok(Setting {
            kind: KIND,
            scope: self.scope().into_owned(),
            address: self.api().address(TEMPLATES, self.scope(), name)?,
            stored,
            wanted: new.as_ref().map(template::manifest),
            field: "/data",
            before,
            after: data.cloned(),
            detail: new.as_ref().map(summary).unwrap_or_default(),
            consequences: Vec::new(),
            is_shown_by: Box::new(move |snapshot| {
                snapshot.get::<ConfigMap>(&home, &own).map(|shown| &shown.data) == written.as_ref()
            }),
        })
    }

    async fn edit_template(
        &self,
        name: &str,
        may_replace: Precondition<'_>,
        edit: impl Fn(&ConfigMap) -> Result<Template, Problem> + Sync,
    ) -> Result<(), Problem> {
        let plan = || async {
            let stored = self.fetch(name).await?;
            let data = template::written_over(&edit(&stored.config_map)?, self.name(), &stored.config_map.data);
            let is_stale = !may_replace(&template::revision(&stored.config_map));
            let edit = self.template_setting(name, Some(stored), Some(&data))?;
            self.cluster.plan_edit(edit, is_stale, format!("{KIND} {name}")).await
        };
        self.cluster.write(&Consent::GIVEN, plan).await.map(drop)
    }
}

fn summary(config_map: &ConfigMap) -> String {
    let (template, _) = template::salvage(config_map);
    resources::describe_all(&template.resources) + if template.disabled { ", disabled" } else { "" }
}

fn readable(config_map: &ConfigMap) -> Result<Template, Problem> {
    template::read(config_map).map_err(|broken| Problem::at(broken.key.clone(), broken))
}
