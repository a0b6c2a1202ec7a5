//! What the server needs in order to tell who a request is from.

use std::sync::Arc;

use berth_cluster::{Identity, IdentityKey};
use berth_model::problem::Problem;
use berth_workloads::webhook::{configuration, proof::Secret};
use jiff::Timestamp;

use crate::{Portal, Scope, internal, trusted::Site};

impl Portal {
    /// The person who started Berth, for where no one signs in.
    pub fn local_identity(&self) -> Identity {
        Identity::local(&self.user)
    }

    /// Whose token this was a moment ago. It makes no request.
    pub async fn reviewed(&self, token: &str) -> Option<Identity> {
        self.first.answers.tokens.get(&IdentityKey::of_token(token)).await
    }

    pub async fn review_token(&self, token: &str) -> Result<Identity, Problem> {
        self.first.review_token(token).await
    }

    /// What the API server proves itself with to the webhook. `None` if no configuration with a secret is installed.
    pub async fn webhook_secret(&self) -> Result<Option<Secret>, Problem> {
        match self.first.api.get(configuration::RESOURCE, Scope::Cluster, configuration::NAME).await {
            Err(Problem::NotFound(_)) => Ok(None),
            stored => Ok(configuration::secret(&stored?)),
        }
    }

    pub async fn keep_login(&self, id_hash: &str, sealed: &str, expires: Timestamp) -> Result<(), Problem> {
        self.first
            .store
            .keep_login(id_hash, sealed, expires, Timestamp::now())
            .await
            .map_err(|error| internal("The login cannot be kept", error))
    }

    /// `None` once it has ended or expired.
    pub async fn login(&self, id_hash: &str) -> Result<Option<String>, Problem> {
        self.first
            .store
            .login(id_hash, Timestamp::now())
            .await
            .map_err(|error| internal("The login cannot be read", error))
    }

    /// Whether it still was `read`, and so has been replaced.
    pub async fn replace_login(&self, id_hash: &str, read: &str, sealed: &str) -> Result<bool, Problem> {
        self.first
            .store
            .replace_login(id_hash, read, sealed)
            .await
            .map_err(|error| internal("The login cannot be kept", error))
    }

    pub async fn end_login(&self, id_hash: &str) -> Result<(), Problem> {
        self.first.store.end_login(id_hash).await.map_err(|error| internal("The login cannot be ended", error))
    }
}

impl Site {
    pub(in crate::trusted) async fn review_token(&self, token: &str) -> Result<Identity, Problem> {
        let review = async {
            self.api.review_token(token).await.map_err(|problem| match problem {
                Problem::SignedOut(_) => problem,
                // The caller is a stranger so far, and the cause is about Berth's own account.
                other => internal("The token cannot be checked", other),
            })
        };
        self.answers
            .tokens
            .try_get_with(IdentityKey::of_token(token), Box::pin(review))
            .await
            .map_err(Arc::unwrap_or_clone)
    }
}
