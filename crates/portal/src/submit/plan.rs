//! What writing one object would do, found out by a dry run.

use std::time::Duration;

use berth_cluster::{Address, Api, Applied, Mode};
use berth_model::{
    problem::Problem,
    submission::{Effect, Existing, Step},
};
use berth_workloads::{diff, secrets};
use serde_json::Value;

use super::naming::with_generated_name;

/// A new definition is served within moments, and a new namespace gets its service account as soon.
const TRIES: usize = 40;
const PAUSE: Duration = Duration::from_millis(250);
/// As the API server tries.
const NAMES_TRIED: usize = 8;

pub(super) struct Planned {
    pub step: Step,
    pub object: Value,
    /// The object as it is and as it would be, if it exists.
    pub change: Option<[Value; 2]>,
    address: Address,
    /// Then whatever has that name afterwards is this object.
    is_name_generated: bool,
}

impl Planned {
    pub async fn of(api: &Api, object: &Value, namespace: &str, existing: Existing) -> Result<Self, Problem> {
        for _ in 0..NAMES_TRIED {
            let Some(named) = with_generated_name(object) else {
                return Self::of_named(api, object, namespace, existing).await;
            };
            match Self::of_named(api, &named, namespace, Existing::Refuse).await {
                Err(Problem::AlreadyExists(_)) => {}
                plan => return plan.map(|plan| Self { is_name_generated: true, ..plan }),
            }
        }
        Err(Problem::AlreadyExists(format!("Every name that was tried for {}", name_of(object))))
    }

    async fn of_named(api: &Api, object: &Value, namespace: &str, existing: Existing) -> Result<Self, Problem> {
        let address = api.address_of(object, namespace).await?;
        let (effect, change, immutable) =
            dry_run(&address, object, existing).await.map_err(|problem| scrub(problem, object))?;
        let diff = change.as_ref().map(|[old, new]| diff::between(old, new)).transpose()?.flatten();
        let effect = if effect == Effect::Update && diff.is_none() { Effect::Unchanged } else { effect };
        let (name, diff) = (name_of(object).to_owned(), diff.unwrap_or_default());
        let step =
            Step { kind: address.kind.clone(), name, namespace: address.namespace.clone(), effect, diff, immutable };
        Ok(Self { step, object: object.clone(), change, address, is_name_generated: false })
    }

    /// For an object whose namespace or definition has only just been written.
    pub async fn once_possible(
        api: &Api,
        object: &Value,
        namespace: &str,
        existing: Existing,
    ) -> Result<Self, Problem> {
        for _ in 1..TRIES {
            match Self::of(api, object, namespace, existing).await {
                Err(Problem::NotInstalled(_)) => tokio::time::sleep(PAUSE).await,
                Err(Problem::Rejected(message)) if super::trial::is_about_account(&message) => {
                    tokio::time::sleep(PAUSE).await
                }
                settled => return settled,
            }
        }
        Self::of(api, object, namespace, existing).await
    }

    pub async fn carry_out(self) -> Result<Value, Problem> {
        let Self { step, object, change, address, is_name_generated } = self;
        let write = async {
            match (step.effect, change) {
                (_, None) => match address.create_by_applying(&object).await {
                    // The caller's next try would get another name, and so make a second one.
                    Err(doubt @ Problem::Unconfirmed { .. }) if is_name_generated => {
                        address.get().await.ok().flatten().ok_or(doubt)
                    }
                    created => created,
                },
                (Effect::Replace, Some([stored, _])) => {
                    address.delete(&stored).await?;
                    address.create_by_applying(&object).await.map_err(|problem| match problem {
                        Problem::Unconfirmed { .. } => problem,
                        _ => Problem::Rejected(format!("{step} was deleted, and could not be made anew: {problem}")),
                    })
                }
                _ => match address.apply(&object, Mode::Write).await? {
                    Applied::Stored(stored) => Ok(stored),
                    Applied::Immutable(_) => Err(Problem::Changed(step.to_string())),
                },
            }
        };
        write.await.map_err(|problem| scrub(problem, &object))
    }
}

async fn dry_run(
    address: &Address,
    object: &Value,
    existing: Existing,
) -> Result<(Effect, Option<[Value; 2]>, Vec<String>), Problem> {
    let stored = if existing == Existing::Refuse { None } else { address.get().await? };
    let Some(stored) = stored else {
        return address.create(object, Mode::DryRun).await.map(|_| (Effect::Create, None, Vec::new()));
    };
    match address.apply(object, Mode::DryRun).await? {
        Applied::Stored(updated) => Ok((Effect::Update, Some([stored, updated]), Vec::new())),
        // The name is the last thing that a create checks, so this tells that the new object would be accepted.
        Applied::Immutable(fields) => match address.create(object, Mode::DryRun).await {
            Ok(_) | Err(Problem::AlreadyExists(_)) => {
                Ok((Effect::Replace, Some(guessed_change(stored, object)), fields))
            }
            Err(problem) => Err(problem),
        },
    }
}

/// For a change that the API server would not dry-run.
pub(super) fn guessed_change(stored: Value, wanted: &Value) -> [Value; 2] {
    let changed = diff::overlaid(&stored, wanted);
    [stored, changed]
}

pub(super) fn name_of(object: &Value) -> &str {
    object["metadata"]["name"].as_str().or(object["metadata"]["generateName"].as_str()).unwrap_or_default()
}

/// Whether a dry run failed only for want of a namespace or a definition among the `earlier` objects of the file.
pub(super) fn awaits(problem: &Problem, earlier: &[&Value]) -> bool {
    earlier.iter().any(|object| match (problem, object["kind"].as_str(), object["metadata"]["name"].as_str()) {
        (Problem::NotInstalled(kind), Some("CustomResourceDefinition"), _) => object["spec"]["names"]["kind"] == *kind,
        (Problem::NotFound(missing), Some("Namespace"), Some(name)) => *missing == format!("Namespace {name}"),
        _ => false,
    })
}

fn scrub(problem: Problem, object: &Value) -> Problem {
    match problem {
        Problem::Rejected(message) => Problem::Rejected(secrets::scrubbed(&message, object)),
        other => other,
    }
}
