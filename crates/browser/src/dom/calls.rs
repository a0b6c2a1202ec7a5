//! Buttons that call a server function from a page that is no editor.

use berth_model::live::COMMANDS;
use gloo_utils::{body, document};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlFormElement;

use super::{
    address, find_all,
    navigation::{self, Pressed},
    patch,
    requests::{self, Body},
};
use crate::functions::{Done, Failure, Setback};

/// `call` is the button's value. The form's inputs are further arguments.
pub fn make(form: HtmlFormElement, call: String) -> Option<()> {
    let (function, arguments) = call.split_once('?')?;
    let inputs = address::inputs(&form).filter(|inputs| !inputs.is_empty() && !form.has_attribute("data-editor"));
    let text = inputs.map_or_else(|| arguments.to_owned(), |inputs| format!("{arguments}&{inputs}"));
    let (function, body) =
        (format!("{COMMANDS}{function}"), Body { content_type: "application/x-www-form-urlencoded".into(), text });
    spawn_local(async move {
        match navigation::press(send(&function, body)).await {
            Pressed::Done => tidy(),
            Pressed::SetBack(setback) => _ = show(setback),
            Pressed::Moot => {}
        }
    });
    Some(())
}

async fn send(function: &str, body: Body) -> Result<Done, Failure> {
    let reply = requests::call(function, body).await.map_err(Failure::Unanswered)?;
    let outcome = if reply.has_failed() {
        serde_json::from_str(&reply.text).map(Err)
    } else {
        serde_json::from_str(&reply.text).map(Ok)
    };
    outcome.unwrap_or_else(|_| Err(Failure::garbled()))
}

/// It stays until the next press, while the page around it is renewed.
fn show(Setback { slot, html, .. }: Setback) -> Option<()> {
    release_slots();
    let slot = document().get_element_by_id(&slot)?;
    patch::html(&slot, &html);
    slot.set_attribute("data-keep", "").ok()?;
    navigation::show_what_failed()
}

/// What was typed for a call has done its job.
fn tidy() {
    release_slots();
    for form in find_all(&body(), "main form[method=post]:not([data-editor])") {
        _ = form.dyn_into().map(|form: HtmlFormElement| form.reset());
    }
}

fn release_slots() {
    for slot in find_all(&body(), "[data-slot][data-keep]") {
        _ = slot.remove_attribute("data-keep");
    }
}
