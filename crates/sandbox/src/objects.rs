//! What the sample and the stand-ins share when they write objects.

use std::fmt::Debug;

use kube::{Api, api::PostParams};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Error, Result};

/// The label, set to `true`, on every node and pod that the sandbox makes up.
pub const SIMULATED: &str = "berth.dev/simulated";

/// Reads YAML that is built in.
pub fn from_yaml<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_saphyr::from_str(text).map_err(|error| Error::Sample(Box::new(error)))
}

/// Creates an object, and leaves alone one of that name that is already there.
pub async fn create_if_absent<K>(api: Api<K>, manifest: Value) -> Result<()>
where
    K: Clone + Debug + DeserializeOwned + Serialize,
{
    let object = serde_json::from_value(manifest)?;
    match api.create(&PostParams::default(), &object).await {
        Ok(_) => Ok(()),
        Err(kube::Error::Api(status)) if status.is_already_exists() => Ok(()),
        Err(error) => Err(error.into()),
    }
}
