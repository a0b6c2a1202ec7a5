//! The browser's trips to the provider: the code flow with PKCE, and the sign-out.

use berth_app::urls;
use clap::ValueEnum;
use openidconnect::{
    AuthorizationCode, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, LogoutRequest, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, PostLogoutRedirectUrl, RedirectUrl, Scope,
    core::{CoreAuthPrompt, CoreAuthenticationFlow, CoreClient},
    url::Url,
};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::{
    AuthError, IdToken, Oidc, Registration,
    grant::{Grant, declined, token_error},
};

const OFFLINE_ACCESS: &str = "offline_access";

pub(super) type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum OfflineAccess {
    /// If the provider lists it
    Ask,
    /// Likewise, with prompt=consent, which some providers demand for it
    Consent,
    /// A refresh token that the provider gives anyway is still used
    Never,
}

/// What a visit to the provider asks for.
#[derive(Clone, Copy)]
pub struct AuthorizationOptions {
    /// That the person proves who they are, even if the provider has a session.
    pub fresh_login: bool,
    pub offline_access: bool,
}

/// A sign-in that is under way. The browser keeps it, so that any replica can finish it and strangers fill no table.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    state: CsrfToken,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
    /// The page to return to.
    pub next: String,
    #[serde(default)]
    asks_offline_access: bool,
}

/// The query with which the provider sends the browser back.
#[derive(Deserialize)]
pub struct CallbackQuery {
    #[serde(default)]
    state: String,
    code: Option<AuthorizationCode>,
    error: Option<String>,
}

impl Attempt {
    pub fn is_answered_by(&self, answer: &CallbackQuery) -> bool {
        self.state.secret().as_bytes().ct_eq(answer.state.as_bytes()).into()
    }

    /// A provider may list `offline_access` and yet refuse it to this client or this person.
    pub fn may_fail_for_offline_access(&self, answer: &CallbackQuery) -> bool {
        self.asks_offline_access && answer.error.as_deref() != Some("access_denied")
    }
}

impl Oidc {
    pub(in crate::web::auth) async fn begin(
        &self,
        next: String,
        options: AuthorizationOptions,
    ) -> Result<(Url, Attempt), AuthError> {
        let Registration { scopes, offline_access, .. } = &self.registration;
        let (client, metadata) = (self.client().await?, self.provider.metadata().await?);
        let is_listed = metadata.scopes_supported().into_iter().flatten().any(|scope| **scope == OFFLINE_ACCESS);
        let is_named = scopes.iter().any(|scope| scope == OFFLINE_ACCESS);
        let asks_offline_access =
            options.offline_access && is_listed && !is_named && *offline_access != OfflineAccess::Never;
        let scopes = scopes.iter().map(String::as_str).filter(|scope| *scope != "openid");
        let scopes = scopes.chain(asks_offline_access.then_some(OFFLINE_ACCESS));

        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let mut request = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(scopes.map(|scope| Scope::new(scope.to_owned())))
            .set_pkce_challenge(challenge);
        if options.fresh_login {
            request = request.add_prompt(CoreAuthPrompt::Login);
        }
        if (asks_offline_access || is_named) && *offline_access == OfflineAccess::Consent {
            request = request.add_prompt(CoreAuthPrompt::Consent);
        }
        let (url, state, nonce) = request.url();
        Ok((url, Attempt { state, nonce, verifier, next, asks_offline_access }))
    }

    /// Trades the code for tokens.
    pub(in crate::web::auth) async fn finish(
        &self,
        attempt: Attempt,
        answer: CallbackQuery,
    ) -> Result<Grant, AuthError> {
        let Some(code) = answer.code else { return Err(declined(answer.error.as_deref().unwrap_or_default())) };
        let client = self.client().await?;
        let request = client.exchange_code(code).map_err(|error| AuthError::unavailable("no token endpoint", error))?;
        let reply = request.set_pkce_verifier(attempt.verifier).request_async(&self.provider.http).await;
        let reply = reply.map_err(token_error)?;
        self.grant(&reply, Some(&attempt.nonce), reply.refresh_token()).await
    }

    /// Where the provider ends its own session, if it offers that. The token may have expired.
    pub(in crate::web::auth) async fn sign_out_url(&self, token: Option<&str>) -> Option<Url> {
        let endpoint = self.provider.metadata().await.ok()?.additional_metadata().end_session_endpoint.clone()?;
        let mut request = LogoutRequest::from(endpoint)
            .set_client_id(self.registration.client_id.clone())
            .set_post_logout_redirect_uri(PostLogoutRedirectUrl::from_url(self.public(&urls::home())));
        if let Some(hint) = token.and_then(|token| token.parse::<IdToken>().ok()) {
            request = request.set_id_token_hint(&hint);
        }
        Some(request.http_get_url())
    }

    pub(super) async fn client(&self) -> Result<Client, AuthError> {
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
