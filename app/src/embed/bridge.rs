//! Carries out the host's commands, and tells it what happens.

use berth_model::submission::Step;
use leptos::{
    ev,
    prelude::*,
    wasm_bindgen::{JsCast, closure::Closure},
};
use leptos_router::{NavigateOptions, hooks::use_location, location::Location};
use web_sys::ResizeObserver;

use super::{
    Appearance, credentials, downloads,
    host::Host,
    protocol::{Command, Event, Namespace, PagePath, Submitted},
};
use crate::urls;

/// Lives as long as the document. Outside a frame it does nothing.
#[component]
pub fn Bridge() -> impl IntoView {
    let (location, failure) = (use_location(), RwSignal::new(None));
    let address = Memo::new(move |_| address(&location));
    // The host keeps the history, which a frame shares with it.
    let navigate = urls::use_navigate_with(NavigateOptions { replace: true, ..NavigateOptions::default() });
    Effect::new(move || {
        let Some(host) = Host::find() else { return };
        let (sender, navigate) = (host.clone(), navigate.clone());
        window_event_listener(ev::message, move |message| match sender.command(&message) {
            Some(Ok(command)) => carry_out(command, &address.get_untracked(), &navigate),
            Some(Err(reason)) => sender.tell(&Event::Refused { reason }),
            None => {}
        });
        window_event_listener(ev::click, move |click| downloads::intercept(&click, failure));
        host.tell(&Event::Ready);
        host.tell(&Event::IframeConnected);
        Effect::new(move || {
            let path = address.get();
            report(&Event::Navigated { namespace: urls::namespace_of(&path).map(str::to_owned), path });
        });
        report_heights(host);
    });
    let banner = |why: String| view! { <p class="banner" role="alert"><b>"The download failed. "</b>{why}</p> };
    (move || failure.get().map(banner)).into_any()
}

/// `field` is the input's name, which tells apart the pickers of one form.
pub fn report_choice(namespace: String, field: String, template: String) {
    report(&Event::TemplateChosen { namespace, template, field });
}

pub fn report_submission(steps: Vec<Step>) {
    let object = |Step { kind, namespace, name, effect, .. }| Submitted { kind, namespace, name, effect };
    report(&Event::Submitted { objects: steps.into_iter().map(object).collect() });
}

fn report(event: &Event) {
    if let Some(host) = Host::find() {
        host.tell(event);
    }
}

fn report_heights(host: Host) -> Option<()> {
    let body = document().body()?;
    let measured = body.clone();
    let report = Closure::<dyn Fn()>::new(move || host.tell(&Event::Height { height: measured.offset_height() }));
    ResizeObserver::new(report.into_js_value().unchecked_ref()).ok()?.observe(&body);
    Some(())
}

/// The page as the protocol spells it: without the base path or the appearance.
fn address(location: &Location) -> String {
    let (path, query) = (location.pathname.get(), location.search.get());
    Appearance::default().put_on(&format!("{}?{query}", urls::below_base(&path)))
}

fn carry_out(command: Command, address: &str, navigate: &impl Fn(&str)) {
    match command {
        Command::Namespace { namespace: Namespace(name) } if urls::namespace_of(address) == Some(&name) => {}
        Command::Namespace { namespace: Namespace(name) } => navigate(&urls::moved(address, &name)),
        Command::Navigate { path: PagePath(path) } => navigate(&urls::page(&path)),
        Command::Theme { theme } => mark_root("data-theme", theme.name()),
        Command::Token { token } => credentials::keep(token),
        Command::KubeflowConnected => mark_root("data-host", "kubeflow"),
    }
}

/// For the style sheet to see.
fn mark_root(attribute: &str, value: &str) {
    if let Some(root) = document().document_element() {
        _ = root.set_attribute(attribute, value);
    }
}
