//! The browser's trips to the provider: the code flow with PKCE, and the sign-out.

use berth_app::urls;
use jiff::Timestamp;
use openidconnect::{
    AuthorizationCode, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, LogoutRequest, Nonce,
    PkceCodeChallenge, PkceCodeVerifier, PostLogoutRedirectUrl, RedirectUrl, RequestTokenError, Scope, TokenResponse,
    core::{CoreAuthenticationFlow, CoreClient},
    url::Url,
};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::{IdToken, Oidc, Refusal, Registration};

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

/// A sign-in that is under way. The browser keeps it, so that any replica can finish it and strangers fill no table.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    state: CsrfToken,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
    /// The page to return to.
    pub next: String,
}

/// The query with which the provider sends the browser back.
#[derive(Deserialize)]
pub struct Answer {
    #[serde(default)]
    state: String,
    code: Option<AuthorizationCode>,
    error: Option<String>,
}

impl Attempt {
    pub fn is_answered_by(&self, answer: &Answer) -> bool {
        self.state.secret().as_bytes().ct_eq(answer.state.as_bytes()).into()
    }
}

impl Oidc {
    pub(crate) async fn begin(&self, next: String) -> Result<(Url, Attempt), Refusal> {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let client = self.client().await?;
        let scopes = self.registration.scopes.iter().filter(|scope| *scope != "openid").cloned().map(Scope::new);
        let (url, state, nonce) = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(scopes)
            .set_pkce_challenge(challenge)
            .url();
        Ok((url, Attempt { state, nonce, verifier, next }))
    }

    /// Trades the code for an ID token, and returns that with its expiry.
    pub(crate) async fn finish(&self, attempt: Attempt, answer: Answer) -> Result<(String, Timestamp), Refusal> {
        let Some(code) = answer.code else { return Err(declined(answer.error.as_deref().unwrap_or_default())) };
        let client = self.client().await?;
        let request = client.exchange_code(code).map_err(|error| Refusal::unavailable("no token endpoint", error))?;
        let reply = request.set_pkce_verifier(attempt.verifier).request_async(&self.provider.http).await;
        let reply = reply.map_err(|error| match error {
            RequestTokenError::ServerResponse(reply) => declined(reply.error().as_ref()),
            RequestTokenError::Request(error) => Refusal::unavailable("cannot reach the OpenID provider", error),
            // The rest may quote the reply, and so a token.
            _ => Refusal::rejected("The provider's answer cannot be read."),
        })?;
        let token = reply.id_token().ok_or_else(|| Refusal::rejected("The provider sent no ID token."))?.to_string();
        let expires = self.read(&token, Some(&attempt.nonce)).await?.until;
        Ok((token, expires))
    }

    /// Where the provider ends its own session, if it offers that.
    pub(crate) async fn sign_out_url(&self, token: &str) -> Option<Url> {
        let endpoint = self.provider.metadata().await.ok()?.additional_metadata().end_session_endpoint.clone()?;
        let request = LogoutRequest::from(endpoint)
            .set_id_token_hint(&token.parse::<IdToken>().ok()?)
            .set_client_id(self.registration.client_id.clone())
            .set_post_logout_redirect_uri(PostLogoutRedirectUrl::from_url(self.public(&urls::home())));
        Some(request.http_get_url())
    }

    async fn client(&self) -> Result<Client, Refusal> {
        let Registration { client_id, client_secret, .. } = &self.registration;
        let metadata = self.provider.metadata().await?.as_ref().clone();
        Ok(CoreClient::from_provider_metadata(metadata, client_id.clone(), client_secret.clone())
            .set_redirect_uri(RedirectUrl::from_url(self.public(&urls::sign_in_callback()))))
    }

    fn public(&self, path: &str) -> Url {
        let mut url = self.registration.origin.clone();
        url.set_path(path);
        url
    }
}

/// Repeats an error only if it looks like one of OAuth's codes.
fn declined(code: &str) -> Refusal {
    let is_code = (1..=40).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let detail = if is_code { format!(" ({code})") } else { String::new() };
    Refusal::Rejected(format!("The provider did not sign you in{detail}."))
}
