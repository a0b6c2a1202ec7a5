//! Berth's cookies. No script can read one, and no other site can send one with a write.

use std::time::Duration;

use axum::http::HeaderMap;
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use berth_app::urls;

use super::PlainHttp;

#[derive(Clone, Copy, Default)]
pub struct Cookies {
    /// Whether browsers reach Berth without TLS, which is allowed only on loopback.
    pub over_plain_http: bool,
}

#[derive(Clone, Copy)]
pub enum CookieName {
    /// The secret of a [`Login`](super::Login).
    Login,
    /// What a visit to the OpenID provider must come back with.
    Attempt,
    /// Why a sign-in failed, on its way to the page that shows it.
    Notice,
    /// Someone has signed out in this browser, and the provider may still know them.
    SignedOut,
}

impl CookieName {
    pub fn read(self, headers: &HeaderMap) -> Option<String> {
        CookieJar::from_headers(headers).get(self.as_str()).map(|cookie| cookie.value().to_owned())
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::Login => "berth-login",
            Self::Attempt => "berth-attempt",
            Self::Notice => "berth-notice",
            Self::SignedOut => "berth-signed-out",
        }
    }

    fn lifetime(self) -> Option<Duration> {
        match self {
            // The server ends a login. The cookie stays, so that the next page can say so.
            Self::Login => None,
            Self::Attempt => Some(Duration::from_secs(600)),
            Self::Notice => Some(Duration::from_secs(30)),
            Self::SignedOut => Some(Duration::from_hours(365 * 24)),
        }
    }
}

impl Cookies {
    /// For the reply to a form. Safari keeps no secure cookie from loopback, as through a forwarded port.
    pub(super) fn answering(self, form: &HeaderMap) -> Self {
        Self { over_plain_http: self.over_plain_http || PlainHttp::of_form(form) == Some(PlainHttp::Loopback) }
    }

    pub(super) fn are_dropped(self, reached_by: Option<PlainHttp>) -> bool {
        !self.over_plain_http && reached_by == Some(PlainHttp::Network)
    }

    pub(super) fn set(self, name: CookieName, value: String) -> CookieJar {
        CookieJar::new().add(self.cookie(name, value))
    }

    pub(super) fn clear(self, name: CookieName) -> CookieJar {
        let mut cookie = self.cookie(name, String::new());
        cookie.make_removal();
        CookieJar::new().add(cookie)
    }

    fn cookie(self, name: CookieName, value: String) -> Cookie<'static> {
        let path = format!("/{}", urls::home().trim_matches('/'));
        let cookie = Cookie::build((name.as_str(), value)).path(path).http_only(true).same_site(SameSite::Lax);
        // A notice holds no secret, and may have to say that the other cookies are dropped.
        let cookie = cookie.secure(!self.over_plain_http && !matches!(name, CookieName::Notice));
        match name.lifetime().and_then(|lifetime| lifetime.try_into().ok()) {
            Some(lifetime) => cookie.max_age(lifetime).build(),
            None => cookie.build(),
        }
    }
}
