//! Addresses, from the root and with their queries.

use std::cell::RefCell;

use berth_model::cluster::PARAMETER;
use gloo_utils::{history, window};
use wasm_bindgen::JsValue;
use web_sys::{FormData, HtmlFormElement, UrlSearchParams};

use super::host;

// That of the page on screen. After Back, the browser's is ahead of it.
thread_local!(static SHOWN: RefCell<Option<String>> = const { RefCell::new(None) });

pub fn here() -> Option<String> {
    let location = window().location();
    Some(location.pathname().ok()? + &location.search().ok()?)
}

pub fn is_shown() -> bool {
    SHOWN.with_borrow(|shown| *shown == here())
}

pub fn mark_shown() {
    SHOWN.set(here());
}

/// Makes it this page's, with no new entry in the history.
pub fn rewrite(address: &str) -> Option<()> {
    // Browsers ration changes to the history.
    if here()? != address {
        history().replace_state_with_url(&history().state().unwrap_or(JsValue::NULL), "", Some(address)).ok()?;
    }
    mark_shown();
    Some(())
}

/// With the look that this page's address asks for, and no other. It is about this page's cluster unless it names one.
pub fn with_look(address: &str) -> Option<String> {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let [query, current] =
        [query, &window().location().search().ok()?].map(|query| UrlSearchParams::new_with_str(query).ok());
    let (query, current) = query.zip(current)?;
    for name in ["embed", "theme"] {
        current.get(name).map_or_else(|| query.delete(name), |value| query.set(name, &value));
    }
    if let Some(cluster) = host::of_page("data-cluster").filter(|_| !query.has(PARAMETER)) {
        query.set(PARAMETER, &cluster);
    }
    Some(format!("{path}?{}", query.to_string()).trim_end_matches('?').to_owned())
}

/// As a query.
pub fn inputs(form: &HtmlFormElement) -> Option<String> {
    let inputs = UrlSearchParams::new_with_str_sequence_sequence(&FormData::new_with_form(form).ok()?.into());
    Some(inputs.ok()?.to_string().into())
}

/// Where a form that is sent by `GET` leads. Blank inputs would only clutter it.
pub fn of(form: &HtmlFormElement) -> Option<String> {
    let (path, query) = (form.get_attribute("action").or_else(|| window().location().pathname().ok())?, inputs(form)?);
    let query = query.split('&').filter(|pair| !pair.is_empty() && !pair.ends_with('=')).collect::<Vec<_>>().join("&");
    Some(if query.is_empty() { path } else { format!("{path}?{query}") })
}
