//! Keeps a flood of credentials from the API server, the provider and the CPU.

use std::{
    net::{IpAddr, Ipv6Addr},
    num::NonZeroU32,
    sync::atomic::{AtomicUsize, Ordering},
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::Refusal;

const QUOTA: Quota = Quota::per_second(NonZeroU32::new(10).unwrap()).allow_burst(NonZeroU32::new(50).unwrap());
const CHECKS_BETWEEN_SWEEPS: usize = 1024;

/// Whose allowance a check is taken from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Payer {
    Network(IpAddr),
    /// A login has its own, so that a flood through the same ingress signs no one out.
    Login(String),
}

pub struct Throttle {
    limiter: DefaultKeyedRateLimiter<Payer>,
    checks: AtomicUsize,
}

impl Payer {
    /// One IPv6 host commonly has a whole /64.
    pub fn at(peer: IpAddr) -> Self {
        Self::Network(match peer.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
            address => address,
        })
    }
}

impl Default for Throttle {
    fn default() -> Self {
        Self { limiter: RateLimiter::keyed(QUOTA), checks: AtomicUsize::new(0) }
    }
}

impl Throttle {
    pub fn charge(&self, payer: &Payer) -> Result<(), Refusal> {
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_BETWEEN_SWEEPS) {
            self.limiter.retain_recent();
        }
        self.limiter.check_key(payer).map_err(|_| Refusal::Throttled)
    }
}
