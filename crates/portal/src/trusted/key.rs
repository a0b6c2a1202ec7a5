//! What derives from the key in the database. So Berth knows a notebook's password, and yet reads no Secret.

use berth_model::problem::Problem;
use hmac::{Hmac, Mac};
use sha2::Sha256;

use super::{NamespaceHandle, Site};
use crate::internal;

const FINGERPRINT_DIGITS: usize = 10;

#[derive(Clone)]
pub(super) struct Key(Hmac<Sha256>);

/// For one caller in one namespace.
pub(crate) struct Signer {
    key: Key,
    namespace: String,
    user: String,
}

impl Key {
    pub fn password(&self, namespace: &str, seed: &str) -> String {
        self.sign(&["password", namespace, seed])
    }

    fn sign(&self, parts: &[&str]) -> String {
        let text = serde_json::json!(parts).to_string();
        format!("{:x}", self.0.clone().chain_update(text).finalize().into_bytes())
    }
}

impl Signer {
    pub fn password(&self, seed: &str) -> String {
        self.key.password(&self.namespace, seed)
    }

    /// It is the caller's own, so nobody can test guesses at another's secret.
    pub fn fingerprint(&self, content: &str) -> String {
        let mut digest = self.key.sign(&["fingerprint", &self.namespace, &self.user, content]);
        digest.truncate(FINGERPRINT_DIGITS);
        digest
    }
}

impl Site {
    pub(super) async fn key(&self) -> Result<&Key, Problem> {
        const WHAT: &str = "Berth's key cannot be read";
        let load = async || {
            let key = self.store.key(&random_secret()?).await.map_err(|error| internal(WHAT, error))?;
            Hmac::new_from_slice(key.as_bytes()).map(Key).map_err(|error| internal(WHAT, error))
        };
        self.key.get_or_try_init(load).await
    }
}

impl NamespaceHandle {
    /// What it gives may go into a Secret that the caller creates, and into no reply.
    pub(crate) async fn signer(&self) -> Result<Signer, Problem> {
        let (user, namespace) = (self.cluster.identity()?.user().to_owned(), self.qualified_name());
        Ok(Signer { key: self.cluster.site().key().await?.clone(), namespace, user })
    }
}

/// 256 bits, in hexadecimal.
pub fn random_secret() -> Result<String, Problem> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| internal("There is no randomness", error))?;
    Ok(random.map(|byte| format!("{byte:02x}")).concat())
}
