//! What was typed into editors. It is in the tab's own storage, which the browser empties when the tab is closed.

use gloo_utils::{history, window};
use wasm_bindgen::JsValue;
use web_sys::{BroadcastChannel, Element, Event, Storage};

use super::{address, around, find, listen, navigation, setting};

/// Of whoever the tab's drafts belong to.
const AUTHOR: &str = "author";

pub(super) fn start() -> Option<()> {
    drop_others();
    // A login belongs to all of a browser's tabs.
    let tabs = BroadcastChannel::new(&key("signed-out")).ok()?;
    listen(&tabs, "message", |_: Event| drop_all());
    listen(&gloo_utils::document(), "submit", move |submission: Event| {
        around::<Element>(&submission, "form[data-signs-out]")?;
        drop_all();
        tabs.post_message(&JsValue::NULL).ok()
    });
    Some(())
}

pub fn load(name: &str) -> Option<String> {
    storage()?.get_item(&key(name)).ok()?
}

/// `None` if the browser has no room for it, or gives the page no storage.
pub fn keep(name: &str, text: &str) -> Option<()> {
    // An older draft must not stand in for one that did not fit.
    discard(name);
    if !is_entry_marked() {
        _ = history().replace_state(&JsValue::TRUE, "");
    }
    note_address(name)?;
    storage()?.set_item(&key(name), text).ok()
}

/// Gives the page the address that tells what was typed.
pub fn move_to(name: &str, address: &str) -> Option<()> {
    navigation::rewrite(address)?;
    note_address(name)
}

pub fn discard(name: &str) -> Option<()> {
    storage()?.remove_item(&key(name)).ok()
}

/// For a form that was submitted. Back then leads to an empty one, and not to the part of it that an address can hold.
pub fn close(name: &str) -> Option<()> {
    discard(name);
    is_at_its_address(name).then(|| address::rewrite(name))?
}

/// Whether the draft was typed here, as opposed to a link with other values having led here just now.
pub fn was_typed_here(name: &str) -> bool {
    is_entry_marked() || is_at_its_address(name)
}

fn is_entry_marked() -> bool {
    history().state().is_ok_and(|state| state.is_truthy())
}

fn note_address(name: &str) -> Option<()> {
    storage()?.set_item(&key(&format!("{name} at")), &address::here()?).ok()
}

fn is_at_its_address(name: &str) -> bool {
    load(&format!("{name} at")) == address::here()
}

/// A page that is shown to no one leaves them, since the same person may sign in again.
pub(super) fn drop_others() -> Option<()> {
    let user = find::<Element>("main")?.get_attribute("data-user")?;
    if load(AUTHOR).as_ref() != Some(&user) {
        drop_all();
    }
    storage()?.set_item(&key(AUTHOR), &user).ok()
}

pub(super) fn drop_all() -> Option<()> {
    let (storage, own) = (storage()?, key(""));
    let keys: Vec<_> = (0..storage.length().ok()?).filter_map(|index| storage.key(index).ok()?).collect();
    keys.iter().filter(|key| key.starts_with(&own)).try_for_each(|key| storage.remove_item(key).ok())
}

/// Other programs, and other Berths, may share the origin.
fn key(name: &str) -> String {
    format!("berth{} {name}", setting("data-base-path"))
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}
