//! The origins that workloads' pages are served from. Each has its own, so a browser keeps them from each other and from
//! Berth.

use std::str::FromStr;

use berth_model::hosts::is_loopback_in_browsers;
use reqwest::Url;
use sha2::{Digest, Sha256};

/// Too many for anyone to find a name whose label is another's.
const DIGITS: usize = 24;
const LONGEST_NAME: usize = 62 - DIGITS;

/// A scheme, a domain and perhaps a port.
#[derive(Clone, Debug)]
pub struct Domain(Url);

impl Domain {
    /// A Berth that is reached on loopback needs no domain, since `localhost` is one.
    pub fn beside(host: &str) -> Option<Self> {
        let mut url = Url::parse(&format!("http://{host}")).ok()?;
        let is_loopback = is_loopback_in_browsers(url.host_str()?);
        url.set_host(Some("localhost")).ok().filter(|()| is_loopback).map(|()| Self(url))
    }

    pub fn is_secure(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// The first label of a request's `Host`, if that is a workload's.
    pub fn label_in<'a>(&self, host: &'a str) -> Option<&'a str> {
        let (label, domain) = host.split(':').next()?.split_once('.')?;
        let (_, digest) = label.rsplit_once('-')?;
        let is_digest = digest.len() == DIGITS && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_digest && domain.eq_ignore_ascii_case(self.0.host_str()?)).then_some(label)
    }

    pub(crate) fn label(namespace: &str, service: &str) -> String {
        let digest = format!("{:x}", Sha256::digest(format!("{namespace}/{service}")));
        // Two hyphens in a row could pass for the start of a name in another alphabet.
        format!("{service:.LONGEST_NAME$}-{digest:.DIGITS$}").replace("--", "-")
    }

    /// Without a path.
    pub(crate) fn origin(&self, label: &str) -> String {
        format!("{}://{label}.{}", self.0.scheme(), self.0.authority())
    }
}

impl FromStr for Domain {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.replacen("*.", "", 1);
        let url = Url::parse(&if text.contains("://") { text } else { format!("https://{text}") }).ok();
        let is_origin = |url: &Url| url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization());
        let url =
            url.filter(|url| matches!(url.scheme(), "http" | "https") && url.domain().is_some() && is_origin(url));
        url.map(Self).ok_or("give a domain like apps.example.net, perhaps with a scheme and a port")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_workloads_label_under_the_domain_is_one() {
        let (domain, label) = ("*.Apps.example".parse::<Domain>().unwrap(), Domain::label("team", &"a".repeat(63)));
        assert_eq!((label.len(), domain.origin(&label)), (63, format!("https://{label}.apps.example")));
        assert_eq!(domain.label_in(&format!("{label}.apps.example:8443")), Some(&*label));
        for host in
            ["berth.apps.example", "apps.example", &format!("{label}.example"), &format!("{label}.x.apps.example")]
        {
            assert_eq!(domain.label_in(host), None, "{host}");
        }
        assert_ne!(Domain::label("a-b", "c"), Domain::label("a", "b-c"));
    }

    #[test]
    fn only_loopback_needs_no_domain() {
        for host in ["127.0.0.1:81", "localhost:81", "[::1]:81", "a.localhost:81"] {
            assert_eq!(Domain::beside(host).unwrap().origin("a"), "http://a.localhost:81");
        }
        assert!(
            ["berth.example", "10.0.0.1:81", "localhost.example"].iter().all(|host| Domain::beside(host).is_none())
        );
    }
}
