//! Finding out from the API server what writing one object of a file would do.

use berth_cluster::{Address, Applied, Mode};
use berth_k8s::Kind;
use berth_model::{consent::Existing, plan::Effect, problem::Problem};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{companions, diff, kinds, secrets, stored};
use serde_json::Value;

use super::{change::Change, naming::with_generated_name};
use crate::{
    ClusterHandle,
    plan::{version_of, while_unchanged},
};

/// As often as the API server tries a generated name.
const TRIES: usize = 8;

impl ClusterHandle {
    /// Fills in a new change. A failed dry run is noted in it, and is no error.
    pub(super) async fn try_change(&self, change: &mut Change, snapshot: &Snapshot) -> Result<(), Problem> {
        let untried = change.clone();
        for _ in 0..TRIES {
            *change = untried.clone();
            let named = with_generated_name(&untried.sent);
            let may_rename = named.is_some();
            if let Some(named) = named {
                (change.sent, change.is_name_generated, change.existing) = (named, true, Existing::Refuse);
            }
            change.refusal = self.dry_run(change, snapshot).await.err().map(|problem| change.scrub(problem));
            let may_reread = change.existing != Existing::Refuse && change.basis.is_none();
            if !((may_rename || may_reread) && change.refusal.as_ref().is_some_and(Problem::is_lost_race)) {
                break;
            }
        }
        if let Some(stored) = &change.stored {
            let result = change.result.get_or_insert_with(|| diff::overlaid(stored, &change.sent));
            let diff = diff::between(stored, result)?;
            if diff.is_none() && change.step.effect == Effect::Update && change.refusal.is_none() {
                change.step.effect = Effect::Unchanged;
            }
            change.step.diff = diff.unwrap_or_default();
        }
        Ok(())
    }

    async fn dry_run(&self, change: &mut Change, snapshot: &Snapshot) -> Result<(), Problem> {
        if let Some(name) = change.sent["metadata"]["name"].as_str() {
            name.clone_into(&mut change.step.name);
        }
        let address = self.api().address_of(&change.sent, &change.namespace).await?;
        change.step.namespace.clone_from(&address.namespace);
        change.address = Some(address.clone());
        if secrets::is_masked(&change.sent) && change.step.kind == "Secret" {
            return Err(Problem::Rejected(format!(
                "{} still has the mask of a preview. Fill in its values.",
                change.step
            )));
        }
        let is_companion = companions::made_for(&change.sent).is_some();
        if is_companion && change.step.kind != "Service" {
            // Its name tells its content.
            return match address.create(&change.sent, Mode::DryRun).await {
                Err(Problem::AlreadyExists(_)) => {
                    change.step.effect = Effect::Unchanged;
                    Ok(())
                }
                tried => tried.map(drop),
            };
        }
        let stored = match (&change.basis, change.existing) {
            // One may be left from a workload that was deleted by other means.
            _ if is_companion => address.get().await?,
            (_, Existing::Refuse) => None,
            (Some(basis), _) => Some(basis.clone()),
            (None, _) => address.get().await?,
        };
        let Some(stored) = stored else { return address.create(&change.sent, Mode::DryRun).await.map(drop) };
        if is_companion && !companions::may_become(&stored, &change.sent) {
            return Err(Problem::Rejected(format!("{} belongs to something else. Choose another name.", change.step)));
        }
        (change.step.effect, change.step.read) = (Effect::Update, Some(version_of(&stored)));
        change.stored = Some(stored.clone());

        stored::keep_aggregated_rules(&mut change.applied, &stored);
        if let Some(kind) = kinds::of(&stored, snapshot) {
            let workload = self.with_controllers(kind, stored.clone()).await?;
            companions::inherit(&mut change.sent, &stored);
            let reconciled = workload.reconcile(&change.sent, snapshot);
            (change.applied, change.workload) = (reconciled.manifest, Some(workload));
            (change.step.consequences, change.step.immutable) = (reconciled.consequences, reconciled.immutable);
        }
        let existing = Over { address: &address, stored: &stored, snapshot };
        if change.step.immutable.is_empty() && existing.try_update(change).await? {
            return Ok(());
        }
        // What admission gave the pods at their creation is missing from the manifest, and is no change.
        let anew = existing.made_anew(change).await;
        let settled = change.workload.as_ref().zip(anew.as_ref());
        if let Some(applied) =
            settled.and_then(|(workload, anew)| workload.with_own_templates(&change.applied, anew, snapshot))
        {
            change.applied = applied;
            if existing.try_update(change).await? {
                return Ok(());
            }
        }
        existing.try_replacement(change, anew).await
    }
}

/// The object that has a change's name.
struct Over<'a> {
    address: &'a Address,
    stored: &'a Value,
    snapshot: &'a Snapshot,
}

impl Over<'_> {
    /// `false` if a field is immutable, which the step then names.
    async fn try_update(&self, change: &mut Change) -> Result<bool, Problem> {
        let applied = match self.apply(&change.applied).await {
            // A list with a key twice, such as a variable in `env`, is valid and yet cannot be applied.
            Err(Problem::Rejected(message)) if message.contains("duplicate entries for key") => {
                change.applied = stored::overwritten(self.stored, &change.applied, self.snapshot);
                self.apply(&change.applied).await?
            }
            applied => applied?,
        };
        match applied {
            Applied::Stored(_) if self.stored["metadata"]["deletionTimestamp"].is_string() => {
                Err(self.address.being_deleted())
            }
            Applied::Stored(result) => {
                let follows = change.workload.iter().flat_map(|workload| workload.after_update(&result, self.snapshot));
                change.step.consequences.splice(..0, follows);
                (change.result, change.step.immutable) = (Some(result), Vec::new());
                Ok(true)
            }
            // It was made from the stored object, and is no manifest for a new one.
            Applied::Immutable(fields) if change.sent["metadata"]["resourceVersion"].is_string() => {
                Err(Problem::Rejected(format!("{} does not let {} change.", self.address, fields.join(", "))))
            }
            Applied::Immutable(fields) => {
                change.step.immutable = fields;
                Ok(false)
            }
        }
    }

    async fn apply(&self, object: &Value) -> Result<Applied, Problem> {
        while_unchanged(self.address, self.stored, |read| self.address.apply(object, read, Mode::DryRun)).await
    }

    /// What a workload would be if it were created now. It is tried under another name, since its own is taken.
    async fn made_anew(&self, change: &Change) -> Option<Value> {
        let mut namesake = change.workload.as_ref().map(|_| change.sent.clone())?;
        let metadata = namesake.get_mut("metadata")?.as_object_mut()?;
        let name = metadata.remove("name")?;
        metadata.insert("generateName".to_owned(), name.clone());
        let mut anew = diff::comparable(&self.address.create(&namesake, Mode::DryRun).await.ok()?);
        let metadata = anew.get_mut("metadata")?.as_object_mut()?;
        metadata.remove("generateName");
        metadata.insert("name".to_owned(), name);
        Some(anew)
    }

    async fn try_replacement(&self, change: &mut Change, anew: Option<Value>) -> Result<(), Problem> {
        let workload = change.workload.as_ref();
        let replacement = stored::replacement(self.stored, workload, &change.step.immutable, self.snapshot)?;
        let follows = workload.into_iter().flat_map(|workload| workload.after_replacement(self.snapshot));
        change.step.consequences = follows.chain(replacement.consequence).collect();
        (change.step.effect, change.orphans, change.result) = (Effect::Replace, replacement.orphans, anew);
        // The name is the last thing that a create checks, so this tells that the new object would be accepted.
        match self.address.create(&change.sent, Mode::DryRun).await {
            Ok(_) | Err(Problem::AlreadyExists(_)) => Ok(()),
            Err(Problem::Rejected(message)) if self.frees_quota(&message) => Ok(()),
            Err(problem) => Err(problem),
        }
    }

    /// Whether a quota that is in the way has room once the old object is gone. For a pod, the forecast tells.
    fn frees_quota(&self, refusal: &str) -> bool {
        let Some((_, amounts)) = refusal.split_once("exceeded quota: ") else { return false };
        let lines = amounts.split_once(", used: ").and_then(|(_, lines)| lines.split_once(", limited: "));
        let is_just_full = lines.is_some_and(|(used, most)| used == most && used.starts_with("count/"));
        is_just_full || Kind::Pod.resource().describes(self.stored)
    }
}
