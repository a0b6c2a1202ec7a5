//! Directives that keep a control in step with its form.
//!
//! Unlike `prop:`, they write only when the form changes, so hydration leaves alone what was typed before it.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{Element, js_sys::Reflect};

pub fn shows(control: Element, text: Memo<String>) {
    mirror(control, "value", text);
}

/// For a property such as `checked`.
pub fn holds(control: Element, (property, is_on): (&'static str, Memo<bool>)) {
    mirror(control, property, is_on);
}

fn mirror<T>(control: Element, property: &'static str, value: Memo<T>)
where
    T: Clone + PartialEq + Into<JsValue> + Send + Sync + 'static,
{
    let mut last = value.get_untracked();
    Effect::new(move || {
        let (now, property) = (value.get(), JsValue::from(property));
        let wanted = now.clone().into();
        // Writing the same text again would break off a word that an input method is composing.
        if now != std::mem::replace(&mut last, now.clone()) && Reflect::get(&control, &property).as_ref() != Ok(&wanted)
        {
            _ = Reflect::set(&control, &property, &wanted);
        }
    });
}
