//! Which hosts are this machine.

use std::net::IpAddr;

/// An address of IPv6 may have its brackets.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// Browsers also take any name under `localhost` for loopback.
pub fn is_loopback_in_browsers(host: &str) -> bool {
    is_loopback(host) || host.ends_with(".localhost")
}
