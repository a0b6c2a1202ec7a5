//! What the provider's token endpoint gives, for a code or for a refresh token.

use jiff::{SignedDuration, Timestamp};
use openidconnect::{
    HttpClientError, Nonce, OAuth2TokenResponse, RefreshToken, RequestTokenError, TokenResponse,
    core::{CoreRequestTokenError, CoreTokenResponse},
};

use super::{AuthError, Oidc, Verified};
use crate::web::auth::logins::Renewal;

/// How long before its expiry an ID token is renewed, unless that is over half its life.
const LEAD: SignedDuration = SignedDuration::from_mins(1);

pub struct Grant {
    pub id_token: String,
    pub expires: Timestamp,
    pub renewal: Option<Renewal>,
}

impl Oidc {
    /// Only after [`AuthError::Unavailable`] is it any use to try again.
    pub(in crate::web::auth) async fn refresh(&self, renewal: &Renewal) -> Result<Grant, AuthError> {
        let client = self.client().await?;
        let request = client.exchange_refresh_token(&renewal.refresh_token);
        let request = request.map_err(|error| AuthError::unavailable("no token endpoint", error))?;
        let reply = request.request_async(&self.provider.http).await.map_err(token_error)?;
        // A provider that does not rotate refresh tokens sends none.
        let grant = self.grant(&reply, None, reply.refresh_token().or(Some(&renewal.refresh_token))).await?;
        let is_same_person = grant.renewal.as_ref().is_some_and(|next| next.subject == renewal.subject);
        if is_same_person { Ok(grant) } else { Err(AuthError::rejected("The new ID token is someone else's.")) }
    }

    pub(super) async fn grant(
        &self,
        reply: &CoreTokenResponse,
        nonce: Option<&Nonce>,
        refresh_token: Option<&RefreshToken>,
    ) -> Result<Grant, AuthError> {
        let id_token =
            reply.id_token().ok_or_else(|| AuthError::rejected("The provider sent no ID token."))?.to_string();
        let Verified { until: expires, subject, .. } = self.read(&id_token, nonce).await?;
        let lead = LEAD.min(expires.duration_since(Timestamp::now()) / 2);
        let due = expires.checked_sub(lead).unwrap_or(expires);
        let renewal =
            refresh_token.cloned().map(|refresh_token| Renewal { refresh_token, subject, due, claimed_until: None });
        Ok(Grant { id_token, expires, renewal })
    }
}

pub(super) fn token_error(error: CoreRequestTokenError<HttpClientError<reqwest::Error>>) -> AuthError {
    let outage = |cause: anyhow::Error| AuthError::unavailable("the OpenID provider gave no token", cause);
    match error {
        RequestTokenError::ServerResponse(reply) => match reply.error().as_ref() {
            code @ ("server_error" | "temporarily_unavailable") => outage(anyhow::anyhow!("{code}")),
            code => declined(code),
        },
        RequestTokenError::Request(error) => outage(error.into()),
        // The rest may quote the reply, and so a token. A gateway's error page is one of them.
        _ => outage(anyhow::anyhow!("its answer cannot be read")),
    }
}

/// Repeats an error only if it looks like one of OAuth's codes.
pub(super) fn declined(code: &str) -> AuthError {
    let is_code = (1..=40).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let detail = if is_code { format!(" ({code})") } else { String::new() };
    AuthError::Declined(format!("The provider did not sign you in{detail}."))
}
