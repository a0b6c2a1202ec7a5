//! All that needs a browser.

mod downloads;
mod events;
mod host;
mod keys;
mod navigation;
mod patch;
mod token;

use gloo_utils::{body, document, document_element};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, HtmlElement};

#[wasm_bindgen(start)]
fn start() {
    events::start();
    keys::start();
    navigation::start();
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
enum Banner {
    /// It lasts until a request succeeds.
    Connection,
    /// It lasts until the next click.
    Mishap,
}

impl Banner {
    /// `None` hides it.
    fn say(self, text: Option<&str>) -> Option<()> {
        let banner: HtmlElement = find(match self {
            Self::Connection => "#connection",
            Self::Mishap => "#mishap",
        })?;
        banner.set_hidden(text.is_none());
        // Screen readers would read it out again.
        (banner.text_content().as_deref() != text).then(|| banner.set_text_content(text))
    }
}
