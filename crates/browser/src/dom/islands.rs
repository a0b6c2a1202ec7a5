//! Bringing islands to life, also those of a page that was patched in, and what they hear from the page.

use std::cell::OnceCell;

use gloo_utils::body;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Element, Event, EventInit, HtmlInputElement, HtmlOptionElement, HtmlTextAreaElement,
    js_sys::{Function, Reflect},
};

use super::find_all;

/// The event that an editor's form gets every few seconds. Islands are never disposed, so they keep no timers.
pub const TICK: &str = "berth-tick";
/// The event that it gets when a button of the page has changed the cluster.
pub const CHANGE: &str = "berth-change";
pub(super) const TAG: &str = "leptos-island";

// The module's, among which is a function for each island.
thread_local!(static EXPORTS: OnceCell<JsValue> = const { OnceCell::new() });

pub(super) fn start(exports: JsValue) {
    EXPORTS.with(|own| _ = own.set(exports));
    hydrate_new();
}

pub(super) fn hydrate_new() {
    for island in find_all(&body(), &format!("{TAG}[data-props]")) {
        hydrate(&island);
        _ = island.remove_attribute("data-props");
    }
}

fn hydrate(island: &Element) -> Option<JsValue> {
    let (exports, name) = (EXPORTS.with(|own| own.get().cloned())?, island.get_attribute("data-component")?);
    Reflect::get(&exports, &name.into()).ok()?.dyn_into::<Function>().ok()?.call1(&JsValue::NULL, island).ok()
}

pub(super) fn announce(event: &str) {
    for form in find_all(&body(), "form[data-editor]") {
        _ = Event::new(event).and_then(|event| form.dispatch_event(&event));
    }
}

/// Sends an `input` event for each control that was changed before anything listened.
pub fn replay_typing(form: &Element) {
    for control in find_all(form, "input, textarea, option").iter().filter(|control| is_changed(control)) {
        report_input(control);
    }
}

pub(super) fn report_input(control: &Element) {
    let bubbling = EventInit::new();
    bubbling.set_bubbles(true);
    _ = Event::new_with_event_init_dict("input", &bubbling).and_then(|event| control.dispatch_event(&event));
}

fn is_changed(control: &Element) -> bool {
    if let Some(input) = control.dyn_ref::<HtmlInputElement>() {
        return match input.type_().as_str() {
            "checkbox" => input.checked() != input.default_checked(),
            "radio" => input.checked() && !input.default_checked(),
            _ => input.value() != input.default_value(),
        };
    }
    control.dyn_ref::<HtmlTextAreaElement>().is_some_and(|area| area.default_value().ok() != Some(area.value()))
        || control.dyn_ref::<HtmlOptionElement>().is_some_and(|option| option.selected() && !option.default_selected())
}
