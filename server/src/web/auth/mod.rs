//! Who a request is from. Handlers find an [`Identity`] among its extensions, or none.
//!
//! Nothing is turned away here: without an identity the portal does nothing, and a page shows the login.

mod bearer;
mod cookies;
mod error;
mod groups;
mod logins;
mod oidc;
mod plain_http;
mod proxy;
mod renewal;
mod routes;
mod terminal;

use std::{net::SocketAddr, num::NonZeroU32, sync::Arc};

use axum::{
    Router,
    extract::{ConnectInfo, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use berth_app::sign_in::{Method, SignInState};
use berth_model::problem::Problem;
use berth_portal::{Arrival, Identity, Portal};
use governor::Quota;
use itertools::Itertools;

use self::{cookies::CookieName, error::AuthError, logins::Login, plain_http::PlainHttp};
pub use self::{
    cookies::Cookies,
    groups::ListedGroups,
    logins::TERMINAL_PREFIX,
    oidc::{ClaimMapping, OfflineAccess, Oidc, PassToken, Registration},
    proxy::{Naming, Proxy, SharedSecret},
    routes::router,
};
use super::limits::throttle::{ClientKey, Throttle};

/// Keeps a flood of credentials from the API server, the provider and the CPU.
const NEW_CREDENTIALS: Quota =
    Quota::per_second(NonZeroU32::new(10).unwrap()).allow_burst(NonZeroU32::new(50).unwrap());

#[derive(Default)]
pub struct SignIn {
    pub mode: Mode,
    pub cookies: Cookies,
}

#[derive(Default)]
pub enum Mode {
    /// Everyone is the person who started Berth.
    #[default]
    None,
    Token,
    Oidc(Arc<Oidc>),
    Proxy(Box<Proxy>),
}

/// Sign-in, with what it needs in order to check credentials.
pub struct Authenticator {
    mode: Mode,
    cookies: Cookies,
    portal: Portal,
    throttle: Throttle,
}

impl SignIn {
    pub fn is_required(&self) -> bool {
        !matches!(self.mode, Mode::None)
    }

    /// Those in which a proxy says who someone is.
    pub fn private_headers(&self) -> Vec<HeaderName> {
        let Mode::Proxy(proxy) = &self.mode else { return Vec::new() };
        match &proxy.naming {
            Naming::Token(header) => vec![header.clone()],
            Naming::Names { user_header, groups_header, .. } => {
                [user_header].into_iter().chain(groups_header).cloned().collect()
            }
        }
    }
}

impl Authenticator {
    pub fn new(SignIn { mode, cookies }: SignIn, portal: Portal) -> Arc<Self> {
        Arc::new(Self { mode, cookies, portal, throttle: Throttle::new(NEW_CREDENTIALS) })
    }

    fn charge(&self, client: &ClientKey) -> Result<(), AuthError> {
        self.throttle.allows(client).then_some(()).ok_or(AuthError::Throttled)
    }
}

pub fn identify(router: Router, authenticator: &Arc<Authenticator>) -> Router {
    router.layer(middleware::from_fn_with_state(Arc::clone(authenticator), admit))
}

/// Who a request is from, or why it is from no one.
pub fn caller(request: &Parts) -> Result<Identity, Problem> {
    let reason = || request.extensions.get::<SignInState>()?.reason.clone();
    request.extensions.get().cloned().ok_or_else(|| reason().map_or_else(Problem::signed_out, Problem::SignedOut))
}

async fn admit(
    State(authenticator): State<Arc<Authenticator>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default().to_owned();
    let login = Login::of(request.headers()).filter(|_| matches!(authenticator.mode, Mode::Token | Mode::Oidc(_)));
    request.extensions_mut().insert(Arrival { host, login: login.map(|login| login.id()) });
    let headers = request.headers();
    let (method, outcome) = match &authenticator.mode {
        Mode::None => {
            request.extensions_mut().insert(authenticator.portal.local_identity());
            return next.run(request).await;
        }
        Mode::Token => (Method::Token, authenticator.bearer(headers, peer.ip()).await),
        Mode::Oidc(_) => (Method::Oidc, authenticator.bearer(headers, peer.ip()).await),
        Mode::Proxy(proxy) => (Method::Proxy, authenticator.through(proxy, headers, peer.ip()).await),
    };
    let notice = CookieName::Notice.read(headers);
    // Said before a token is pasted, and so sent in the clear.
    let warning = (method == Method::Token && authenticator.cookies.are_dropped(PlainHttp::of_visit(headers)))
        .then(|| plain_http::REASON.to_owned());
    let state = SignInState {
        method,
        can_sign_out: method != Method::Proxy && Login::of(headers).is_some(),
        reason: outcome.as_ref().err().and_then(|error| notice.clone().or(warning).or_else(|| error.reason())),
    };
    request.extensions_mut().insert(state);
    let error = outcome.map(|identity| request.extensions_mut().insert(identity)).err();

    let mut response = next.run(request).await;
    keep_out_of_caches(response.headers_mut());
    if response.status() != StatusCode::UNAUTHORIZED {
        return response;
    }
    let shown = notice.map(|_| authenticator.cookies.clear(CookieName::Notice));
    (shown, error.unwrap_or(AuthError::Missing).explain(response)).into_response()
}

/// Only assets say that they may be kept. All else is one person's, and must not outlast their sign-out.
fn keep_out_of_caches(headers: &mut HeaderMap) {
    if headers.get(header::CACHE_CONTROL).is_none_or(|value| value == "no-cache") {
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
}

/// A header's text. Of two values one may be the client's own, so neither is believed.
fn single<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Result<Option<&'a str>, AuthError> {
    let error = |fault| AuthError::Rejected(format!("The header {name} {fault}."));
    let value = headers.get_all(name).iter().at_most_one().map_err(|_| error("was sent more than once"))?;
    value.map(|value| str::from_utf8(value.as_bytes()).map_err(|_| error("is not UTF-8"))).transpose()
}
