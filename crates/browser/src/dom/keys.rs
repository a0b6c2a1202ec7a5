//! The command palette, and the keys that work on every page.

use gloo_utils::{document, document_element};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement, HtmlFormElement, KeyboardEvent, MouseEvent};

use super::{around, find, find_all, listen, search};

pub const OPEN_MENUS: &str = "details:is(.menu, .confirm)[open]";
const PALETTE: &str = "#palette";

pub fn start() {
    listen(&document(), "keydown", press);
    listen(&document(), "click", |click: MouseEvent| {
        let is_on_backdrop = click.target().is_some_and(|target| target.has_type::<HtmlDialogElement>());
        if is_on_backdrop {
            close_palette()
        } else {
            around::<Element>(&click, "[data-opens-palette]").and_then(|_| open_palette())
        }
    });
}

fn press(event: KeyboardEvent) -> Option<()> {
    let is_typing = around::<Element>(&event, "input, textarea, select").is_some();
    let has_modifier = event.ctrl_key() || event.meta_key();
    match event.key().as_str() {
        "k" if has_modifier => open_palette(),
        "Enter" if has_modifier => {
            find::<HtmlElement>("form[data-editor] .page-header button.primary").map(|button| button.click())
        }
        "/" if !is_typing => {
            find::<HtmlElement>("main input[type=search]").map_or_else(open_palette, |filter| filter.focus().ok())
        }
        "Escape" => close_menu().or_else(close_palette),
        "ArrowDown" => step(&event, 1),
        "ArrowUp" => step(&event, -1),
        _ => None,
    }?;
    event.prevent_default();
    Some(())
}

fn open_palette() -> Option<()> {
    find::<HtmlDialogElement>(PALETTE)?.show_modal().ok()?;
    let form: HtmlFormElement = find("#palette form")?;
    form.reset();
    search::run(form)
}

pub fn close_palette() -> Option<()> {
    find::<HtmlDialogElement>(PALETTE).filter(HtmlDialogElement::open).map(|palette| palette.close())
}

fn close_menu() -> Option<()> {
    let menu = find_all(&document_element(), OPEN_MENUS).pop()?;
    menu.remove_attribute("open").ok()?;
    find_all(&menu, "summary").first()?.focus().ok()
}

/// Moves between a search's input and what it found.
fn step(event: &KeyboardEvent, by: isize) -> Option<()> {
    let stops = find_all(&around(event, ".finder")?, "input[type=search], a");
    let focused = document().active_element()?;
    let position = stops.iter().position(|stop| **stop == focused)?;
    stops.get(position.checked_add_signed(by)?)?.focus().ok()
}
