//! Placement rules.

use std::sync::Arc;

use berth_k8s::{Meta, PlacementRule, Resource, kueue::AdmissionCheck};
use berth_model::{
    form::Basis,
    plan::{Consequence, ConsequenceCode},
    problem::{FieldErrors, Problem},
    rule::{Rule, RuleEditor, RuleForm, RulePreview, RuleSummary, Selected},
    taints::{Operator, Toleration},
};
use berth_placement::{forecast, snapshot::Snapshot};
use berth_workloads::{manager, revision, rule};

use crate::{
    ClusterHandle, RuleReader, Scope, Spec, compute,
    previews::Openings,
    resources::RULES,
    specs::{self, spec_of},
};

impl Spec for Rule {
    const RESOURCE: &Resource = RULES;
    const NOUN: &str = "rule";

    fn detail(&self) -> String {
        format!("for namespaces with {}", self.namespace_selector)
    }

    fn watched<'a>(snapshot: &'a Snapshot, name: &str) -> Option<&'a Self> {
        snapshot.named::<PlacementRule>(name).map(|rule| &rule.spec)
    }

    fn after_deletion(name: &str, snapshot: &Snapshot) -> Option<Consequence> {
        ConsequenceCode::ChecksInactive.about(checks_of(name, snapshot), |checks| {
            format!("These AdmissionChecks go inactive, and a queue that names one admits nothing: {checks}.")
        })
    }
}

impl RuleReader {
    pub async fn rules(&self) -> Result<Vec<RuleSummary>, Problem> {
        let (snapshot, stored) = tokio::try_join!(self.snapshot(), self.api().list(RULES, Scope::Cluster, None))?;
        compute(move || stored.into_iter().map(|object| Ok(summarize(berth_k8s::read(object)?, &snapshot))).collect())
            .await
    }

    pub async fn rule(&self, name: &str) -> Result<RuleSummary, Problem> {
        let (snapshot, object) = tokio::try_join!(self.snapshot(), self.api().get(RULES, Scope::Cluster, name))?;
        compute(move || Ok(summarize(berth_k8s::read(object)?, &snapshot))).await
    }

    /// For the rule of this name, or for a new one.
    pub async fn rule_editor(&self, name: Option<&str>) -> Result<RuleEditor, Problem> {
        let snapshot = self.snapshot().await?;
        let seen = Arc::clone(&snapshot);
        let choices = compute(move || Ok(forecast::node_choices(&seen)));
        let (choices, ()) = tokio::try_join!(choices, self.check_installed(RULES))?;
        let Some(name) = name else {
            return Ok(RuleEditor {
                form: RuleForm::of("", &Rule::default(), &choices.taints),
                choices,
                ..RuleEditor::default()
            });
        };
        let object = self.api().get(RULES, Scope::Cluster, name).await?;
        let (manager, spec) = (manager::of(&object), spec_of(&object)?);
        let form = RuleForm { basis: Basis::on(revision::of(&spec)), ..RuleForm::of(name, &spec, &choices.taints) };
        Ok(RuleEditor { form, choices, manager, checks: checks_of(name, &snapshot) })
    }

    pub async fn preview_rule(&self, form: &RuleForm) -> Result<RulePreview, Problem> {
        let (spec, errors) = form.draft();
        self.preview_saving_rule(berth_k8s::or_default(form.name.trim(), "(new)"), spec, errors).await
    }

    pub async fn preview_saving_rule(
        &self,
        name: &str,
        spec: Rule,
        errors: FieldErrors,
    ) -> Result<RulePreview, Problem> {
        let snapshot = self.snapshot().await?;
        let draft = PlacementRule { metadata: Meta { name: name.to_owned(), ..Meta::default() }, spec };
        compute(move || {
            Ok(RulePreview {
                saving: specs::preview(&draft.metadata.name, &draft.spec, errors, &snapshot)?,
                namespaces: rule::reach(&draft.spec, &snapshot).map(str::to_owned).collect(),
                clashes: rule::clashes(&draft, &snapshot).into_iter().collect(),
                selected: selected(&draft.spec, &snapshot),
            })
        })
        .await
    }
}

impl ClusterHandle {
    pub async fn save_rule(&self, form: &RuleForm) -> Result<(), Problem> {
        let (spec, errors) = form.draft();
        self.save(form.name.trim(), &errors.into_result(spec)?, &form.basis).await
    }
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

fn selected(rule: &Rule, snapshot: &Snapshot) -> Option<Selected> {
    let selector = Some(&rule.updates.node_selector).filter(|selector| !selector.is_empty())?;
    let any_taint = Toleration { operator: Operator::Exists, ..Toleration::default() };
    let Openings { nodes, pools } = Openings::for_placement(selector, &[any_taint], "", snapshot);
    Some(Selected { nodes: nodes.len(), of: snapshot.nodes.all().len(), pools: pools.len() })
}

fn checks_of(rule: &str, snapshot: &Snapshot) -> Vec<String> {
    let checks = snapshot.within::<AdmissionCheck>("").filter(|check| check.rule() == Some(rule));
    checks.map(|check| check.metadata.name.clone()).collect()
}
