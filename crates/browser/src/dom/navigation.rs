//! Does what the [`Navigator`] decides: sends the requests, and shows the replies.

use std::cell::RefCell;

use gloo_timers::callback::Interval;
use gloo_utils::{body, document, document_element, history, window};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Document, Element, Event, HtmlElement, HtmlFormElement};

use super::{
    Banner,
    address::{self, here},
    drafts, find, host, islands, listen,
    patch::{self, Values},
    requests::{self, Purpose, Reply},
};
use crate::{
    functions::{Done, Failure, Setback},
    navigator::{Destination, Entry, Navigator},
    turns::Turn,
};

const REFRESH_MILLIS: u32 = 2_000;

thread_local!(static NAVIGATOR: RefCell<Navigator> = RefCell::default());

pub enum Pressed {
    Done,
    SetBack(Setback),
    /// There is nothing to show: another button was awaited, no answer came, or the person has gone elsewhere.
    Moot,
}

pub(super) fn start() {
    address::mark_shown();
    // A link to a part of the page fires it too.
    listen(&window(), "popstate", |_: Event| {
        here().filter(|_| is_moving() || !address::is_shown()).map(|address| visit(address, Entry::Replace))
    });
    let tick = || {
        if !document().hidden() && !NAVIGATOR.with_borrow(Navigator::is_busy) {
            islands::announce(islands::TICK);
            find::<Element>("main[data-refresh]").and_then(|_| refresh(decide(Navigator::tick)));
        }
    };
    Interval::new(REFRESH_MILLIS, tick).forget();
}

pub(super) fn visit(address: String, entry: Entry) {
    visit_or_say(Destination { address, entry }, None);
}

fn visit_or_say(destination: Destination, mishap: Option<&'static str>) {
    let turn = decide(|navigator| navigator.visit(destination.clone()));
    spawn_local(async move {
        let reply = requests::get(&destination.address, Purpose::Visit).await;
        conclude(turn, || {
            let shown = Banner::unless_answered(reply).and_then(|reply| show_visited(destination, reply));
            shown.or_else(|| Banner::Mishap.say(Some(mishap?)))
        });
    });
}

pub(super) fn is_moving() -> bool {
    NAVIGATOR.with_borrow(|navigator| navigator.destination().is_some())
}

/// Asks again for the page that is on its way, or else for this one.
pub(super) fn reload() -> Option<()> {
    let awaited = NAVIGATOR.with_borrow(|navigator| navigator.destination().cloned());
    let (address, entry) = awaited.map(|it| (it.address, it.entry)).or_else(|| Some((here()?, Entry::Replace)))?;
    visit(address, entry);
    Some(())
}

/// Makes it this page's address, unless the page is being left.
pub(super) fn rewrite(address: &str) -> Option<()> {
    (!is_moving()).then(|| address::rewrite(address))?
}

/// Puts a filter's inputs into the address, and shows what that leads to.
pub(super) fn filter(form: &HtmlFormElement) -> Option<()> {
    rewrite(&address::of(form)?);
    refresh(decide(Navigator::edit))
}

/// Awaits the call that a button makes, and goes on to where it leads.
pub async fn press(call: impl Future<Output = Result<Done, Failure>>) -> Pressed {
    let Some(turn) = decide(Navigator::press) else { return Pressed::Moot };
    let outcome = call.await;
    if let Ok(Done { submitted, .. }) = &outcome {
        host::report_submission(submitted);
    }
    let shown = conclude(turn, || match &outcome {
        Ok(Done { to: Some(address), .. }) => {
            let mishap = "It was carried out, but the next page did not load. Do not press the button again.";
            visit_or_say(Destination { address: address.clone(), entry: Entry::New }, Some(mishap));
            Some(())
        }
        Ok(Done { to: None, .. }) => {
            islands::announce(islands::CHANGE);
            find::<Element>("main[data-refresh]").and_then(|_| refresh(decide(Navigator::edit)))
        }
        Err(Failure::Setback(_)) => Some(()),
        Err(Failure::Unanswered(why)) => {
            Banner::Connection.say(Some(why));
            Banner::Mishap
                .say(Some("No answer came to that button. Look whether it was carried out before you press it again."))
        }
    });
    match (outcome, shown) {
        (Ok(_), _) => Pressed::Done,
        (Err(Failure::Setback(setback)), Some(())) => Pressed::SetBack(setback),
        (Err(_), _) => Pressed::Moot,
    }
}

/// Brings the first mistake into view, or else the top of the page.
pub fn show_what_failed() -> Option<()> {
    let Some(mistake) = find::<HtmlElement>("main :is(input, textarea, select)[aria-invalid]") else {
        return scroll_to_top();
    };
    focus(&mistake)
}

/// Shows why what is on the page cannot be renewed. Empty text takes that away.
pub fn show_notice(html: &str) -> Option<()> {
    patch::html(&find("#notice")?, html)
}

fn decide<T>(event: impl FnOnce(&mut Navigator) -> T) -> T {
    let (decision, is_busy) = NAVIGATOR.with_borrow_mut(|navigator| (event(navigator), navigator.is_busy()));
    _ = document_element().toggle_attribute_with_force("data-busy", is_busy);
    decision
}

fn refresh(turn: Option<Turn>) -> Option<()> {
    let (turn, address) = (turn?, here().unwrap_or_default());
    spawn_local(async move {
        let reply = requests::get(&address, Purpose::Refresh).await;
        conclude(turn, || Banner::unless_answered(reply).and_then(show_renewed));
    });
    Some(())
}

/// Shows a reply unless something newer is shown or awaited, then sends what had to wait.
fn conclude(turn: Turn, show: impl FnOnce() -> Option<()>) -> Option<()> {
    let shown = decide(|navigator| navigator.answer(turn)).then(show).flatten();
    host::resume();
    refresh(decide(Navigator::catch_up));
    shown
}

fn show_renewed(reply: Reply) -> Option<()> {
    if let Some(location) = reply.location {
        visit(location, Entry::New);
        return Some(());
    }
    let page = reply.page()?;
    // What was last known is worth more than a page that says only why there is no news.
    if reply.has_failed()
        && find::<Element>("#excuse").is_none()
        && let Some(excuse) = page.get_element_by_id("excuse")
    {
        return show_notice(&excuse.inner_html());
    }
    if !is_of_this_release(&page) {
        return Banner::Connection.say(Some("This page is no longer renewed, because Berth has changed. Reload it."));
    }
    adopt(&page, Values::Kept)
}

fn show_visited(Destination { address, entry }: Destination, reply: Reply) -> Option<()> {
    if let Some(location) = reply.location {
        visit(location, entry);
        return Some(());
    }
    let (page, location) = (reply.page()?, window().location());
    if !is_of_this_release(&page) {
        return location.assign(&address).ok();
    }
    let path = location.pathname().ok()?;
    match entry {
        _ if address == here()? => Ok(()),
        Entry::New => history().push_state_with_url(&JsValue::NULL, "", Some(&address)),
        Entry::Replace => history().replace_state_with_url(&JsValue::NULL, "", Some(&address)),
    }
    .ok()?;
    address::mark_shown();
    let has_moved = location.pathname().ok()? != path;
    adopt(&page, Values::Reset { has_moved })?;
    host::report_address();
    if has_moved {
        scroll_to_top();
        focus(&find("main")?);
    }
    Some(())
}

fn adopt(page: &Document, values: Values) -> Option<()> {
    page.query_selector("main[data-place]").ok()??;
    document().set_title(&page.title());
    patch::children(&body(), &page.body()?.into(), values);
    drafts::drop_others();
    islands::hydrate_new();
    Some(())
}

/// Another release of Berth has other styles and scripts, and a proxy's own page has none of them.
fn is_of_this_release(page: &Document) -> bool {
    let assets = |page: &Document| {
        [("link[rel=stylesheet]", "href"), ("script[type=module]", "src")]
            .map(|(selector, attribute)| page.query_selector(selector).ok()??.get_attribute(attribute))
    };
    assets(page) == assets(&document())
}

fn scroll_to_top() -> Option<()> {
    (document_element().scroll_top() > 0).then(|| window().scroll_to_with_x_and_y(0.0, 0.0))
}

/// A frame must not take the keyboard from its host.
fn focus(element: &HtmlElement) -> Option<()> {
    document().has_focus().ok()?.then(|| element.focus().ok())?
}
