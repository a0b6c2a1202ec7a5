//! Clicks, typing and forms. Each is heard once, on the document, so that patched-in elements need no setting up.

use berth_model::live::{CALL, THEME_COOKIE};
use gloo_timers::callback::Timeout;
use gloo_utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    Element, Event, HtmlAnchorElement, HtmlDocument, HtmlFormElement, HtmlInputElement, HtmlTextAreaElement,
    MouseEvent, SubmitEvent,
};

use super::{
    Banner, address, around, calls, downloads, find, find_all, host, islands, keys, listen, mark_root, navigation,
    search, setting,
};
use crate::navigator::Entry;

const YEAR_SECONDS: u32 = 365 * 24 * 60 * 60;
const COPIED_MILLIS: u32 = 1_500;

pub fn start() {
    let document = document();
    listen(&document, "click", |_: Event| Banner::Mishap.say(None));
    for handle in [follow_link, copy, choose_theme, close_menus] {
        listen(&document, "click", handle);
    }
    listen(&document, "submit", submit);
    listen(&document, "input", edit);
    listen(&document, "change", upload);
}

fn follow_link(click: MouseEvent) -> Option<()> {
    let link: HtmlAnchorElement = around(&click, "a[href]:not([target], [rel~=external], [href^='#'])")?;
    let is_plain =
        click.button() == 0 && !(click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key());
    if !is_plain || Ok(link.origin()) != window().location().origin() {
        return None;
    }
    if link.has_attribute("download") {
        return downloads::fetch_with_token(&click, link);
    }
    click.prevent_default();
    keys::close_palette();
    navigation::visit(link.pathname() + &link.search(), Entry::New);
    Some(())
}

/// A form that posts to another address, as signing in does, is left to the browser. An editor hears its own buttons.
fn submit(event: SubmitEvent) -> Option<()> {
    let form: HtmlFormElement = around(&event, "form:not([method=post][action])")?;
    event.prevent_default();
    let call = event.submitter().filter(|button| button.get_attribute("name").as_deref() == Some(CALL));
    match call {
        Some(button) => calls::make(form, button.get_attribute("value")?),
        None if form.has_attribute("data-target") => search::open_first_found(form),
        None if form.has_attribute("method") => None,
        None => address::of(&form).map(|address| navigation::visit(address, Entry::New)),
    }
}

fn edit(event: Event) -> Option<()> {
    let form: HtmlFormElement = around(&event, "form:is([data-filter], [data-target])")?;
    if let Some(choice) = around::<HtmlInputElement>(&event, "[data-templates] input") {
        host::report_choice(choice.name(), choice.value());
    }
    if form.has_attribute("data-target") { search::run(form) } else { navigation::filter(&form) }
}

fn upload(event: Event) -> Option<()> {
    let chooser: HtmlInputElement = around(&event, "input[data-into]")?;
    let (file, into) = (chooser.files()?.get(0)?, chooser.get_attribute("data-into")?);
    spawn_local(async move {
        let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
        chooser.set_value("");
        match text.zip(find::<HtmlTextAreaElement>(&format!("#{into}"))) {
            Some((text, area)) => {
                area.set_value(&text);
                islands::report_input(&area);
            }
            None => _ = Banner::Mishap.say(Some("The file could not be read.")),
        }
    });
    Some(())
}

fn copy(click: MouseEvent) -> Option<()> {
    let button: Element = around(&click, "[data-copy]")?;
    let text = document().get_element_by_id(&button.get_attribute("data-copy")?)?.text_content()?;
    // There is no clipboard over plain HTTP.
    let clipboard = Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    spawn_local(async move {
        let is_copied = match clipboard {
            Some(clipboard) => JsFuture::from(clipboard.write_text(&text)).await.is_ok(),
            None => false,
        };
        button.set_text_content(Some(if is_copied { "Copied" } else { "Select the text to copy it" }));
        Timeout::new(COPIED_MILLIS, move || button.set_text_content(Some("Copy"))).forget();
    });
    Some(())
}

fn choose_theme(click: MouseEvent) -> Option<()> {
    let theme = around::<HtmlInputElement>(&click, "#theme input")?.value();
    mark_root("data-theme", &theme);
    let cookie =
        format!("{THEME_COOKIE}={theme}; Path={}/; Max-Age={YEAR_SECONDS}; SameSite=Lax", setting("data-base-path"));
    document().dyn_into::<HtmlDocument>().ok()?.set_cookie(&cookie).ok()
}

fn close_menus(click: MouseEvent) -> Option<()> {
    let own = around::<Element>(&click, keys::OPEN_MENUS);
    for menu in
        find_all(&document().document_element()?, keys::OPEN_MENUS).iter().filter(|menu| own.as_ref() != Some(menu))
    {
        _ = menu.remove_attribute("open");
    }
    // The list in a menu may be older than the page.
    let opened: Element = around(&click, "details:not([open]) > summary")?;
    search::run(opened.parent_element()?.query_selector("form[data-target]").ok()??.dyn_into().ok()?)
}
