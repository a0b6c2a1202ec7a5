//! A browser follows a download link without the host's token, so such files are fetched here.

use gloo_net::http::Request;
use gloo_timers::callback::Timeout;
use gloo_utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    Blob, HtmlAnchorElement, MouseEvent, Url,
    js_sys::{Array, Uint8Array},
};

use super::{Banner, token};

/// How long the browser gets to start saving a file.
const HANDOVER_MILLIS: u32 = 60_000;

/// `link` must lead to Berth itself.
pub fn fetch_with_token(click: &MouseEvent, link: HtmlAnchorElement) -> Option<()> {
    token::kept().map(|_| click.prevent_default())?;
    spawn_local(async move {
        let saved = fetch(&link.href()).await.and_then(|(name, content)| {
            save(&name.unwrap_or_else(|| link.download()), &content)
                .ok_or_else(|| "The browser would not save it.".to_owned())
        });
        Banner::Mishap.say(saved.err().map(|why| format!("The download failed. {why}")).as_deref());
    });
    Some(())
}

/// The file, after its name if the server gives one.
async fn fetch(url: &str) -> Result<(Option<String>, Vec<u8>), String> {
    let unanswered = |error| format!("Berth did not answer ({error}).");
    let response = token::sign(Request::get(url)).send().await.map_err(unanswered)?;
    if !response.ok() {
        return Err(format!("Berth answered with status {}.", response.status()));
    }
    let disposition = response.headers().get("Content-Disposition").unwrap_or_default();
    let name = disposition.split_once("filename=").map(|(_, name)| name.trim_matches('"').to_owned());
    Ok((name, response.binary().await.map_err(unanswered)?))
}

fn save(name: &str, content: &[u8]) -> Option<()> {
    let file = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(content))).ok()?;
    let url = Url::create_object_url_with_blob(&file).ok()?;
    let link: HtmlAnchorElement = document().create_element("a").ok()?.dyn_into().ok()?;
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(HANDOVER_MILLIS, move || _ = Url::revoke_object_url(&url)).forget();
    Some(())
}
