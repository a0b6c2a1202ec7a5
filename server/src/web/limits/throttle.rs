//! An allowance of requests for each caller.

use std::{
    net::{IpAddr, Ipv6Addr},
    sync::atomic::{AtomicUsize, Ordering},
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

const CHECKS_BETWEEN_SWEEPS: usize = 1024;

/// Whose allowance a check is taken from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ClientKey {
    Network(IpAddr),
    /// A login has its own, so that a flood through the same ingress signs no one out.
    Login(String),
    User(String),
}

pub struct Throttle {
    limiter: DefaultKeyedRateLimiter<ClientKey>,
    checks: AtomicUsize,
}

impl ClientKey {
    /// One IPv6 host commonly has a whole /64.
    pub fn at(peer: IpAddr) -> Self {
        Self::Network(match peer.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
            address => address,
        })
    }
}

impl Throttle {
    pub fn new(quota: Quota) -> Self {
        Self { limiter: RateLimiter::keyed(quota), checks: AtomicUsize::new(0) }
    }

    /// Takes one from the allowance. Whoever has all of theirs again is forgotten, which bounds the memory.
    pub fn allows(&self, client: &ClientKey) -> bool {
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_BETWEEN_SWEEPS) {
            self.limiter.retain_recent();
        }
        self.limiter.check_key(client).is_ok()
    }
}
