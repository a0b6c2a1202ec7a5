//! A namespace's policy. Reads go to the API server, so that they see every earlier write.

mod preview;

use berth_cluster::Api;
use berth_model::{
    StringMap,
    forms::{PlacementForm, PolicyForm},
    history::{Action, Restorable, Versions},
    problem::{FieldErrors, Problem},
    views::{AnnotationFault, PolicyDetail, PoolGrant},
};
use berth_placement::{
    api::{self, Kind, Namespace, Resource},
    pools,
};
use berth_workloads::policy::{self, Policy, StoredPolicy};

use crate::{
    Insistence, Session, compute,
    history::{Evidence, Target},
    rewriting::{ATTEMPTS, overwriting},
};

const KIND: &str = Restorable::Policy.kind();
const NAMESPACES: Resource = Kind::Namespace.resource();

impl Session {
    /// The policy and its revision.
    pub async fn policy(&self, namespace: &str) -> Result<(Policy, String), Problem> {
        let object: Namespace = api::read(self.api().get(NAMESPACES, "", namespace).await?)?;
        let policy = Policy::of(&object).map_err(|fault| Problem::at("policy", fault))?;
        Ok((policy, policy::revision(&object.metadata.annotations)))
    }

    pub async fn policy_detail(&self, namespace: &str) -> Result<PolicyDetail, Problem> {
        let (object, choices) =
            tokio::try_join!(self.api().get(NAMESPACES, "", namespace), self.node_choices(namespace))?;
        let manager = berth_workloads::manager::of(&object);
        let annotations = api::read::<Namespace>(object)?.metadata.annotations;
        let StoredPolicy { policy, faults } = StoredPolicy::read(&annotations);
        let revision = policy::revision(&annotations);
        let form = PolicyForm::new(revision, policy.node_selector, &policy.tolerations, &choices.taints);
        Ok(PolicyDetail { form, choices, faults, manager })
    }

    /// What a policy needs in order to put the namespace's pods on a pool.
    pub async fn pool_grant(&self, namespace: &str, pool: &str) -> Result<PoolGrant, Problem> {
        let (snapshot, pool) = (self.snapshot_of(namespace).await?, pool.to_owned());
        compute(move || pools::grant(&pool, &snapshot).ok_or_else(|| Problem::NotFound(format!("Pool {pool}")))).await
    }

    pub async fn save_policy(&self, namespace: &str, form: &PolicyForm) -> Result<(), Problem> {
        let ((policy, errors), form) = (draft(form), form.clone());
        self.set_policy(namespace, errors.into_result(policy)?, move |stored| form.basis.may_replace(stored))
            .await
            .map(drop)
    }

    /// Replaces the policy if `may_replace` agrees to the stored revision, and gives the new revision.
    pub async fn set_policy(
        &self,
        namespace: &str,
        policy: Policy,
        may_replace: impl Fn(&str) -> bool + Send + 'static,
    ) -> Result<String, Problem> {
        policy.check_size()?;
        for turn in 0..ATTEMPTS {
            let before = self.policy_annotations(namespace).await?;
            let seen = policy::revision(&before);
            let is_stale = !may_replace(&seen);
            // The turn before has recorded that someone else was faster.
            if is_stale && turn > 0 {
                break;
            }
            let evidence =
                Evidence::of_versions(Versions { after: Some(policy.written_over(&before)), before: Some(before) })?;
            let (target, detail) = (Target { namespace, kind: KIND, name: namespace }, format!("to {policy}"));
            let attempt = write(self.api().clone(), namespace.to_owned(), policy.clone(), move |stored| {
                !is_stale && stored == seen
            });
            let revision = match self.recorded_with(evidence, Action::Update, target, detail, attempt).await {
                Err(Problem::Changed(_)) if !is_stale => continue,
                outcome => outcome?,
            };
            let is_new = |object: &Namespace| policy::revision(&object.metadata.annotations) == revision;
            self.portal.feed.catch_up(|snapshot| snapshot.named::<Namespace>(namespace).is_some_and(is_new)).await;
            return Ok(revision);
        }
        Err(Problem::Changed(subject(namespace)))
    }

    /// A malformed annotation comes back as its repair, since it would block every submission.
    pub(crate) async fn roll_back_policy(
        &self,
        namespace: &str,
        versions: &Versions,
        insistence: Insistence,
    ) -> Result<(), Problem> {
        let [before, after] = [&versions.before, &versions.after].map(|kept| kept.clone().unwrap_or_default());
        let seen = policy::revision(&self.policy_annotations(namespace).await?);
        insistence.check(&seen, &policy::revision(&after), subject(namespace))?;
        let StoredPolicy { policy, faults } = StoredPolicy::read(&before);
        // Taken for empty, it would lift a restriction.
        if let Some(AnnotationFault { annotation, cause, .. }) = faults.iter().find(|fault| fault.repair.is_none()) {
            return Err(Problem::Rejected(format!(
                "Before that write {annotation} was malformed beyond repair ({cause}). Set the policy that you want instead."
            )));
        }
        self.set_policy(namespace, policy, move |stored| stored == seen).await.map(drop)
    }

    /// The namespace's other annotations are none of the history's business.
    async fn policy_annotations(&self, namespace: &str) -> Result<StringMap, Problem> {
        let mut annotations =
            api::read::<Namespace>(self.api().get(NAMESPACES, "", namespace).await?)?.metadata.annotations;
        annotations.retain(|key, _| [policy::NODE_SELECTOR, policy::TOLERATIONS].contains(&key.as_str()));
        Ok(annotations)
    }
}

fn subject(namespace: &str) -> String {
    format!("The policy of namespace {namespace}")
}

/// What can be read of a form so far, and the mistakes in the rest.
fn draft(form: &PolicyForm) -> (Policy, FieldErrors) {
    let mut errors = FieldErrors::default();
    let (node_selector, tolerations) = form.read_placement(&mut errors);
    (Policy { node_selector, tolerations }, errors)
}

async fn write(api: Api, name: String, policy: Policy, may_replace: impl Fn(&str) -> bool) -> Result<String, Problem> {
    for _ in 0..ATTEMPTS {
        let object = api.get(NAMESPACES, "", &name).await?;
        let metadata = &object["metadata"];
        // Not through `Namespace`, which keeps only the annotations that Berth reads.
        let stored = metadata.get("annotations").cloned().map(api::read::<StringMap>).transpose()?.unwrap_or_default();
        if !may_replace(&policy::revision(&stored)) {
            break;
        }
        let annotations = policy.written_over(&stored);
        let patch = overwriting(&metadata["resourceVersion"], "/metadata/annotations", &annotations);
        match api.patch(NAMESPACES, "", &name, patch).await {
            Err(Problem::Changed(_)) => {}
            outcome => return outcome.map(|()| policy::revision(&annotations)),
        }
    }
    Err(Problem::Changed(subject(&name)))
}
