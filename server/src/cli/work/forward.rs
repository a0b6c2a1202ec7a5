//! A local port that leads through Berth to one workload.

use std::{net::Ipv4Addr, sync::Arc};

use anyhow::Context;
use axum::{
    Router,
    extract::{Request, State},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use berth_portal::{Domain, random_secret};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use crate::{
    cli::remote::Client,
    web::{
        self,
        open::{PASS, PATH, headers, relay::relay},
    },
};

const KEY_PARAMETER: &str = "berth-key=";

pub struct Forward {
    listener: TcpListener,
    tunnel: Tunnel,
}

struct Tunnel {
    client: Client,
    port: u16,
    pass: String,
    /// Keeps out the other people of this machine.
    key: Option<String>,
}

impl Forward {
    pub async fn bind(client: Client, port: u16, pass: String, is_private: bool) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.context("cannot listen (see --port)")?;
        let (port, key) = (listener.local_addr()?.port(), is_private.then(random_secret).transpose()?);
        Ok(Self { listener, tunnel: Tunnel { client, port, pass, key } })
    }

    pub fn address(&self) -> String {
        let key = self.tunnel.key.as_ref().map(|key| format!("?{KEY_PARAMETER}{key}")).unwrap_or_default();
        format!("http://127.0.0.1:{}/{key}", self.tunnel.port)
    }

    pub async fn serve(self) -> anyhow::Result<()> {
        let router = Router::new().fallback(forward).with_state(Arc::new(self.tunnel));
        tokio::select! {
            served = axum::serve(self.listener, router) => Ok(served?),
            () = web::interrupted() => Ok(()),
        }
    }
}

async fn forward(State(tunnel): State<Arc<Tunnel>>, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let host = head.headers.get(header::HOST).and_then(|host| host.to_str().ok());
    if host.and_then(Domain::beside).is_none() || headers::is_foreign(&head) {
        return (StatusCode::FORBIDDEN, "Another site's page cannot use this port.\n").into_response();
    }
    if let Some(answer) = tunnel.check_key(&head) {
        return answer;
    }
    let Some((http, token)) = tunnel.client.connection() else { return StatusCode::BAD_GATEWAY.into_response() };
    let path = head.uri.path_and_query().map(ToString::to_string).unwrap_or_default();
    head.headers.remove(header::ORIGIN);
    // The token is for a proxy that may stand before Berth, which passes it on to no workload.
    let token = token.map(|token| (header::AUTHORIZATION, format!("Bearer {token}")));
    for (name, value) in [(PASS, tunnel.pass.clone()), (PATH, path)].into_iter().chain(token) {
        headers::set(&mut head.headers, name, value);
    }
    let url = tunnel.client.url(&["api", "v1", "forward"]);
    let reply = relay(http, url, Request::from_parts(head, body), std::future::pending()).await;
    reply.unwrap_or_else(|_| (StatusCode::BAD_GATEWAY, "Berth does not answer.\n").into_response())
}

impl Tunnel {
    /// The reply to a request that has no cookie with the key.
    fn check_key(&self, request: &Parts) -> Option<Response> {
        // Cookies are shared among a host's ports.
        let (key, cookie) = (self.key.as_ref()?, format!("berth-key-{}", self.port));
        let is_key = |offered: &str| bool::from(offered.as_bytes().ct_eq(key.as_bytes()));
        if request.uri.query().and_then(|query| query.strip_prefix(KEY_PARAMETER)).is_some_and(is_key) {
            let cookie = Cookie::build((cookie, key.clone())).path("/").http_only(true).same_site(SameSite::Lax);
            return Some((CookieJar::new().add(cookie), Redirect::to("/")).into_response());
        }
        let is_known = CookieJar::from_headers(&request.headers).get(&cookie).is_some_and(|it| is_key(it.value()));
        (!is_known)
            .then(|| (StatusCode::FORBIDDEN, "Use the whole address that berth open has printed.\n").into_response())
    }
}
