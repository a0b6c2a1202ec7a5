//! The end of `berth login` in the browser: a code to paste, which works over SSH too.
//!
//! Nothing is sent to a local port, where another person's process or a workload's forwarded page could be listening.

use axum::{
    http::{StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use berth_app::urls;

use super::{AuthError, Login, TERMINAL_PREFIX};
use crate::web::ui::assets::ASSETS;

pub fn address() -> String {
    format!("{}auth/terminal", urls::home())
}

pub fn page(login: Result<Login, AuthError>) -> Response {
    let secret = match login {
        Ok(login) => login.into_secret(),
        Err(error) => return (StatusCode::FORBIDDEN, error.reason().unwrap_or_default()).into_response(),
    };
    let [icon, style] = [ASSETS.icon, ASSETS.style].map(urls::asset);
    let page = format!(
        r#"<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width"><title>Berth</title>
<link rel="icon" href="{icon}"><link rel="stylesheet" href="{style}">
<main><section class="card sign-in"><h1>Sign in a terminal</h1>
<p>Paste this where <code>berth login</code> asks for it. It is as good as your password, so give it to nobody.</p>
<code class="secret" aria-label="Code">{TERMINAL_PREFIX}{secret}</code></section></main>"#
    );
    ([(header::CACHE_CONTROL, "no-store")], Html(page)).into_response()
}
