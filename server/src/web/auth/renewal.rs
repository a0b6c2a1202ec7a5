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
    Gate, Login, Mode, Oidc, Payer, Refusal,
    logins::{Content, Renewal, Stored, Term},
};

/// It outlasts the provider's timeouts, and runs out only if the replica that made the claim has died.
const CLAIM: SignedDuration = SignedDuration::from_secs(45);
/// A token with less left might expire on its way to the API server.
const SPARE: SignedDuration = SignedDuration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(15);
const PAUSE: Duration = Duration::from_millis(100);

impl Gate {
    /// A request waits for a renewal only if the old token will not do.
    pub(super) async fn token_of(&self, login: &Login) -> Result<String, Refusal> {
        let current = async {
            loop {
                if let Some(token) = self.try_token_of(login).await? {
                    return Ok(token);
                }
                sleep(PAUSE).await;
            }
        };
        timeout(PATIENCE, current).await.map_err(|error| Refusal::unavailable("a login was not renewed", error))?
    }

    /// `None` if it is worth reading the login again.
    async fn try_token_of(&self, login: &Login) -> Result<Option<String>, Refusal> {
        let (stored, now) = (login.read(&self.portal).await?, Timestamp::now());
        let stored = stored.filter(|stored| !stored.content.has_ended(now));
        let stored = stored.ok_or_else(|| Refusal::rejected("Your session has ended."))?;
        let Content { token, term } = stored.content.clone();
        let due = term.and_then(|term| Some((term.renewal.clone().filter(|renewal| renewal.due <= now)?, term)));
        let (Mode::Oidc(oidc), Some((renewal, term))) = (&self.mode, due) else { return Ok(Some(token)) };
        let usable = (now + SPARE < term.expires).then(|| token.clone());
        if renewal.claimed_until.is_some_and(|until| now < until) {
            return Ok(usable);
        }

        self.charge(&Payer::Login(login.id()))?;
        let claim = Renewal { claimed_until: Some(now + CLAIM), ..renewal.clone() };
        let claim = Content { token, term: Some(Term { renewal: Some(claim), ..term.clone() }) };
        let (oidc, portal, login) = (Arc::clone(oidc), self.portal.clone(), login.clone());
        // In a task of its own, so that a browser that hangs up loses neither the claim nor the next refresh token.
        let work = async move {
            let Some(claimed) = login.replace(&portal, &stored, claim).await? else { return Ok(()) };
            renew(&oidc, &portal, &login, claimed, term, renewal).await
        };
        let work = tokio::spawn(work.in_current_span());
        if usable.is_none() {
            work.await.map_err(|error| Refusal::unavailable("a login was not renewed", error))??;
        }
        Ok(usable)
    }
}

/// Stores what came of it, which gives up the claim.
async fn renew(
    oidc: &Oidc,
    portal: &Portal,
    login: &Login,
    claimed: Stored,
    term: Term,
    renewal: Renewal,
) -> Result<(), Refusal> {
    let old = || claimed.content.token.clone();
    let ((token, expires, renewal), outcome) = match oidc.refresh(&renewal).await {
        Ok(grant) => ((grant.id_token, grant.expires, grant.renewal), Ok(())),
        Err(Refusal::Rejected(reason) | Refusal::Declined(reason)) => {
            tracing::info!("a login will end with its ID token: {reason}");
            ((old(), term.expires, None), Ok(()))
        }
        Err(outage) => ((old(), term.expires, Some(Renewal { claimed_until: None, ..renewal })), Err(outage)),
    };
    login.replace(portal, &claimed, Content { token, term: Some(Term { expires, renewal, ..term }) }).await?;
    outcome
}
