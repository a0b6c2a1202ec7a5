//! A browser follows a download link without the host's token, so such files are fetched here.

use std::time::Duration;

use leptos::{
    prelude::*,
    server_fn::request::browser::Request,
    task::spawn_local,
    wasm_bindgen::JsCast,
    web_sys::{
        Blob, Element, HtmlAnchorElement, MouseEvent, Url,
        js_sys::{Array, Uint8Array},
    },
};

use super::credentials::authorization;

/// How long the browser gets to start saving a file.
const HANDOVER: Duration = Duration::from_secs(60);

/// `failure` says why the last download failed, until the next click.
pub fn intercept(click: &MouseEvent, failure: RwSignal<Option<String>>) {
    failure.set(None);
    let (Some(link), Some(authorization)) = (download_link(click), authorization()) else { return };
    click.prevent_default();
    spawn_local(async move {
        let saved = fetch(&link.href(), &authorization).await.and_then(|(name, content)| {
            save(&name.unwrap_or_else(|| link.download()), &content)
                .ok_or_else(|| "The browser would not save it.".to_owned())
        });
        failure.set(saved.err());
    });
}

/// Only a link to Berth itself may get the token.
fn download_link(click: &MouseEvent) -> Option<HtmlAnchorElement> {
    let link = click.target()?.dyn_into::<Element>().ok()?.closest("a[download]").ok()??;
    link.dyn_into::<HtmlAnchorElement>().ok().filter(|link| Ok(link.origin()) == location().origin())
}

/// The file, after its name if the server gives one.
async fn fetch(url: &str, authorization: &str) -> Result<(Option<String>, Vec<u8>), String> {
    let unanswered = |error| format!("Berth did not answer ({error}).");
    let response = Request::get(url).header("Authorization", authorization).send().await.map_err(unanswered)?;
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
    set_timeout(move || _ = Url::revoke_object_url(&url), HANDOVER);
    Some(())
}
