//! Writing only to the object that a plan has read.

use berth_cluster::{Address, Preconditions};
use berth_model::{plan::Version, problem::Problem};
use berth_workloads::{diff, revision};
use serde_json::Value;

/// Controllers write an object's status several times in a row.
const TRIES: usize = 8;

pub(crate) fn version_of(object: &Value) -> Version {
    let uid = object["metadata"]["uid"].as_str().unwrap_or_default().to_owned();
    Version { uid, revision: revision::of(&diff::comparable(object)) }
}

/// Sends a request about the object that was `read`, and sends it again while only that object's status has changed.
pub(crate) async fn while_unchanged<T, F: Future<Output = Result<T, Problem>>>(
    address: &Address,
    read: &Value,
    request: impl Fn(Preconditions) -> F,
) -> Result<T, Problem> {
    let mut preconditions = Preconditions::of(read);
    for _ in 0..TRIES {
        match request(preconditions).await {
            Err(Problem::Changed(_) | Problem::NotFound(_)) => {}
            settled => return settled,
        }
        let Some(now) = address.get().await?.filter(|now| version_of(now) == version_of(read)) else { break };
        preconditions = Preconditions::of(&now);
    }
    Err(Problem::Changed(address.to_string()))
}
