//! Signing in and out. Each step ends in a redirect to a page, which shows the login again if the step failed.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Extension, Form, Router,
    extract::{ConnectInfo, Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use berth_app::urls;
use serde::Deserialize;

use super::{
    AuthError, Authenticator, ClientKey, CookieName, Login, Mode, Oidc, PlainHttp,
    logins::{Credentials, Validity},
    oidc::{Attempt, AuthorizationOptions, CallbackQuery},
    plain_http, terminal,
};
use crate::web::ui::assets::ASSETS;

/// It has to fit in a cookie, percent-encoded.
const LONGEST_RETURN: usize = 1024;

pub fn router(authenticator: &Arc<Authenticator>) -> Router {
    let leaving = Router::new().route("/auth/sign-out", post(sign_out));
    let routes = match &authenticator.mode {
        Mode::None | Mode::Proxy(_) => Router::new(),
        Mode::Token => leaving.route("/auth/sign-in", post(paste)),
        Mode::Oidc(oidc) => leaving
            .route("/auth/sign-in", get(visit_provider))
            .route("/auth/terminal", get(visit_for_terminal))
            .route("/auth/callback", get(come_back))
            .route_layer(Extension(Arc::clone(oidc))),
    };
    routes.with_state(Arc::clone(authenticator))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TokenForm {
    token: String,
    next: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NextPage {
    next: String,
}

async fn paste(
    State(authenticator): State<Arc<Authenticator>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Form(TokenForm { token, next }): Form<TokenForm>,
) -> Response {
    let login = async {
        if authenticator.cookies.are_dropped(PlainHttp::of_form(&headers)) {
            return Err(AuthError::rejected(plain_http::REASON));
        }
        authenticator.check(token.trim(), &ClientKey::at(peer.ip())).await?;
        authenticator.replace_login(&headers, &Credentials { token: token.trim().to_owned(), term: None }).await
    };
    authenticator.conclude(&headers, login.await, &next)
}

async fn visit_provider(
    State(authenticator): State<Arc<Authenticator>>,
    Extension(oidc): Extension<Arc<Oidc>>,
    headers: HeaderMap,
    Query(NextPage { next }): Query<NextPage>,
) -> Response {
    authenticator.send_to_provider(&oidc, &headers, &next, true).await
}

/// A terminal gets a login of its own, since a provider may take each refresh token only once.
async fn visit_for_terminal(
    State(authenticator): State<Arc<Authenticator>>,
    Extension(oidc): Extension<Arc<Oidc>>,
    headers: HeaderMap,
) -> Response {
    authenticator.send_to_provider(&oidc, &headers, &terminal::address(), true).await
}

async fn come_back(
    State(authenticator): State<Arc<Authenticator>>,
    Extension(oidc): Extension<Arc<Oidc>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Query(answer): Query<CallbackQuery>,
) -> Response {
    let attempt = CookieName::Attempt.read(&headers).and_then(|text| serde_json::from_str::<Attempt>(&text).ok());
    let Some(attempt) = attempt.filter(|attempt| attempt.is_answered_by(&answer)) else {
        let error = AuthError::rejected("That sign-in took too long, or was not started in this browser.");
        return authenticator.conclude(&headers, Err(error), &urls::home());
    };
    let (next, is_worth_another) = (attempt.next.clone(), attempt.may_fail_for_offline_access(&answer));
    let login = async {
        authenticator.charge(&ClientKey::at(peer.ip()))?;
        let grant = oidc.finish(attempt, answer).await?;
        let term = Some(Validity::begin(grant.expires, grant.renewal));
        let credentials = Credentials { token: grant.id_token, term };
        if next == terminal::address() {
            return Login::start(&authenticator.portal, &credentials).await;
        }
        authenticator.replace_login(&headers, &credentials).await
    };
    let login = login.await;
    if let (Err(AuthError::Declined(reason)), true) = (&login, is_worth_another) {
        tracing::info!("asking again without offline_access: {reason}");
        return authenticator.send_to_provider(&oidc, &headers, &next, false).await;
    }
    if next == terminal::address() {
        return (authenticator.cookies.clear(CookieName::Attempt), terminal::page(login)).into_response();
    }
    let unmarked = login.is_ok().then(|| authenticator.cookies.clear(CookieName::SignedOut));
    (authenticator.cookies.clear(CookieName::Attempt), unmarked, authenticator.conclude(&headers, login, &next))
        .into_response()
}

async fn sign_out(State(authenticator): State<Arc<Authenticator>>, headers: HeaderMap) -> Response {
    let Ok(token) = authenticator.end_login(&headers).await else {
        return (StatusCode::SERVICE_UNAVAILABLE, "You are still signed in: Berth cannot reach its database.\n")
            .into_response();
    };
    let cookies = authenticator.cookies.answering(&headers);
    let (farewell, mark) = match &authenticator.mode {
        // The provider may have no such page, or the person may leave it unanswered. The mark covers both.
        Mode::Oidc(oidc) => {
            (oidc.sign_out_url(token.as_deref()).await, Some(cookies.set(CookieName::SignedOut, "1".into())))
        }
        _ => (None, None),
    };
    let onward = match farewell {
        // Browsers hold a form's redirects to the page's `form-action`, which does not list the provider.
        Some(url) => {
            let page = format!(
                r#"<!DOCTYPE html><link rel="icon" href="{}"><title>Berth</title>Signing out…"#,
                urls::asset(ASSETS.icon)
            );
            ([(header::REFRESH, format!("0; url={url}"))], Html(page)).into_response()
        }
        None => Redirect::to(&urls::home()).into_response(),
    };
    (cookies.clear(CookieName::Login), mark, onward).into_response()
}

impl Authenticator {
    async fn send_to_provider(&self, oidc: &Oidc, headers: &HeaderMap, next: &str, offline_access: bool) -> Response {
        let options =
            AuthorizationOptions { fresh_login: CookieName::SignedOut.read(headers).is_some(), offline_access };
        let (url, attempt) = match oidc.begin(local(next), options).await {
            Ok(begun) => begun,
            Err(error) => return self.conclude(headers, Err(error), next),
        };
        let attempt = serde_json::to_string(&attempt).unwrap_or_default();
        (self.cookies.set(CookieName::Attempt, attempt), Redirect::to(url.as_str())).into_response()
    }

    async fn replace_login(&self, headers: &HeaderMap, content: &Credentials) -> Result<Login, AuthError> {
        self.end_login(headers).await?;
        Login::start(&self.portal, content).await
    }

    /// Returns the token that the login held, also after it had ended.
    async fn end_login(&self, headers: &HeaderMap) -> Result<Option<String>, AuthError> {
        let Some(login) = Login::of(headers) else { return Ok(None) };
        let token = login.read(&self.portal).await?.map(|stored| stored.content.token);
        login.end(&self.portal).await?;
        Ok(token)
    }

    fn conclude(&self, headers: &HeaderMap, login: Result<Login, AuthError>, next: &str) -> Response {
        let cookie = match login {
            Ok(login) => self.cookies.answering(headers).set(CookieName::Login, login.into_secret()),
            Err(error) => self.cookies.set(CookieName::Notice, error.reason().unwrap_or_default()),
        };
        (cookie, Redirect::to(&local(next))).into_response()
    }
}

/// `next` if it is one of Berth's pages, or else the start page.
fn local(next: &str) -> String {
    let home = urls::home();
    // Browsers read `\` as `/`, skip tabs and line breaks, and take what follows `//` for a host.
    let is_plain = next.len() <= LONGEST_RETURN && next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    let climbs = next.split(['/', '?', '#']).any(|part| part.to_ascii_lowercase().replace("%2e", ".") == "..");
    if is_plain && !climbs && next.starts_with(&home) && !next.starts_with("//") { next.to_owned() } else { home }
}

#[cfg(test)]
mod tests {
    use super::local;

    #[test]
    fn a_sign_in_returns_only_to_a_page_of_berth() {
        assert_eq!(local("/ns/a/launch?template=b"), "/ns/a/launch?template=b");
        for next in ["", "https://a.example", "//a.example", "/\\a.example", "/\t/a.example", "/a/%2E./b", "/é"] {
            assert_eq!(local(next), "/", "{next}");
        }
    }
}
