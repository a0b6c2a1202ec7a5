//! What writing one object of a file would do, found out by a dry run.

use berth_cluster::{Address, Applied, Mode};
use berth_model::{
    forecast::Forecast,
    plan::{Effect, Existing, Step},
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    diff, kinds, revision, secrets,
    stored::{self, StoredWorkload},
};
use serde_json::Value;

use super::naming::with_generated_name;
use crate::{
    Session,
    plan::{version_of, while_unchanged},
};

/// As often as the API server tries a generated name.
const TRIES: usize = 8;

#[derive(Clone)]
pub(super) struct Change {
    /// Where the dry run has failed, it is what the write would most likely have been.
    pub step: Step,
    /// Why the dry run failed.
    pub refusal: Option<Problem>,
    /// Whether it failed only for want of an earlier object of the file.
    pub awaits_earlier: bool,
    pub forecast: Option<Forecast>,

    /// The revision of the manifest, before a name was generated for it.
    pub asked: String,
    pub sent: Value,
    /// What an update sends: the manifest, with what other controllers own.
    pub applied: Value,
    pub stored: Option<Value>,
    /// What `stored` would become.
    pub result: Option<Value>,
    pub workload: Option<StoredWorkload>,

    pub address: Option<Address>,
    /// The one that it was submitted to.
    pub namespace: String,
    /// Then whatever has that name afterwards is this object.
    pub is_name_generated: bool,
    /// Whether a replacement leaves alone what the old object owns.
    pub orphans: bool,
    existing: Existing,
    basis: Option<Value>,
}

impl Change {
    /// One that has yet to be tried.
    pub fn new(object: &Value, namespace: &str, existing: Existing, basis: Option<Value>) -> Self {
        let text = |field: &str| object["metadata"][field].as_str().filter(|text| !text.is_empty());
        let (kind, name) = (object["kind"].as_str().unwrap_or_default(), text("name").or(text("generateName")));
        Self {
            step: Step::new(Effect::Create, kind, text("namespace").unwrap_or(namespace), name.unwrap_or_default()),
            refusal: None,
            awaits_earlier: false,
            forecast: None,
            asked: revision::of(&diff::comparable(object)),
            sent: object.clone(),
            applied: object.clone(),
            stored: None,
            result: None,
            workload: None,
            address: None,
            namespace: namespace.to_owned(),
            is_name_generated: false,
            orphans: false,
            existing,
            basis,
        }
    }

    /// The same, to be tried again under the name that it has now.
    pub fn anew(&self) -> Self {
        let fresh = Self::new(&self.sent, &self.namespace, self.existing, self.basis.clone());
        Self { is_name_generated: self.is_name_generated, ..fresh }
    }

    pub fn scrub(&self, problem: Problem) -> Problem {
        match problem {
            Problem::Rejected(message) => Problem::Rejected(secrets::scrubbed(&message, &self.sent)),
            other => other,
        }
    }
}

impl Session {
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
            match change.refusal {
                Some(Problem::AlreadyExists(_)) if may_rename => {}
                // Someone wrote between the read and the dry run.
                Some(Problem::AlreadyExists(_) | Problem::Changed(_))
                    if change.existing != Existing::Refuse && change.basis.is_none() => {}
                _ => break,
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
        let stored = match (&change.basis, change.existing) {
            (_, Existing::Refuse) => None,
            (Some(basis), _) => Some(basis.clone()),
            (None, _) => address.get().await?,
        };
        let Some(stored) = stored else { return address.create(&change.sent, Mode::DryRun).await.map(drop) };
        (change.step.effect, change.step.read) = (Effect::Update, Some(version_of(&stored)));
        change.stored = Some(stored.clone());

        let (mut immutable, mut kept) = (Vec::new(), Vec::new());
        if let Some(kind) = kinds::of(&stored) {
            let workload = self.with_controllers(kind, stored.clone()).await?;
            let reconciled = workload.reconcile(&change.sent, snapshot);
            (change.applied, kept, immutable) = (reconciled.manifest, reconciled.consequences, reconciled.immutable);
            change.workload = Some(workload);
        }
        if immutable.is_empty() {
            let applied = &change.applied;
            match while_unchanged(&address, &stored, |read| address.apply(applied, read, Mode::DryRun)).await? {
                Applied::Stored(_) if stored["metadata"]["deletionTimestamp"].is_string() => {
                    return Err(address.being_deleted());
                }
                Applied::Stored(result) => {
                    let follows = change.workload.iter().flat_map(|workload| workload.after_update(&result, snapshot));
                    change.step.consequences = follows.chain(kept).collect();
                    change.result = Some(result);
                    return Ok(());
                }
                Applied::Immutable(fields) => immutable = fields,
            }
        }

        let replacement = stored::replacement(&stored, &immutable, snapshot)?;
        let follows = change.workload.iter().flat_map(|workload| workload.after_replacement(snapshot));
        change.step.consequences = follows.chain(replacement.consequence).collect();
        (change.step.effect, change.step.immutable, change.orphans) = (Effect::Replace, immutable, replacement.orphans);
        // The name is the last thing that a create checks, so this tells that the new object would be accepted.
        match address.create(&change.sent, Mode::DryRun).await {
            Ok(_) | Err(Problem::AlreadyExists(_)) => Ok(()),
            Err(problem) => Err(problem),
        }
    }
}
