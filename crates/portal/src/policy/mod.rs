//! A namespace's policy. Reads go to the API server, so that they see every earlier write.

mod preview;

use berth_k8s::Namespace;
use berth_model::{
    StringMap,
    consent::Consent,
    history::{Restorable, Versions},
    policy::{AnnotationFault, PolicyDetail, PolicyForm},
    pool::PoolGrant,
    problem::{FieldErrors, Problem},
};
use berth_placement::pools;
use berth_workloads::policy::{self, Policy, StoredPolicy};
use serde_json::json;

use crate::{
    Member, NamespaceHandle, Precondition, Scope, compute, plan::Setting, resources::NAMESPACES, rollback::Undoing,
};

const KIND: &str = Restorable::Policy.kind();

impl NamespaceHandle {
    /// The policy and its revision.
    pub async fn policy(&self) -> Result<(Policy, String), Problem> {
        let object: Namespace = berth_k8s::read(self.api().get(NAMESPACES, Scope::Cluster, self.name()).await?)?;
        let policy = Policy::of(&object).map_err(|fault| Problem::at("policy", fault))?;
        Ok((policy, policy::revision(&object.metadata.annotations)))
    }

    pub async fn save_policy(&self, form: &PolicyForm) -> Result<(), Problem> {
        let (policy, errors) = draft(form);
        self.set_policy(&errors.into_result(policy)?, &|stored| form.basis.may_replace(stored)).await.map(drop)
    }

    /// Replaces the policy if `may_replace` agrees to the stored revision, and gives the new revision.
    pub async fn set_policy(&self, policy: &Policy, may_replace: Precondition<'_>) -> Result<String, Problem> {
        policy.check_size()?;
        let plan = || async {
            let (edit, stored) = self.policy_setting(policy).await?;
            self.cluster.plan_edit(edit, !may_replace(&stored), subject(self.name())).await
        };
        let written = self.cluster.write_and_read(&Consent::GIVEN, plan).await?.1.pop().unwrap_or_default();
        Ok(policy::revision(&berth_k8s::read::<Namespace>(written)?.metadata.annotations))
    }

    /// A malformed annotation comes back as its repair, since it would block every submission.
    pub(crate) async fn undo_policy(&self, versions: &Versions) -> Result<Undoing, Problem> {
        let [before, after] = [&versions.before, &versions.after].map(|kept| kept.clone().unwrap_or_default());
        let StoredPolicy { policy, faults } = StoredPolicy::read(&before);
        // Taken for empty, it would lift a restriction.
        if let Some(AnnotationFault { annotation, cause, .. }) = faults.iter().find(|fault| fault.repair.is_none()) {
            return Err(Problem::Rejected(format!(
                "Before that write {annotation} was malformed beyond repair ({cause}). \
                 Set the policy that you want instead."
            )));
        }
        let (setting, stored) = self.policy_setting(&policy).await?;
        Ok(Undoing { setting, subject: subject(self.name()), is_untouched: stored == policy::revision(&after) })
    }

    /// Also gives the revision that it replaces.
    async fn policy_setting(&self, policy: &Policy) -> Result<(Setting, String), Problem> {
        let namespace = self.name();
        let stored = self.api().get(NAMESPACES, Scope::Cluster, namespace).await?;
        // Not through `Namespace`, which keeps only the annotations that Berth reads.
        let old: StringMap =
            stored["metadata"].get("annotations").cloned().map(berth_k8s::read).transpose()?.unwrap_or_default();
        let new = policy.written_over(&old);
        // The namespace's other annotations are none of the history's business.
        let [before, after] = [&old, &new].map(|all| {
            let own = [policy::NODE_SELECTOR, policy::TOLERATIONS].into_iter().filter_map(|key| all.get_key_value(key));
            Some(own.map(|(key, value)| (key.clone(), value.clone())).collect())
        });
        let (name, revision) = (namespace.to_owned(), policy::revision(&new));
        let is_written = move |shown: &Namespace| policy::revision(&shown.metadata.annotations) == revision;
        let setting = Setting {
            kind: KIND,
            scope: self.scope().into_owned(),
            address: self.api().address(NAMESPACES, Scope::Cluster, namespace)?,
            stored: Some(stored),
            wanted: Some(json!({ "metadata": { "annotations": new } })),
            field: "/metadata/annotations",
            before,
            after,
            detail: format!("to {policy}"),
            consequences: Vec::new(),
            is_shown_by: Box::new(move |snapshot| snapshot.named(&name).is_some_and(&is_written)),
        };
        Ok((setting, policy::revision(&old)))
    }
}

impl Member {
    pub async fn policy_detail(&self) -> Result<PolicyDetail, Problem> {
        let (object, choices) =
            tokio::try_join!(self.api().get(NAMESPACES, Scope::Cluster, self.name()), self.node_choices())?;
        let manager = berth_workloads::manager::of(&object);
        let annotations = berth_k8s::read::<Namespace>(object)?.metadata.annotations;
        let StoredPolicy { policy, faults } = StoredPolicy::read(&annotations);
        let revision = policy::revision(&annotations);
        let form = PolicyForm::new(revision, policy.node_selector, &policy.tolerations, &choices.taints);
        Ok(PolicyDetail { form, choices, faults, manager })
    }

    /// What a policy needs in order to put the namespace's pods on a pool.
    pub async fn pool_grant(&self, pool: &str) -> Result<PoolGrant, Problem> {
        let (snapshot, pool) = (self.snapshot().await?, pool.to_owned());
        compute(move || pools::grant(&pool, &snapshot).ok_or_else(|| Problem::NotFound(format!("Pool {pool}")))).await
    }
}

fn subject(namespace: &str) -> String {
    format!("The policy of namespace {namespace}")
}

/// What can be read of a form so far, and the mistakes in the rest.
fn draft(form: &PolicyForm) -> (Policy, FieldErrors) {
    let mut errors = FieldErrors::default();
    let (node_selector, tolerations) = form.placement.read(&mut errors);
    (Policy { node_selector, tolerations }, errors)
}
