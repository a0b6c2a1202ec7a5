//! Node pools that can grow, and declaring them.

use berth_k8s::{DeclaredPool, Kind, Resource};
use berth_model::{
    form::{Basis, SpecPreview},
    plan::{Consequence, ConsequenceCode},
    pool::{Declaration, PoolCard, PoolEditor, PoolForm, PoolOverview, PoolSource, PoolSummary, UnreadablePool},
    problem::{FieldErrors, Problem},
    quantity::Quantity,
    resources, words,
};
use berth_placement::{pools, snapshot::Snapshot};
use berth_workloads::{manager, revision};

use crate::{
    ClusterHandle, PoolReader, Scope, Spec, compute,
    specs::{self, spec_of},
};

impl Spec for Declaration {
    const RESOURCE: &Resource = Kind::DeclaredPool.resource();
    const NOUN: &str = "pool";

    fn detail(&self) -> String {
        format!("with up to {}", words::count(self.max_nodes, "node"))
    }

    fn watched<'a>(snapshot: &'a Snapshot, name: &str) -> Option<&'a Self> {
        snapshot.named::<DeclaredPool>(name).map(|pool| &pool.spec)
    }

    fn after_deletion(_: &str, _: &Snapshot) -> Option<Consequence> {
        Some(ConsequenceCode::NodesKept.says("Its nodes stay, and forecasts no longer count on new ones."))
    }
}

impl PoolReader {
    pub async fn pools(&self) -> Result<(Vec<PoolSummary>, Vec<UnreadablePool>), Problem> {
        let snapshot = self.snapshot().await?;
        compute(move || Ok((pools::summaries(&snapshot), pools::unreadable(&snapshot)))).await
    }

    pub async fn pool_overview(&self) -> Result<PoolOverview, Problem> {
        let snapshot = self.snapshot().await?;
        let is_installed = self.check_installed(Declaration::RESOURCE).await.is_ok();
        compute(move || {
            let known = pools::summaries(&snapshot);
            let unreadable = pools::unreadable(&snapshot);
            let mut undeclared = pools::without_grower(&snapshot);
            undeclared.retain(|pool| unreadable.iter().all(|broken| broken.name.as_ref() != Some(&pool.name)));
            let is_pool = |name: &String| known.iter().any(|it| it.name == *name && it.source == PoolSource::Declared);
            let declared = snapshot.within::<DeclaredPool>("").map(|pool| pool.metadata.name.clone());
            let sizings = declared.filter(|name| !is_pool(name)).collect();
            Ok(PoolOverview {
                pools: known.into_iter().map(card).collect(),
                sizings,
                unreadable,
                undeclared,
                is_installed,
            })
        })
        .await
    }

    /// For the declared pool of this name, or for a new one.
    pub async fn pool_editor(&self, name: Option<&str>) -> Result<PoolEditor, Problem> {
        self.check_installed(Declaration::RESOURCE).await?;
        let Some(name) = name else { return Ok(PoolEditor { form: PoolForm::blank(), manager: None }) };
        let object = self.api().get(Declaration::RESOURCE, Scope::Cluster, name).await?;
        let spec = spec_of(&object)?;
        let form = PoolForm { basis: Basis::on(revision::of(&spec)), ..PoolForm::of(name, &spec) };
        Ok(PoolEditor { form, manager: manager::of(&object) })
    }

    pub async fn preview_pool(&self, form: &PoolForm) -> Result<SpecPreview, Problem> {
        let (spec, errors) = form.draft();
        self.preview_saving_pool(berth_k8s::or_default(form.name.trim(), "(new)"), &spec, errors).await
    }

    pub async fn preview_saving_pool(
        &self,
        name: &str,
        spec: &Declaration,
        errors: FieldErrors,
    ) -> Result<SpecPreview, Problem> {
        specs::preview(name, spec, errors, &*self.snapshot().await?)
    }

    /// For a new pool of nodes like this one. Only its autoscaler knows its maximum, so that is left blank.
    pub async fn pool_editor_like(&self, node: &str) -> Result<PoolEditor, Problem> {
        let (blank, snapshot) = (self.pool_editor(None).await?, self.snapshot().await?);
        let (name, spec) =
            pools::declaration_like(node, &snapshot).ok_or_else(|| Problem::NotFound(format!("Node {node}")))?;
        Ok(PoolEditor { form: PoolForm { max_nodes: String::new(), ..PoolForm::of(&name, &spec) }, ..blank })
    }
}

impl ClusterHandle {
    /// The declaration and its revision.
    pub async fn declared_pool(&self, name: &str) -> Result<(Declaration, String), Problem> {
        let spec = spec_of(&self.api().get(Declaration::RESOURCE, Scope::Cluster, name).await?)?;
        let revision = revision::of(&spec);
        Ok((spec, revision))
    }

    pub async fn save_pool(&self, form: &PoolForm) -> Result<(), Problem> {
        let (spec, errors) = form.draft();
        self.save(form.name.trim(), &errors.into_result(spec)?, &form.basis).await
    }
}

pub(crate) fn card(
    PoolSummary { name, source, nodes, labels, choices, taints, accelerators, sizes, limits, used, halted }: PoolSummary,
) -> PoolCard {
    let limit = |(resource, most): (&String, &Quantity)| {
        let used = used.get(resource).copied().unwrap_or_default();
        match resource.as_str() {
            pools::NODES => format!("{} of {}", used.to_units(), words::count(most.to_units(), "node")),
            _ => format!("{} of {}", resources::describe(resource, used), resources::describe_alone(resource, *most)),
        }
    };
    PoolCard {
        name,
        source,
        nodes,
        halted,
        accelerators,
        limits: limits.iter().map(limit).collect(),
        sizes: sizes.iter().map(resources::describe_all).collect(),
        labels: labels.iter().map(|(key, value)| format!("{key}={value}")).collect(),
        choices: choices.iter().map(ToString::to_string).collect(),
        taints: taints.iter().map(ToString::to_string).collect(),
    }
}
