//! OpenID Connect: ID tokens, and the code flow that gets one for a browser.

mod flow;
mod names;
mod provider;

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use berth_portal::Identity;
use jiff::{SignedDuration, Timestamp};
use openidconnect::{
    AdditionalClaims, ClaimsVerificationError, ClientId, ClientSecret, IssuerUrl, Nonce,
    core::{CoreGenderClaim, CoreIdTokenVerifier, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm},
    url::Url,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use self::provider::{Metadata, Provider};
pub use self::{
    flow::{Answer, Attempt},
    names::Names,
};
use super::Refusal;

const REMEMBERED_FOR: SignedDuration = SignedDuration::from_mins(1);
const MOST_REMEMBERED: usize = 10_000;
/// How far the provider's clock may be ahead.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(5);

type IdToken =
    openidconnect::IdToken<OtherClaims, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>;
/// By the hash of the token.
type Remembered = HashMap<[u8; 32], Verified>;

/// What the provider knows Berth by.
pub struct Registration {
    pub issuer: IssuerUrl,
    pub client_id: ClientId,
    pub client_secret: Option<ClientSecret>,
    pub scopes: Vec<String>,
    /// Where browsers reach Berth.
    pub origin: Url,
}

pub struct Oidc {
    registration: Registration,
    names: Names,
    provider: Provider,
    remembered: Mutex<Remembered>,
}

struct Verified {
    identity: Identity,
    until: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct OtherClaims(HashMap<String, Value>);

impl AdditionalClaims for OtherClaims {}

impl Oidc {
    pub async fn discover(registration: Registration, names: Names) -> anyhow::Result<Self> {
        let provider = Provider::discover(registration.issuer.clone()).await?;
        Ok(Self { registration, names, provider, remembered: Mutex::default() })
    }

    /// Berth starts without its provider, but then no one can sign in.
    pub async fn has_provider(&self) -> bool {
        self.provider.metadata().await.is_ok()
    }

    /// Whose token this was a moment ago. It checks no signature.
    pub(super) fn verified(&self, token: &str) -> Option<Identity> {
        let remembered = self.remembered();
        let verified = remembered.get(&hash(token)).filter(|verified| Timestamp::now() < verified.until)?;
        Some(verified.identity.clone())
    }

    pub(super) async fn verify(&self, token: &str) -> Result<Identity, Refusal> {
        let Verified { identity, until } = self.read(token, None).await?;
        let mut remembered = self.remembered();
        if remembered.len() >= MOST_REMEMBERED {
            remembered.clear();
        }
        let until = until.min(Timestamp::now() + REMEMBERED_FOR);
        remembered.insert(hash(token), Verified { identity: identity.clone(), until });
        Ok(identity)
    }

    async fn read(&self, token: &str, nonce: Option<&Nonce>) -> Result<Verified, Refusal> {
        let token: IdToken = token.parse().map_err(|_| Refusal::rejected("That is not an ID token."))?;
        let mut claims = self.claims(&token, nonce, &*self.provider.metadata().await?);
        if matches!(claims, Err(ClaimsVerificationError::SignatureVerification(_))) {
            claims = self.claims(&token, nonce, &*self.provider.metadata_with_new_keys().await?);
        }
        let claims = claims.map_err(|error| Refusal::Rejected(format!("The ID token {}.", fault(&error))))?;
        let time = |claim: &str| Timestamp::from_second(claims[claim].as_i64()?).ok();
        if time("nbf").is_some_and(|start| start > Timestamp::now() + CLOCK_SKEW) {
            return Err(Refusal::rejected("The ID token is not valid yet."));
        }
        Ok(Verified { identity: self.names.identity(&claims)?, until: time("exp").unwrap_or(Timestamp::MAX) })
    }

    /// Checks the issuer, the audience, the signature and the expiry.
    fn claims(
        &self,
        token: &IdToken,
        nonce: Option<&Nonce>,
        provider: &Metadata,
    ) -> Result<Value, ClaimsVerificationError> {
        let Registration { client_id, issuer, .. } = &self.registration;
        // A public client's verifier takes only the provider's public keys: neither `none` nor a shared secret.
        let verifier =
            CoreIdTokenVerifier::new_public_client(client_id.clone(), issuer.clone(), provider.jwks().clone())
                .allow_any_alg()
                .set_other_audience_verifier_fn(|_| true);
        let claims = match nonce {
            Some(nonce) => token.claims(&verifier, nonce)?,
            None => token.claims(&verifier, |_: Option<&Nonce>| Ok(()))?,
        };
        Ok(json!(claims))
    }

    fn remembered(&self) -> MutexGuard<'_, Remembered> {
        self.remembered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

/// The error's own words quote the token.
fn fault(error: &ClaimsVerificationError) -> &'static str {
    match error {
        ClaimsVerificationError::Expired(_) => "has expired",
        ClaimsVerificationError::InvalidAudience(_) => "is for another audience",
        ClaimsVerificationError::InvalidIssuer(_) => "is from another issuer",
        ClaimsVerificationError::InvalidNonce(_) => "is from another sign-in",
        ClaimsVerificationError::SignatureVerification(_) => "is not signed by the provider",
        _ => "is of a kind that Berth does not take",
    }
}
