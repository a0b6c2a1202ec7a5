//! Who a request is from, and making requests as them.

use berth_k8s::Resource;
use berth_model::problem::Problem;
use http::{HeaderMap, HeaderValue, Request, Response, StatusCode, header::AUTHORIZATION};
use kube::{Client, client::Body};
use serde::Deserialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::Api;

const TOKEN_REVIEW: &Resource = &Resource::new("authentication.k8s.io/v1", "TokenReview", "tokenreviews");
/// Kubernetes keeps these names for itself, and some of them may do anything.
const RESERVED: &str = "system:";
/// The API server puts everyone whom it knows in this group.
const EVERYONE: &str = "system:authenticated";
/// The `reason` of a 401 that is about the caller's credentials, and not Berth's.
pub(crate) const SIGNED_OUT: &str = "BerthSignedOut";

#[derive(Clone, Debug)]
pub struct Identity {
    user: String,
    groups: Vec<String>,
    proof: Proof,
    key: IdentityKey,
    /// What they signed in with, as an `Authorization` header, whether or not this cluster takes it.
    token: Option<HeaderValue>,
}

/// The names under which Berth acts for people on another cluster than the one that they signed in on.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Impersonation {
    pub user_prefix: String,
    pub group_prefix: String,
    /// With their prefix. A person's other groups are left out.
    pub groups: Vec<String>,
}

/// Equal only for callers whom the API server cannot tell apart. Every cache of answers is keyed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IdentityKey([u8; 32]);

#[derive(Clone, Debug)]
enum Proof {
    /// They are whoever Berth's own credentials are for.
    Own,
    /// An `Authorization` header, which is marked as sensitive and so is never printed.
    Token(HeaderValue),
    Impersonation(HeaderMap),
}

impl IdentityKey {
    pub fn of_token(token: &str) -> Self {
        Self::of(&json!(["token", token]))
    }

    fn of(content: &serde_json::Value) -> Self {
        Self(Sha256::digest(content.to_string()).into())
    }
}

impl Identity {
    /// The person who started Berth, where no one signs in.
    pub fn local(user: &str) -> Self {
        let key = IdentityKey::of(&json!(["own"]));
        Self { user: user.to_owned(), groups: Vec::new(), proof: Proof::Own, key, token: None }
    }

    /// Someone whom a proxy's header or a provider's claim names. Kubernetes' own groups are left out.
    pub fn asserted(user: &str, groups: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Problem> {
        // A header loses the spaces around it, so a name is judged without them.
        let usable =
            |name: &str| Some(name.trim().to_owned()).filter(|name| !name.is_empty() && !name.starts_with(RESERVED));
        let refusal = || {
            Problem::SignedOut(format!(
                "Berth does not act for a name that is empty, starts with {RESERVED} or holds control characters."
            ))
        };
        let user = usable(user).ok_or_else(refusal)?;
        let groups: Vec<_> = groups.into_iter().filter_map(|group| usable(group.as_ref())).collect();
        let mut headers = HeaderMap::new();
        for (header, name) in
            [("impersonate-user", &user)].into_iter().chain(groups.iter().map(|group| ("impersonate-group", group)))
        {
            headers
                .try_append(header, HeaderValue::from_bytes(name.as_bytes()).map_err(|_| refusal())?)
                .map_err(|_| refusal())?;
        }
        Ok(Self {
            key: IdentityKey::of(&json!(["asserted", user, groups])),
            user,
            groups,
            proof: Proof::Impersonation(headers),
            token: None,
        })
    }

    #[must_use]
    pub fn holding(self, token: &str) -> Self {
        Self { token: bearer(token), ..self }
    }

    /// A token that other clusters may be meant to take too. A service account's or a node's is for its own alone.
    pub fn portable_token(&self) -> Option<&str> {
        self.token.as_ref().filter(|_| !self.user.starts_with(RESERVED))?.to_str().ok()?.strip_prefix("Bearer ")
    }

    /// The same person on another cluster. `None` for a name that Berth does not act for.
    pub fn renamed(&self, Impersonation { user_prefix, group_prefix, groups }: &Impersonation) -> Option<Self> {
        let own = self.groups.iter().filter(|it| !it.starts_with(RESERVED)).map(|it| format!("{group_prefix}{it}"));
        Self::asserted(&format!("{user_prefix}{}", self.user), own.filter(|group| groups.contains(group))).ok()
    }

    pub fn user(&self) -> &str {
        &self.user
    }

    /// What a SubjectAccessReview needs in order to ask for their rights later. `None` for whoever started Berth.
    pub fn subject(&self) -> Option<serde_json::Value> {
        let groups: Vec<_> = self.groups.iter().map(String::as_str).chain([EVERYONE]).collect();
        (!self.is_local()).then(|| json!({ "user": self.user, "groups": groups }))
    }

    pub fn key(&self) -> IdentityKey {
        self.key
    }

    pub fn is_local(&self) -> bool {
        matches!(self.proof, Proof::Own)
    }

    pub(crate) fn is_in(&self, group: &str) -> bool {
        group == EVERYONE || self.groups.iter().any(|own| own == group)
    }
}

impl Api {
    /// Asks the API server whose token this is.
    pub async fn review_token(&self, token: &str) -> Result<Identity, Problem> {
        let unknown = || Problem::SignedOut("Kubernetes does not accept this token. It may have expired.".to_owned());
        let header = bearer(token).ok_or_else(unknown)?;
        let review =
            json!({ "apiVersion": TOKEN_REVIEW.api_version, "kind": TOKEN_REVIEW.kind, "spec": { "token": token } });
        let status = self.ask(TOKEN_REVIEW, &review).await?["status"].take();
        let user =
            status["user"]["username"].as_str().filter(|_| status["authenticated"] == true).ok_or_else(unknown)?;
        let groups = Vec::deserialize(&status["user"]["groups"]).unwrap_or_default();
        let (key, token) = (IdentityKey::of_token(token), Some(header.clone()));
        Ok(Identity { user: user.to_owned(), groups, proof: Proof::Token(header), key, token })
    }

    /// The same cluster, with a caller's rights. Without a caller, every request fails before it is sent.
    #[must_use]
    pub fn acting_as(&self, caller: Option<&Identity>) -> Self {
        let proof = caller.map(|caller| caller.proof.clone());
        if let Some(Proof::Own) = proof {
            return self.clone();
        }
        let api = self.clone();
        let send = move |mut request: Request<Body>| {
            let (api, proof) = (api.clone(), proof.clone());
            async move {
                match proof {
                    Some(Proof::Impersonation(headers)) => {
                        request.headers_mut().extend(headers);
                        api.client.send(request).await
                    }
                    Some(Proof::Token(header)) => {
                        request.headers_mut().insert(AUTHORIZATION, header);
                        let reply = api.bare.send(request).await?;
                        Ok(if reply.status() == StatusCode::UNAUTHORIZED { signed_out() } else { reply })
                    }
                    Some(Proof::Own) | None => Ok(signed_out()),
                }
            }
        };
        Self { client: Client::new(tower::service_fn(send), self.default_namespace()), bare: self.bare.clone() }
    }
}

fn bearer(token: &str) -> Option<HeaderValue> {
    let mut header = HeaderValue::try_from(format!("Bearer {token}")).ok().filter(|_| !token.is_empty())?;
    header.set_sensitive(true);
    Some(header)
}

fn signed_out() -> Response<Body> {
    let status = json!({ "kind": "Status", "status": "Failure", "code": 401, "reason": SIGNED_OUT, "message": "" });
    let mut response = Response::new(Body::from(status.to_string().into_bytes()));
    *response.status_mut() = StatusCode::UNAUTHORIZED;
    response
}
