//! Tokens, whether Kubernetes or an OpenID provider vouches for them, and whether a header or a login holds them.

use std::net::IpAddr;

use axum::http::{HeaderMap, header::AUTHORIZATION};
use berth_portal::Identity;

use super::{AuthError, Authenticator, ClientKey, Login, Mode, TERMINAL_PREFIX, single};

const LONGEST_TOKEN: usize = 32 << 10;

pub(super) fn token(headers: &HeaderMap) -> Result<Option<&str>, AuthError> {
    let credentials = single(headers, &AUTHORIZATION)?.and_then(|value| value.split_once(' '));
    Ok(credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim()))
}

impl Authenticator {
    /// A token in the header decides alone: a bad one does not fall back on the cookie.
    pub(super) async fn bearer(&self, headers: &HeaderMap, peer: IpAddr) -> Result<Identity, AuthError> {
        if let Some(token) = token(headers)?.filter(|token| !token.starts_with(TERMINAL_PREFIX)) {
            return self.check(token, &ClientKey::at(peer)).await;
        }
        let login = Login::of(headers).ok_or(AuthError::Missing)?;
        self.check(&self.token_of(&login).await?, &ClientKey::Login(login.id())).await
    }

    pub(super) async fn check(&self, token: &str, client: &ClientKey) -> Result<Identity, AuthError> {
        if token.is_empty() || token.len() > LONGEST_TOKEN || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(AuthError::rejected("That is not a token. A token is one word, of at most 32 KiB."));
        }
        let remembered = match &self.mode {
            Mode::Oidc(oidc) => oidc.verified(token),
            _ => self.portal.reviewed(token).await,
        };
        if let Some(identity) = remembered {
            return Ok(identity);
        }
        self.charge(client)?;
        match &self.mode {
            Mode::Oidc(oidc) => oidc.verify(token, &self.portal).await,
            _ => Ok(self.portal.review_token(token).await?),
        }
    }
}
