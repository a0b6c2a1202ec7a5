//! Identity from the headers of a proxy that has already signed the person in.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName};
use berth_portal::Identity;
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{Refusal, single};

const SECRET_HEADER: HeaderName = HeaderName::from_static("x-berth-proxy-secret");

pub struct Proxy {
    pub user_header: HeaderName,
    /// What the proxy puts before each user's name.
    pub user_prefix: String,
    pub groups_header: Option<HeaderName>,
    pub peers: Vec<IpNet>,
    pub secret: Option<SharedSecret>,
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

impl Proxy {
    pub(super) fn identify(&self, headers: &HeaderMap, peer: IpAddr) -> Result<Identity, Refusal> {
        if !self.is_sender(headers, peer.to_canonical())? {
            return Err(Refusal::rejected("This request did not come through the proxy that Berth trusts."));
        }
        let fault = |fault| Refusal::Rejected(format!("The proxy's header {} {fault}.", self.user_header));
        let user = single(headers, &self.user_header)?.ok_or_else(|| fault("is missing"))?;
        let user = user.strip_prefix(self.user_prefix.as_str()).ok_or_else(|| fault("lacks its prefix"))?;
        let groups = self.groups_header.as_ref().map(|name| single(headers, name)).transpose()?.flatten();
        Ok(Identity::asserted(user, groups.into_iter().flat_map(|groups| groups.split(',')))?)
    }

    /// Each proof that is configured must hold, and there must be one.
    fn is_sender(&self, headers: &HeaderMap, peer: IpAddr) -> Result<bool, Refusal> {
        let is_peer = self.peers.iter().any(|network| network.contains(&peer));
        let Some(secret) = &self.secret else { return Ok(is_peer) };
        let has_secret = single(headers, &SECRET_HEADER)?.is_some_and(|offered| secret.matches(offered));
        Ok(has_secret && (is_peer || self.peers.is_empty()))
    }
}
