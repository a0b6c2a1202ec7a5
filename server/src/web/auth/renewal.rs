//! Keeping a login's ID token current.
//!
//! A provider may take each refresh token only once, and revoke all if it sees one twice. So a request first claims the
//! renewal in the database, where every replica sees it.

use std::{sync::Arc, time::Duration};

use berth_portal::Portal;
use jiff::{SignedDuration, Timestamp};
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use super::{
    AuthError, Authenticator, ClientKey, Login, Mode, Oidc,
    logins::{Credentials, Renewal, StoredLogin, Validity},
};

/// It outlasts the provider's timeouts, and runs out only if the replica that made the claim has died.
const CLAIM: SignedDuration = SignedDuration::from_secs(45);
/// A token with less left might expire on its way to the API server.
const SPARE: SignedDuration = SignedDuration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(15);
const PAUSE: Duration = Duration::from_millis(100);

impl Authenticator {
    /// A request waits for a renewal only if the old token will not do.
    pub(super) async fn token_of(&self, login: &Login) -> Result<String, AuthError> {
        let current = async {
            loop {
                if let Some(token) = self.try_token_of(login).await? {
                    return Ok(token);
                }
                sleep(PAUSE).await;
            }
        };
        timeout(PATIENCE, current).await.map_err(|error| AuthError::unavailable("a login was not renewed", error))?
    }

    /// `None` if it is worth reading the login again.
    async fn try_token_of(&self, login: &Login) -> Result<Option<String>, AuthError> {
        let (stored, now) = (login.read(&self.portal).await?, Timestamp::now());
        let stored = stored.filter(|stored| !stored.content.has_ended(now));
        let stored = stored.ok_or_else(|| AuthError::rejected("Your session has ended."))?;
        let Credentials { token, term } = stored.content.clone();
        let due = term.and_then(|term| Some((term.renewal.clone().filter(|renewal| renewal.due <= now)?, term)));
        let (Mode::Oidc(oidc), Some((renewal, term))) = (&self.mode, due) else { return Ok(Some(token)) };
        let usable = (now + SPARE < term.expires).then(|| token.clone());
        if renewal.claimed_until.is_some_and(|until| now < until) {
            return Ok(usable);
        }

        self.charge(&ClientKey::Login(login.id()))?;
        let claim = Renewal { claimed_until: Some(now + CLAIM), ..renewal.clone() };
        let claim = Credentials { token, term: Some(Validity { renewal: Some(claim), ..term.clone() }) };
        let (oidc, portal, login) = (Arc::clone(oidc), self.portal.clone(), login.clone());
        // In a task of its own, so that a browser that hangs up loses neither the claim nor the next refresh token.
        let work = async move {
            let Some(claimed) = login.replace(&portal, &stored, claim).await? else { return Ok(()) };
            renew(&oidc, &portal, &login, claimed, term, renewal).await
        };
        let work = tokio::spawn(work.in_current_span());
        if usable.is_none() {
            work.await.map_err(|error| AuthError::unavailable("a login was not renewed", error))??;
        }
        Ok(usable)
    }
}

/// Stores what came of it, which gives up the claim.
async fn renew(
    oidc: &Oidc,
    portal: &Portal,
    login: &Login,
    claimed: StoredLogin,
    term: Validity,
    renewal: Renewal,
) -> Result<(), AuthError> {
    let old = || claimed.content.token.clone();
    let ((token, expires, renewal), outcome) = match oidc.refresh(&renewal).await {
        Ok(grant) => ((grant.id_token, grant.expires, grant.renewal), Ok(())),
        Err(AuthError::Rejected(reason) | AuthError::Declined(reason)) => {
            tracing::info!("a login will end with its ID token: {reason}");
            ((old(), term.expires, None), Ok(()))
        }
        Err(outage) => ((old(), term.expires, Some(Renewal { claimed_until: None, ..renewal })), Err(outage)),
    };
    login.replace(portal, &claimed, Credentials { token, term: Some(Validity { expires, renewal, ..term }) }).await?;
    outcome
}
