//! Where Berth reaches a Service. Only whoever runs the server says so, and a request can fill in nothing but names.

use std::str::FromStr;

use berth_model::{names, problem::Problem};
use reqwest::Url;

/// A URL in which `{service}`, `{namespace}` and `{port}` stand for a Service's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AddressPattern(String);

impl AddressPattern {
    pub const IN_CLUSTER: &str = "http://{service}.{namespace}.svc.cluster.local:{port}";

    pub fn url(&self, namespace: &str, service: &str, port: u16) -> Result<Url, Problem> {
        self.filled(namespace, service, port).map_err(|cause| {
            Problem::Rejected(format!("The service {service} in namespace {namespace} has no address. {cause}"))
        })
    }

    /// Only single DNS labels are filled in: a dot or a slash would name another host.
    fn filled(&self, namespace: &str, service: &str, port: u16) -> Result<Url, String> {
        [namespace, service].into_iter().try_for_each(|name| names::dns_label(name, 63))?;
        let text =
            self.0.replace("{service}", service).replace("{namespace}", namespace).replace("{port}", &port.to_string());
        if text.contains(['{', '}']) {
            return Err("Only {service}, {namespace} and {port} can be filled in.".to_owned());
        }
        let url = Url::parse(&text).ok().filter(|url| url.scheme() == "http");
        url.ok_or_else(|| format!("Write an http URL, like {}.", Self::IN_CLUSTER))
    }
}

impl Default for AddressPattern {
    fn default() -> Self {
        Self(Self::IN_CLUSTER.to_owned())
    }
}

impl FromStr for AddressPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pattern = Self(text.to_owned());
        pattern.filled("default", "head", 80).map(|_| pattern)
    }
}
