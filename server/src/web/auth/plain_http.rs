//! Telling that a browser has reached Berth without TLS. Berth cannot see that itself, behind a proxy that ends TLS.

use axum::http::{
    HeaderMap, Uri,
    header::{HOST, ORIGIN, UPGRADE_INSECURE_REQUESTS},
    uri::Authority,
};
use berth_model::hosts::is_loopback_in_browsers;

pub const REASON: &str = "This page came over plain HTTP, where your token can be read on its way and your browser \
    keeps no login. Open Berth at an https address, or as localhost through kubectl port-forward.";

#[derive(Clone, Copy, PartialEq)]
pub enum PlainHttp {
    Loopback,
    Network,
}

impl PlainHttp {
    /// A form names the origin of its page.
    pub fn of_form(headers: &HeaderMap) -> Option<Self> {
        let origin = Uri::try_from(headers.get(ORIGIN)?.as_bytes()).ok()?;
        Self::at(origin.authority().filter(|_| origin.scheme_str() == Some("http"))?).into()
    }

    /// Browsers send `Sec-Fetch-Mode` only where they keep secure cookies. Old ones never do, so this is a guess.
    pub fn of_visit(headers: &HeaderMap) -> Option<Self> {
        let is_secure = headers.contains_key("sec-fetch-mode")
            || headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        let host = Authority::try_from(headers.get(HOST)?.as_bytes()).ok()?;
        (headers.contains_key(UPGRADE_INSECURE_REQUESTS) && !is_secure).then(|| Self::at(&host))
    }

    fn at(host: &Authority) -> Self {
        if is_loopback_in_browsers(host.host()) { Self::Loopback } else { Self::Network }
    }
}
