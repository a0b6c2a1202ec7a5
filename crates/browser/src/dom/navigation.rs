//! Every request for a page, and which replies are shown.

use std::cell::{Cell, RefCell};

use berth_wire::live;
use gloo_net::http::{Method, RequestBuilder};
use gloo_timers::callback::Interval;
use gloo_utils::{body, document, document_element, history, window};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    AbortSignal, Document, DomParser, Element, Event, FormData, HtmlElement, HtmlFormElement, SupportedType,
    UrlSearchParams,
};

use super::{
    Banner, find, find_all, host, listen,
    patch::{self, Values},
    token,
};

const REFRESH_MILLIS: u32 = 2_000;
/// A refresh that takes longer counts as a lost connection.
const PATIENCE_MILLIS: u32 = 10_000;
const MOST_UNDER_WAY: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// A link or a redirect.
    Visit(Entry),
    /// A form's button.
    Press,
    /// Typing into a form that is previewed or that filters.
    Edit,
    Clock,
}

/// What becomes of the browser's history.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    New,
    Replace,
}

#[derive(Clone, Copy, Default)]
struct Traffic {
    /// Requests are numbered, so that a slow reply never replaces a newer one.
    last_sent: u32,
    last_shown: u32,
    under_way: u32,
    /// The visit or press that is awaited. Nothing else is sent meanwhile.
    awaited: Option<u32>,
    has_unsent_edit: bool,
}

thread_local!(static TRAFFIC: Cell<Traffic> = Cell::default());
// Of the visit that is awaited.
thread_local!(static DESTINATION: RefCell<Option<(String, Entry)>> = RefCell::default());

struct Reply {
    page: Document,
    location: Option<String>,
    has_failed: bool,
}

pub fn start() {
    listen(&window(), "popstate", |_: Event| here().map(|address| visit(address, Entry::Replace)));
    Interval::new(REFRESH_MILLIS, || {
        if TRAFFIC.get().under_way == 0 && !document().hidden() && find::<Element>("main[data-refresh]").is_some() {
            refresh(Cause::Clock);
        }
    })
    .forget();
    // Picks up what was typed before this had loaded.
    if find::<Element>("main[data-refresh] form[data-draft]").is_some() {
        refresh(Cause::Clock);
    }
}

pub fn visit(address: String, entry: Entry) {
    DESTINATION.set(Some((address.clone(), entry)));
    send(Cause::Visit(entry), address, None);
}

pub fn is_moving() -> bool {
    DESTINATION.with_borrow(Option::is_some)
}

/// Asks again for the page that is on its way, or else for this one.
pub fn reload() -> Option<()> {
    let (address, entry) = DESTINATION.take().or_else(|| Some((here()?, Entry::Replace)))?;
    visit(address, entry);
    Some(())
}

/// Asks for this page again, with what has been typed into it.
pub fn refresh(cause: Cause) -> Option<()> {
    let Traffic { awaited, under_way, .. } = TRAFFIC.get();
    if awaited.is_some() || under_way >= MOST_UNDER_WAY {
        TRAFFIC.set(Traffic { has_unsent_edit: true, ..TRAFFIC.get() });
        return None;
    }
    match find::<HtmlFormElement>("main form[data-filter]")
        .filter(|_| cause == Cause::Edit && find::<Element>("form[data-draft]").is_none())
    {
        Some(filter) => {
            let address = address_of(&filter, &inputs(&filter)?);
            _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&address));
            send(cause, address, None);
        }
        None => send(cause, here()?, find("form[data-draft]").as_ref().and_then(inputs)),
    }
    Some(())
}

pub fn submit(form: &HtmlFormElement, button: Option<HtmlElement>) -> Option<()> {
    let inputs = inputs(form)?;
    if let Some((name, value)) =
        button.and_then(|button| button.get_attribute("name").zip(button.get_attribute("value")))
    {
        inputs.append(&name, &value);
    }
    if form.get_attribute("method").as_deref() != Some("post") {
        visit(address_of(form, &inputs), Entry::New);
    } else if TRAFFIC.get().awaited.is_none() {
        send(Cause::Press, here()?, Some(inputs));
    }
    Some(())
}

/// Fills the element that a form names as its target from the page that the form leads to.
pub fn search(form: HtmlFormElement) -> Option<()> {
    spawn_local(async move { _ = fill(&form).await });
    Some(())
}

/// What is listed may still be the answer to less than was typed, so it searches first.
pub fn open_first_found(form: HtmlFormElement) -> Option<()> {
    spawn_local(
        async move { _ = fill(&form).await.and_then(|list| find_all(&list, "a").first().map(HtmlElement::click)) },
    );
    Some(())
}

async fn fill(form: &HtmlFormElement) -> Option<Element> {
    let (target, address) = (form.get_attribute("data-target")?, address_of(form, &inputs(form)?));
    let reply = fetch(Cause::Edit, &address, None).await.ok()?;
    let is_current = address_of(form, &inputs(form)?) == address;
    let new = reply.page.query_selector(&format!("main [data-fills='{target}']")).ok()?.filter(|_| is_current)?;
    let list = document().get_element_by_id(&target)?;
    patch::children(&list, &new, &Values::Kept);
    Some(list)
}

fn send(cause: Cause, address: String, inputs: Option<UrlSearchParams>) {
    let mut traffic = TRAFFIC.get();
    traffic.last_sent += 1;
    traffic.under_way += 1;
    let (turn, is_awaited) = (traffic.last_sent, matches!(cause, Cause::Visit(_) | Cause::Press));
    if is_awaited {
        (traffic.awaited, traffic.last_shown, traffic.has_unsent_edit) = (Some(turn), turn - 1, false);
    }
    store(traffic);
    spawn_local(async move {
        let reply = fetch(cause, &address, inputs.as_ref()).await;
        let mut traffic = TRAFFIC.get();
        let is_newest = turn > traffic.last_shown;
        traffic.under_way -= 1;
        traffic.last_shown = traffic.last_shown.max(turn);
        traffic.awaited = traffic.awaited.filter(|awaited| *awaited != turn);
        store(traffic);
        if traffic.awaited.is_none() {
            DESTINATION.take();
        }
        if is_newest {
            Banner::Connection.say(reply.as_ref().err().map(String::as_str));
            if cause == Cause::Press && reply.is_err() {
                Banner::Mishap.say(Some(
                    "No answer came to that button. Look whether it was carried out before you press it again.",
                ));
            }
            reply.ok().and_then(|reply| show(cause, &address, inputs, reply));
        }
        host::resume();
        if TRAFFIC.replace(Traffic { has_unsent_edit: false, ..TRAFFIC.get() }).has_unsent_edit {
            refresh(Cause::Edit);
        }
    });
}

fn store(traffic: Traffic) {
    TRAFFIC.set(traffic);
    _ = document_element().toggle_attribute_with_force("data-busy", traffic.awaited.is_some());
}

async fn fetch(cause: Cause, address: &str, inputs: Option<&UrlSearchParams>) -> Result<Reply, String> {
    let is_refresh = matches!(cause, Cause::Edit | Cause::Clock);
    let deadline = is_refresh.then(|| AbortSignal::timeout_with_u32(PATIENCE_MILLIS));
    let token = token::kept();
    let request = token::sign(RequestBuilder::new(address)).abort_signal(deadline.as_ref());
    let request = request.header(live::REQUEST, if is_refresh { live::REFRESH } else { "visit" });
    let request = match inputs {
        Some(inputs) => request.method(Method::POST).body(inputs),
        None => request.build(),
    };
    let lost = |_| "Berth does not answer. This page keeps trying.".to_owned();
    let response = request.map_err(lost)?.send().await.map_err(lost)?;
    let (headers, text) = (response.headers(), response.text().await.map_err(lost)?);
    if !response.ok() {
        let is_plain = headers.get("content-type").is_some_and(|kind| kind.starts_with("text/plain"));
        return Err(format!(
            "The request failed with status {}. {}",
            response.status(),
            if is_plain { &text } else { "" }
        ));
    }
    if headers.get(live::STATUS).as_deref() == Some("401") && token::note_refusal(token.as_ref()) {
        host::report_refused_token();
    }
    headers.get(live::SUBMITTED).map(|objects| host::report_submission(&objects));
    let page = DomParser::new().and_then(|parser| parser.parse_from_string(&text, SupportedType::TextHtml));
    let page = page.map_err(|_| "The reply is no page.".to_owned())?;
    Ok(Reply { page, location: headers.get(live::LOCATION), has_failed: headers.has(live::STATUS) })
}

fn show(
    cause: Cause,
    address: &str,
    sent: Option<UrlSearchParams>,
    Reply { page, location, has_failed }: Reply,
) -> Option<()> {
    if let Some(location) = location {
        let entry = if let Cause::Visit(entry) = cause { entry } else { Entry::New };
        visit(location, entry);
        return Some(());
    }
    // Another release of Berth has other styles and scripts, and a proxy's own page has none of them.
    let style = |page: &Document| page.query_selector("link[rel=stylesheet]").ok()??.get_attribute("href");
    if matches!(cause, Cause::Visit(_)) && style(&page) != style(&document()) {
        return window().location().assign(address).ok();
    }
    // What was last known is worth more than a page that says only why there is no news.
    let is_refresh = matches!(cause, Cause::Edit | Cause::Clock);
    if is_refresh && has_failed && find::<Element>("#excuse").is_none() {
        patch::children(&find("#notice")?, &page.get_element_by_id("excuse")?, &Values::Kept);
        return Some(());
    }
    page.query_selector("main[data-place]").ok()??;

    let (location, was_at) = (window().location(), here()?);
    let path = location.pathname().ok()?;
    match cause {
        Cause::Visit(Entry::New) if address != was_at => {
            history().push_state_with_url(&JsValue::NULL, "", Some(address))
        }
        Cause::Visit(_) => history().replace_state_with_url(&JsValue::NULL, "", Some(address)),
        _ => Ok(()),
    }
    .ok()?;
    let has_moved = location.pathname().ok()? != path;
    let values = match (cause, sent) {
        (Cause::Visit(_), _) => Values::Reset { has_moved },
        (Cause::Press, Some(sent)) => Values::Answered(sent),
        _ => Values::Kept,
    };
    document().set_title(&page.title());
    let chosen = host::choices();
    patch::children(&body(), &page.body()?.into(), &values);
    if cause == Cause::Press {
        host::report_changed_choices(&chosen);
    }

    let main: HtmlElement = find("main")?;
    match cause {
        Cause::Visit(_) => host::report_address(),
        Cause::Edit | Cause::Press => {
            let state = main.get_attribute("data-address");
            state.and_then(|state| history().replace_state_with_url(&JsValue::NULL, "", Some(&state)).ok())
        }
        Cause::Clock => None,
    };
    if has_moved || (has_failed && cause == Cause::Press) {
        let first = find::<HtmlElement>("main :is(input, textarea, select)[aria-invalid]").filter(|_| has_failed);
        if first.is_none() && document_element().scroll_top() > 0 {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        // A frame must not take the keyboard from its host.
        first.or(has_moved.then_some(main)).filter(|_| document().has_focus() == Ok(true))?.focus().ok()?;
    }
    Some(())
}

/// From the root, with the query.
fn here() -> Option<String> {
    let location = window().location();
    Some(location.pathname().ok()? + &location.search().ok()?)
}

fn inputs(form: &HtmlFormElement) -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str_sequence_sequence(&FormData::new_with_form(form).ok()?.into()).ok()
}

/// Where a form that is sent by `GET` leads. Blank inputs would only clutter it.
fn address_of(form: &HtmlFormElement, inputs: &UrlSearchParams) -> String {
    let path = form.get_attribute("action").or_else(|| window().location().pathname().ok()).unwrap_or_default();
    let query = String::from(inputs.to_string());
    let query = query.split('&').filter(|pair| !pair.is_empty() && !pair.ends_with('=')).collect::<Vec<_>>().join("&");
    if query.is_empty() { path } else { format!("{path}?{query}") }
}
