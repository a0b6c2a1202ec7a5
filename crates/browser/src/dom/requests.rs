//! Every request to Berth, for a page or of a server function.

use berth_model::live;
use gloo_net::http::{Method, RequestBuilder};
use web_sys::{AbortSignal, Document, DomParser, SupportedType};

use super::{address, host, setting, token};

/// A request that writes nothing and takes longer counts as a lost connection.
const PATIENCE_MILLIS: u32 = 10_000;

pub struct Body {
    pub content_type: String,
    pub text: String,
}

pub struct Reply {
    /// What it would have been for anyone but the browser half.
    pub status: u16,
    pub location: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It renews what is shown, and is made again if it fails.
    Refresh,
    Visit,
}

impl Reply {
    pub fn has_failed(&self) -> bool {
        self.status >= 400
    }

    pub fn page(&self) -> Option<Document> {
        DomParser::new().ok()?.parse_from_string(&self.text, SupportedType::TextHtml).ok()
    }
}

/// An error is a sentence on why there is no reply.
pub async fn get(address: &str, purpose: Purpose) -> Result<Reply, String> {
    send(address, purpose, None).await
}

/// Calls the server function at `local`, below the base path. The links in its answer keep the page's look.
pub async fn call(local: &str, body: Body) -> Result<Reply, String> {
    let path = setting("data-base-path") + local;
    let purpose = if local.contains("/preview_") { Purpose::Refresh } else { Purpose::Visit };
    send(&address::with_look(&path).unwrap_or(path), purpose, Some(body)).await
}

async fn send(address: &str, purpose: Purpose, body: Option<Body>) -> Result<Reply, String> {
    let deadline = (purpose == Purpose::Refresh).then(|| AbortSignal::timeout_with_u32(PATIENCE_MILLIS));
    let token = token::kept();
    let request = token::sign(RequestBuilder::new(address)).abort_signal(deadline.as_ref());
    let request = request.header(live::REQUEST, if purpose == Purpose::Refresh { live::REFRESH } else { "visit" });
    let request = match body {
        Some(Body { content_type, text }) => {
            request.method(Method::POST).header("content-type", &content_type).body(text)
        }
        None => request.build(),
    };
    let lost = |_| "Berth does not answer. This page keeps trying.".to_owned();
    let response = request.map_err(lost)?.send().await.map_err(lost)?;
    let (headers, text) = (response.headers(), response.text().await.map_err(lost)?);
    if !response.ok() {
        let is_plain = headers.get("content-type").is_some_and(|kind| kind.starts_with("text/plain"));
        let why = if is_plain { &text } else { "" };
        return Err(format!("The request failed with status {}. {why}", response.status()));
    }
    let status = headers.get(live::STATUS).and_then(|status| status.parse().ok()).unwrap_or(response.status());
    if status == 401 && token::note_refusal(token.as_ref()) {
        host::report_refused_token();
    }
    Ok(Reply { status, location: headers.get(live::LOCATION), text })
}
