//! OpenID Connect: ID tokens, and the code flow that gets one for a browser.

mod flow;
mod grant;
mod names;
mod provider;

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use berth_model::problem::Problem;
use berth_portal::{Identity, Portal};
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
    flow::{Attempt, AuthorizationOptions, CallbackQuery, OfflineAccess},
    names::ClaimMapping,
};
use super::AuthError;

const REMEMBERED_FOR: SignedDuration = SignedDuration::from_mins(1);
/// For an identity that rests on a review that could not be made.
const REMEMBERED_IN_DOUBT_FOR: SignedDuration = SignedDuration::from_secs(5);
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
    pub offline_access: OfflineAccess,
    /// Where browsers reach Berth.
    pub origin: Url,
}

/// Whether Berth acts with a person's ID token. Otherwise it impersonates them.
#[derive(Clone, Copy, PartialEq)]
pub enum PassToken {
    Always,
    WhereAccepted,
    /// The API server is not even shown it.
    Never,
}

pub struct Oidc {
    registration: Registration,
    names: ClaimMapping,
    pass_token: PassToken,
    provider: Provider,
    remembered: Mutex<Remembered>,
}

struct Verified {
    identity: Identity,
    subject: String,
    until: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct OtherClaims(HashMap<String, Value>);

impl AdditionalClaims for OtherClaims {}

impl Oidc {
    pub async fn discover(
        registration: Registration,
        names: ClaimMapping,
        pass_token: PassToken,
    ) -> anyhow::Result<Self> {
        let provider = Provider::discover(registration.issuer.clone()).await?;
        Ok(Self { registration, names, pass_token, provider, remembered: Mutex::default() })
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

    pub(super) async fn verify(&self, token: &str, portal: &Portal) -> Result<Identity, AuthError> {
        let Verified { identity: named, subject, until } = self.read(token, None).await?;
        let named = named.holding(token);
        let review = if self.pass_token == PassToken::Never { None } else { Some(portal.review_token(token).await) };
        let (identity, remembered_for) = match (review, self.pass_token) {
            (Some(Ok(reviewed)), _) => (reviewed, REMEMBERED_FOR),
            (Some(Err(Problem::SignedOut(_))), PassToken::Always) => {
                return Err(AuthError::rejected(
                    "The provider signed you in, but Kubernetes does not accept its token.",
                ));
            }
            (Some(Err(problem)), PassToken::Always) => return Err(problem.into()),
            (None | Some(Err(Problem::SignedOut(_))), _) => (named, REMEMBERED_FOR),
            (Some(Err(_)), _) => (named, REMEMBERED_IN_DOUBT_FOR),
        };
        let mut remembered = self.remembered();
        if remembered.len() >= MOST_REMEMBERED {
            remembered.clear();
        }
        let until = until.min(Timestamp::now() + remembered_for);
        remembered.insert(hash(token), Verified { identity: identity.clone(), subject, until });
        Ok(identity)
    }

    async fn read(&self, token: &str, nonce: Option<&Nonce>) -> Result<Verified, AuthError> {
        let token: IdToken = token.parse().map_err(|_| AuthError::rejected("That is not an ID token."))?;
        let mut claims = self.claims(&token, nonce, &*self.provider.metadata().await?);
        if matches!(claims, Err(ClaimsVerificationError::SignatureVerification(_))) {
            claims = self.claims(&token, nonce, &*self.provider.metadata_with_new_keys().await?);
        }
        let claims = claims.map_err(|error| AuthError::Rejected(format!("The ID token {}.", fault(&error))))?;
        let time = |claim: &str| Timestamp::from_second(claims[claim].as_i64()?).ok();
        if time("nbf").is_some_and(|start| start > Timestamp::now() + CLOCK_SKEW) {
            return Err(AuthError::rejected("The ID token is not valid yet."));
        }
        let subject = claims["sub"].as_str().unwrap_or_default().to_owned();
        Ok(Verified { identity: self.names.identity(&claims)?, subject, until: time("exp").unwrap_or(Timestamp::MAX) })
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
