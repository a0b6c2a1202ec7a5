//! All that needs a browser.

mod address;
mod calls;
mod downloads;
pub mod drafts;
mod events;
pub mod host;
pub mod islands;
mod keys;
pub mod navigation;
pub mod patch;
pub mod requests;
mod search;
mod token;

use gloo_utils::{body, document, document_element};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, HtmlElement};

/// `exports` are those of the module that has the islands.
pub fn start(exports: JsValue) {
    events::start();
    keys::start();
    navigation::start();
    drafts::start();
    islands::start(exports);
    host::start();
    // Browser tests wait for this mark.
    _ = body().set_attribute("data-live", "");
}

/// For as long as the document lives.
fn listen<E: JsCast + 'static>(target: &EventTarget, name: &str, handle: impl Fn(E) -> Option<()> + 'static) {
    let handler = Closure::<dyn Fn(Event)>::new(move |event: Event| _ = handle(event.unchecked_into()));
    _ = target.add_event_listener_with_callback(name, handler.into_js_value().unchecked_ref());
}

fn find<T: JsCast>(selector: &str) -> Option<T> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

fn find_all(within: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(found) = within.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).collect()
}

/// The event's target, or the nearest element around it, that matches.
fn around<T: JsCast>(event: &Event, selector: &str) -> Option<T> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()??.dyn_into().ok()
}

/// What the server wrote on the document's root.
fn setting(attribute: &str) -> String {
    document_element().get_attribute(attribute).unwrap_or_default()
}

/// For the style sheet to see.
fn mark_root(attribute: &str, value: &str) {
    _ = document_element().set_attribute(attribute, value);
}

/// A banner that the server cannot fill, since it is about not reaching the server.
#[derive(Clone, Copy)]
pub enum Banner {
    /// It lasts until a request succeeds.
    Connection,
    /// It lasts until the next click.
    Mishap,
}

impl Banner {
    /// Passes a reply on, or says why there is none.
    fn unless_answered<T>(reply: Result<T, String>) -> Option<T> {
        Self::Connection.say(reply.as_ref().err().map(String::as_str));
        reply.ok()
    }

    /// `None` hides it.
    pub fn say(self, text: Option<&str>) -> Option<()> {
        let banner: HtmlElement = find(match self {
            Self::Connection => "#connection",
            Self::Mishap => "#mishap",
        })?;
        banner.set_hidden(text.is_none());
        // Screen readers would read it out again.
        (banner.text_content().as_deref() != text).then(|| banner.set_text_content(text))
    }
}
