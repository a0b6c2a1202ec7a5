//! What the editor opens with, and what saving would do.

use berth_k8s::ConfigMap;
use berth_model::{
    access::Ability,
    form::Basis,
    problem::{FieldErrors, Problem},
    quantity::Quantity,
    resources::{CPU, MEMORY},
    template::{EditPreview, Start, Template, TemplateEditor, TemplateForm, TemplatePreview},
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    diff,
    template::{self, catalog},
    yaml,
};

use super::{Fetched, audience, proposals::proposed};
use crate::{
    Member, NamespaceHandle, compute,
    previews::{Openings, Reach},
};

impl Member {
    pub async fn template_editor(&self, start: &Start) -> Result<TemplateEditor, Problem> {
        let namespace = self.name();
        let (snapshot, choices) = tokio::try_join!(self.snapshot(), self.node_choices())?;
        let form = |template: &Template| TemplateForm::of(template, &choices.taints);
        let mut editor = TemplateEditor {
            is_catalog: catalog::namespace(&snapshot) == Some(namespace),
            ..TemplateEditor::default()
        };
        editor.form = match start {
            Start::Blank => {
                let size = [(CPU, Quantity::units(2)), (MEMORY, Quantity::mebibytes(4096))];
                form(&Template {
                    resources: size.map(|(name, amount)| (name.to_owned(), amount)).into(),
                    ..Template::default()
                })
            }
            Start::Pool(pool) => {
                let (pool, snapshot) = (pool.clone(), snapshot.clone());
                let first = compute(move || proposed(Some(&pool), &snapshot)).await?.into_iter().next();
                form(&first.map(|proposal| proposal.template).unwrap_or_default())
            }
            Start::Copy(name) => {
                let (original, broken) = template::salvage(&self.offered(name).await?);
                editor.broken = broken;
                TemplateForm { copy_of: name.clone(), ..form(&original.copied_as(format!("{name}-copy"))) }
            }
            Start::Edit(name) => {
                let Fetched { config_map, manager, .. } = self.fetch(name).await?;
                let (template, broken) = template::salvage(&config_map);
                (editor.broken, editor.manager) = (broken, manager);
                editor.users = self.template_users(name, &snapshot).await?.sample();
                TemplateForm { basis: Basis::on(template::revision(&config_map)), ..form(&template) }
            }
        };
        Ok(TemplateEditor { choices, ..editor })
    }
}

impl NamespaceHandle {
    pub async fn preview_template(&self, form: &TemplateForm) -> Result<TemplatePreview, Problem> {
        let (mut draft, errors) = form.draft();
        let stored = if form.basis.is_edit() { self.fetch_if_there(&draft.name).await? } else { None };
        if draft.name.is_empty() {
            "(new)".clone_into(&mut draft.name);
        }
        self.preview(draft, errors, stored).await
    }

    /// What saving `template` would do, over the one of its name if there is one.
    pub async fn preview_saving(&self, template: Template) -> Result<TemplatePreview, Problem> {
        let stored = self.fetch_if_there(&template.name).await?;
        self.preview(template, FieldErrors::default(), stored).await
    }

    async fn preview(
        &self,
        draft: Template,
        errors: FieldErrors,
        stored: Option<Fetched>,
    ) -> Result<TemplatePreview, Problem> {
        let (snapshot, namespace) = (self.member().await?.snapshot().await?, self.name.clone());
        let is_catalog = catalog::namespace(&snapshot) == Some(&namespace);
        let visible = if is_catalog { Some(self.wherever(Ability::Forecast).await?) } else { None };
        compute(move || {
            let reach = Reach::of(&draft, &namespace, &snapshot);
            let openings = reach.openings(&snapshot);
            let old = stored.as_ref().map(|stored| stored.config_map.data.clone()).unwrap_or_default();
            let new = template::stored(&namespace, &draft.name, template::written_over(&draft, &namespace, &old));
            Ok(TemplatePreview {
                yaml: yaml::print(&template::manifest(&new))?,
                errors,
                map: reach.map(&snapshot),
                availability: reach.availability,
                matching: openings.nodes.len(),
                pools: openings.pools.len(),
                nodes: snapshot.nodes.all().len(),
                unseen_by_kuberay: template::unseen_by_kuberay(&draft),
                audience: visible.and_then(|visible| audience::change(&new, &snapshot, &visible)),
                edit: stored.map(|stored| compare(stored.config_map, &new, &openings, &snapshot)).transpose()?,
            })
        })
        .await
    }
}

/// `after` is what `new` matches.
fn compare(old: ConfigMap, new: &ConfigMap, after: &Openings, snapshot: &Snapshot) -> Result<EditPreview, Problem> {
    let namespace = &old.metadata.namespace;
    let before =
        template::read(&old).map(|old| Reach::of(&old, namespace, snapshot).openings(snapshot)).unwrap_or_default();
    Ok(EditPreview {
        revision: template::revision(&old),
        diff: diff::of_data(&old.data, &new.data)?,
        gained: after.beyond(&before, &snapshot.nodes),
        lost: before.beyond(after, &snapshot.nodes),
    })
}
