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
use jiff::Timestamp;
use serde::Deserialize;

use super::{
    Crumb, Gate, Login, Mode, Oidc, Payer, Refusal,
    oidc::{Answer, Attempt},
};
use crate::web::ui::assets::ASSETS;

/// It has to fit in a cookie, percent-encoded.
const LONGEST_RETURN: usize = 1024;

pub fn router(gate: &Arc<Gate>) -> Router {
    let leaving = Router::new().route("/auth/sign-out", post(sign_out));
    let routes = match &gate.mode {
        Mode::None | Mode::Proxy(_) => Router::new(),
        Mode::Token => leaving.route("/auth/sign-in", post(paste)),
        Mode::Oidc(oidc) => leaving
            .route("/auth/sign-in", get(visit_provider))
            .route("/auth/callback", get(come_back))
            .route_layer(Extension(Arc::clone(oidc))),
    };
    routes.with_state(Arc::clone(gate))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pasted {
    token: String,
    next: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wish {
    next: String,
}

async fn paste(
    State(gate): State<Arc<Gate>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Form(Pasted { token, next }): Form<Pasted>,
) -> Response {
    let login = async {
        gate.check(token.trim(), &Payer::at(peer.ip())).await?;
        gate.replace_login(&headers, token.trim(), None).await
    };
    gate.conclude(login.await, &next)
}

async fn visit_provider(
    State(gate): State<Arc<Gate>>,
    Extension(oidc): Extension<Arc<Oidc>>,
    Query(Wish { next }): Query<Wish>,
) -> Response {
    let (url, attempt) = match oidc.begin(local(&next)).await {
        Ok(begun) => begun,
        Err(refusal) => return gate.conclude(Err(refusal), &next),
    };
    let attempt = serde_json::to_string(&attempt).unwrap_or_default();
    (gate.cookies.set(Crumb::Attempt, attempt), Redirect::to(url.as_str())).into_response()
}

async fn come_back(
    State(gate): State<Arc<Gate>>,
    Extension(oidc): Extension<Arc<Oidc>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Query(answer): Query<Answer>,
) -> Response {
    let attempt = Crumb::Attempt.read(&headers).and_then(|text| serde_json::from_str::<Attempt>(&text).ok());
    let Some(attempt) = attempt.filter(|attempt| attempt.is_answered_by(&answer)) else {
        let refusal = Refusal::rejected("That sign-in took too long, or was not started in this browser.");
        return gate.conclude(Err(refusal), &urls::home());
    };
    let next = attempt.next.clone();
    let login = async {
        gate.charge(&Payer::at(peer.ip()))?;
        let (token, expires) = oidc.finish(attempt, answer).await?;
        gate.replace_login(&headers, &token, Some(expires)).await
    };
    (gate.cookies.clear(Crumb::Attempt), gate.conclude(login.await, &next)).into_response()
}

async fn sign_out(State(gate): State<Arc<Gate>>, headers: HeaderMap) -> Response {
    let Ok(token) = gate.end_login(&headers).await else {
        return (StatusCode::SERVICE_UNAVAILABLE, "You are still signed in: Berth cannot reach its database.\n")
            .into_response();
    };
    let farewell = match (&gate.mode, token) {
        (Mode::Oidc(oidc), Some(token)) => oidc.sign_out_url(&token).await,
        _ => None,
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
    (gate.cookies.clear(Crumb::Login), onward).into_response()
}

impl Gate {
    async fn replace_login(
        &self,
        headers: &HeaderMap,
        token: &str,
        expires: Option<Timestamp>,
    ) -> Result<Login, Refusal> {
        self.end_login(headers).await?;
        Login::start(&self.portal, token, expires).await
    }

    /// Returns the token that the login held.
    async fn end_login(&self, headers: &HeaderMap) -> Result<Option<String>, Refusal> {
        let Some(login) = Login::of(headers) else { return Ok(None) };
        let token = login.token(&self.portal).await?;
        login.end(&self.portal).await?;
        Ok(token)
    }

    fn conclude(&self, login: Result<Login, Refusal>, next: &str) -> Response {
        let cookie = match login {
            Ok(login) => self.cookies.set(Crumb::Login, login.into_secret()),
            Err(refusal) => self.cookies.set(Crumb::Notice, refusal.reason().unwrap_or_default()),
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
