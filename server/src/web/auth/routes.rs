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
    Crumb, Gate, Login, Mode, Oidc, Payer, PlainHttp, Refusal,
    logins::{Content, Term},
    oidc::{Answer, Attempt, Wishes},
    plain_http,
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
        if gate.cookies.are_dropped(PlainHttp::of_form(&headers)) {
            return Err(Refusal::rejected(plain_http::REASON));
        }
        gate.check(token.trim(), &Payer::at(peer.ip())).await?;
        gate.replace_login(&headers, &Content { token: token.trim().to_owned(), term: None }).await
    };
    gate.conclude(&headers, login.await, &next)
}

async fn visit_provider(
    State(gate): State<Arc<Gate>>,
    Extension(oidc): Extension<Arc<Oidc>>,
    headers: HeaderMap,
    Query(Wish { next }): Query<Wish>,
) -> Response {
    gate.send_to_provider(&oidc, &headers, &next, true).await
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
        return gate.conclude(&headers, Err(refusal), &urls::home());
    };
    let (next, is_worth_another) = (attempt.next.clone(), attempt.may_fail_for_offline_access(&answer));
    let login = async {
        gate.charge(&Payer::at(peer.ip()))?;
        let grant = oidc.finish(attempt, answer).await?;
        let term = Some(Term::begin(grant.expires, grant.renewal));
        gate.replace_login(&headers, &Content { token: grant.id_token, term }).await
    };
    let login = login.await;
    if let (Err(Refusal::Declined(reason)), true) = (&login, is_worth_another) {
        tracing::info!("asking again without offline_access: {reason}");
        return gate.send_to_provider(&oidc, &headers, &next, false).await;
    }
    let unmarked = login.is_ok().then(|| gate.cookies.clear(Crumb::SignedOut));
    (gate.cookies.clear(Crumb::Attempt), unmarked, gate.conclude(&headers, login, &next)).into_response()
}

async fn sign_out(State(gate): State<Arc<Gate>>, headers: HeaderMap) -> Response {
    let Ok(token) = gate.end_login(&headers).await else {
        return (StatusCode::SERVICE_UNAVAILABLE, "You are still signed in: Berth cannot reach its database.\n")
            .into_response();
    };
    let cookies = gate.cookies.answering(&headers);
    let (farewell, mark) = match &gate.mode {
        // The provider may have no such page, or the person may leave it unanswered. The mark covers both.
        Mode::Oidc(oidc) => {
            (oidc.sign_out_url(token.as_deref()).await, Some(cookies.set(Crumb::SignedOut, "1".into())))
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
    (cookies.clear(Crumb::Login), mark, onward).into_response()
}

impl Gate {
    async fn send_to_provider(&self, oidc: &Oidc, headers: &HeaderMap, next: &str, offline_access: bool) -> Response {
        let wishes = Wishes { fresh_login: Crumb::SignedOut.read(headers).is_some(), offline_access };
        let (url, attempt) = match oidc.begin(local(next), wishes).await {
            Ok(begun) => begun,
            Err(refusal) => return self.conclude(headers, Err(refusal), next),
        };
        let attempt = serde_json::to_string(&attempt).unwrap_or_default();
        (self.cookies.set(Crumb::Attempt, attempt), Redirect::to(url.as_str())).into_response()
    }

    async fn replace_login(&self, headers: &HeaderMap, content: &Content) -> Result<Login, Refusal> {
        self.end_login(headers).await?;
        Login::start(&self.portal, content).await
    }

    /// Returns the token that the login held, also after it had ended.
    async fn end_login(&self, headers: &HeaderMap) -> Result<Option<String>, Refusal> {
        let Some(login) = Login::of(headers) else { return Ok(None) };
        let token = login.read(&self.portal).await?.map(|stored| stored.content.token);
        login.end(&self.portal).await?;
        Ok(token)
    }

    fn conclude(&self, headers: &HeaderMap, login: Result<Login, Refusal>, next: &str) -> Response {
        let cookie = match login {
            Ok(login) => self.cookies.answering(headers).set(Crumb::Login, login.into_secret()),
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
