//! Identity from the headers of a proxy that has already signed the person in.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName};
use berth_portal::Identity;
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{AuthError, Authenticator, ClientKey, ListedGroups, single};

const SECRET_HEADER: HeaderName = HeaderName::from_static("x-berth-proxy-secret");

pub struct Proxy {
    pub naming: Naming,
    pub peers: Vec<IpNet>,
    pub secret: Option<SharedSecret>,
}

/// How the proxy tells who a request is from.
pub enum Naming {
    /// By a header with a token that the API server takes, with or without `Bearer`.
    Token(HeaderName),
    Names {
        user_header: HeaderName,
        /// What the proxy puts before each user's name.
        user_prefix: String,
        groups_header: Option<HeaderName>,
        listed_groups: ListedGroups,
    },
}

/// Kept as a hash, so that a comparison does not give away its length either.
pub struct SharedSecret([u8; 32]);

impl SharedSecret {
    pub fn new(secret: &str) -> Self {
        Self(Sha256::digest(secret).into())
    }

    fn matches(&self, offered: &str) -> bool {
        self.0.as_slice().ct_eq(Self::new(offered).0.as_slice()).into()
    }
}

impl Authenticator {
    pub(super) async fn through(
        &self,
        proxy: &Proxy,
        headers: &HeaderMap,
        peer: IpAddr,
    ) -> Result<Identity, AuthError> {
        if !proxy.is_sender(headers, peer.to_canonical())? {
            return Err(AuthError::rejected("This request did not come through the proxy that Berth trusts."));
        }
        let fault = |header: &HeaderName, fault| AuthError::Rejected(format!("The proxy's header {header} {fault}."));
        let required = |header| single(headers, header)?.ok_or_else(|| fault(header, "is missing"));
        match &proxy.naming {
            Naming::Token(header) => {
                let text = required(header)?;
                let bearer = text.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
                let token = bearer.map_or(text, |(_, token)| token.trim());
                // Everyone has the proxy's address, so each token has an allowance of its own.
                self.check(token, &ClientKey::Login(format!("{:x}", Sha256::digest(token)))).await
            }
            Naming::Names { user_header, user_prefix, groups_header, listed_groups } => {
                let user = required(user_header)?.strip_prefix(user_prefix.as_str());
                let user = user.ok_or_else(|| fault(user_header, "lacks its prefix"))?;
                let groups = groups_header.as_ref().map(|name| single(headers, name)).transpose()?.flatten();
                let groups = groups.into_iter().flat_map(|groups| groups.split(','));
                Ok(Identity::asserted(user, groups.filter(|group| listed_groups.keeps(group)))?)
            }
        }
    }
}

impl Proxy {
    /// Each proof that is configured must hold, and there must be one.
    fn is_sender(&self, headers: &HeaderMap, peer: IpAddr) -> Result<bool, AuthError> {
        let is_peer = self.peers.iter().any(|network| network.contains(&peer));
        let Some(secret) = &self.secret else { return Ok(is_peer) };
        let has_secret = single(headers, &SECRET_HEADER)?.is_some_and(|offered| secret.matches(offered));
        Ok(has_secret && (is_peer || self.peers.is_empty()))
    }
}
