//! Placement rules. They have no namespace, and neither have their entries in the history.

use std::sync::Arc;

use berth_cluster::Mode;
use berth_model::{
    StringMap,
    access::Ability,
    forms::RuleForm,
    history::Versions,
    names,
    problem::{FieldErrors, Problem},
    rule::Rule,
    views::{RuleEditor, RulePreview, RuleSummary},
};
use berth_placement::{
    api::{self, Kind, Meta, PlacementRule, Resource, kueue::AdmissionCheck},
    snapshot::Snapshot,
};
use berth_workloads::{diff, manager, revision, rule, yaml};
use serde_json::{Value, json};

use crate::{
    ATTEMPTS, Insistence, Precondition, Session, compute,
    history::{Evidence, Target},
    launch::at_name_field,
    overwriting,
};

pub(crate) const RULES: Resource = Kind::PlacementRule.resource();

impl Session {
    pub async fn rules(&self) -> Result<Vec<RuleSummary>, Problem> {
        let (snapshot, stored) = tokio::try_join!(self.snapshot_for_rules(), self.api().list(RULES, "", None))?;
        compute(move || stored.into_iter().map(|object| Ok(summarize(api::read(object)?, &snapshot))).collect()).await
    }

    pub async fn rule(&self, name: &str) -> Result<RuleSummary, Problem> {
        let (snapshot, object) = tokio::try_join!(self.snapshot_for_rules(), self.api().get(RULES, "", name))?;
        compute(move || Ok(summarize(api::read(object)?, &snapshot))).await
    }

    /// For the rule of this name, or for a new one.
    pub async fn rule_editor(&self, name: Option<&str>) -> Result<RuleEditor, Problem> {
        let snapshot = self.snapshot_for_rules().await?;
        let (choices, ()) = tokio::try_join!(self.unguarded_node_choices(), self.check_installed(RULES))?;
        let Some(name) = name else {
            return Ok(RuleEditor {
                form: RuleForm::of("", &Rule::default(), &choices.taints),
                choices,
                ..RuleEditor::default()
            });
        };
        let object = self.api().get(RULES, "", name).await?;
        let (manager, spec) = (manager::of(&object), spec_of(&object)?);
        let form = RuleForm { revision: revision::of(&spec), ..RuleForm::of(name, &spec, &choices.taints) };
        Ok(RuleEditor { form, choices, manager, checks: checks_of(name, &snapshot) })
    }

    pub async fn preview_rule(&self, form: &RuleForm) -> Result<RulePreview, Problem> {
        let (spec, errors) = form.draft();
        self.preview_saving_rule(api::or_default(form.name.trim(), "(new)"), spec, errors).await
    }

    pub async fn preview_saving_rule(
        &self,
        name: &str,
        spec: Rule,
        errors: FieldErrors,
    ) -> Result<RulePreview, Problem> {
        let snapshot = self.snapshot_for_rules().await?;
        let draft = PlacementRule { metadata: Meta { name: name.to_owned(), ..Meta::default() }, spec };
        compute(move || {
            let stored = snapshot.named::<PlacementRule>(&draft.metadata.name).map(|stored| &stored.spec);
            Ok(RulePreview {
                errors,
                namespaces: rule::reach(&draft.spec, &snapshot).map(str::to_owned).collect(),
                clashes: rule::clashes(&draft, &snapshot).into_iter().collect(),
                revision: stored.map(revision::of),
                diff: stored.map(|stored| diff::between(&json!(stored), &json!(draft.spec))).transpose()?.flatten(),
                yaml: yaml::print(&rule::manifest(&draft.metadata.name, &draft.spec))?,
            })
        })
        .await
    }

    pub async fn save_rule(&self, form: &RuleForm) -> Result<(), Problem> {
        let ((spec, errors), name) = (form.draft(), form.name.trim());
        let spec = errors.into_result(spec)?;
        if form.is_edit() {
            self.replace_rule(name, &spec, &|stored| form.may_replace(stored)).await
        } else {
            self.create_rule(name, &spec).await.map_err(at_name_field)
        }
    }

    pub async fn create_rule(&self, name: &str, spec: &Rule) -> Result<(), Problem> {
        names::subdomain(name).map_err(|advice| Problem::at("name", advice))?;
        let (api, object) = (self.api().clone(), rule::manifest(name, spec));
        self.write_rule(name, None, Some(spec), async move { api.create(RULES, &object, Mode::Write).await.map(drop) })
            .await
    }

    pub async fn replace_rule(&self, name: &str, spec: &Rule, may_replace: Precondition<'_>) -> Result<(), Problem> {
        let changed = || Problem::Changed(format!("The rule {name}"));
        for _ in 0..ATTEMPTS {
            let object = self.api().get(RULES, "", name).await?;
            let old = spec_of(&object)?;
            let patch = may_replace(&revision::of(&old))
                .then(|| overwriting(&object["metadata"]["resourceVersion"], "/spec", spec))
                .ok_or_else(changed);
            let (api, key, is_stale) = (self.api().clone(), name.to_owned(), patch.is_err());
            match self
                .write_rule(name, Some(&old), Some(spec), async move { api.patch(RULES, "", &key, patch?).await })
                .await
            {
                // Its status was written in between.
                Err(Problem::Changed(_)) if !is_stale => {}
                outcome => return outcome,
            }
        }
        Err(changed())
    }

    pub async fn delete_rule(&self, name: &str) -> Result<(), Problem> {
        let old = spec_of(&self.api().get(RULES, "", name).await?)?;
        let (api, key) = (self.api().clone(), name.to_owned());
        self.write_rule(name, Some(&old), None, async move { api.delete(RULES, "", &key).await }).await
    }

    pub(crate) async fn roll_back_rule(
        &self,
        name: &str,
        versions: &Versions,
        insistence: Insistence,
    ) -> Result<(), Problem> {
        let current = match self.api().get(RULES, "", name).await {
            Err(Problem::NotFound(_)) => None,
            object => Some(spec_of(&object?)?),
        };
        let [before, after] =
            [&versions.before, &versions.after].map(|kept| kept.as_ref().map(from_version).transpose());
        insistence.check(&current, &after?, format!("The rule {name}"))?;
        match (current, before?) {
            (None, None) => Ok(()),
            (None, Some(spec)) => self.create_rule(name, &spec).await,
            (Some(_), None) => self.delete_rule(name).await,
            (Some(found), Some(spec)) => self.replace_rule(name, &spec, &|stored| stored == revision::of(&found)).await,
        }
    }

    /// What a rule reaches and conflicts with is about every namespace.
    async fn snapshot_for_rules(&self) -> Result<Arc<Snapshot>, Problem> {
        self.require(Ability::ReadRules, "").await?;
        self.require(Ability::ReadEverything, "").await?;
        self.portal.feed.snapshot().await
    }

    async fn write_rule(
        &self,
        name: &str,
        before: Option<&Rule>,
        after: Option<&Rule>,
        attempt: impl Future<Output = Result<(), Problem>> + Send + 'static,
    ) -> Result<(), Problem> {
        let versions = Versions { before: before.map(version), after: after.map(version) };
        let detail = after.map(|spec| format!("for namespaces with {}", spec.namespace_selector)).unwrap_or_default();
        let (action, target) = (versions.action(), Target { namespace: "", kind: RULES.kind, name });
        self.recorded_with(Evidence::of_versions(versions)?, action, target, detail, attempt).await?;
        self.portal
            .feed
            .catch_up(|snapshot| snapshot.named::<PlacementRule>(name).map(|rule| &rule.spec) == after)
            .await;
        Ok(())
    }
}

/// A rule as the history keeps it.
fn version(spec: &Rule) -> StringMap {
    StringMap::from([("spec".to_owned(), json!(spec).to_string())])
}

fn from_version(version: &StringMap) -> Result<Rule, Problem> {
    serde_json::from_str(version.get("spec").map_or("", String::as_str))
        .map_err(|error| crate::internal("The recorded rule cannot be read", error))
}

fn spec_of(object: &Value) -> Result<Rule, Problem> {
    Ok(api::read::<PlacementRule>(object.clone())?.spec)
}

fn summarize(PlacementRule { metadata, spec }: PlacementRule, snapshot: &Snapshot) -> RuleSummary {
    RuleSummary {
        revision: revision::of(&spec),
        namespaces: rule::reach(&spec, snapshot).map(str::to_owned).collect(),
        checks: checks_of(&metadata.name, snapshot),
        faults: spec.faults(),
        name: metadata.name,
        spec,
    }
}

fn checks_of(rule: &str, snapshot: &Snapshot) -> Vec<String> {
    let checks = snapshot.within::<AdmissionCheck>("").filter(|check| check.rule() == Some(rule));
    checks.map(|check| check.metadata.name.clone()).collect()
}
