//! The window that frames Berth. Every message in either direction passes here.

use std::cell::Cell;

use gloo_utils::{body, window};
use wasm_bindgen::prelude::*;
use web_sys::{
    Element, MessageEvent, ResizeObserver, Window,
    js_sys::{JSON, Object, Reflect},
};

use super::{address, drafts, find, listen, mark_root, navigation, setting, token};
use crate::{
    functions::Submitted,
    navigator::Entry,
    protocol::{Command, Event, Namespace, PagePath},
};

// What a namespace's page is depends on the page before, so one that is asked for during a visit waits for it.
thread_local!(static NEXT_NAMESPACE: Cell<Option<Namespace>> = Cell::default());

struct Host {
    window: Window,
    /// Those of `--frame-ancestors`.
    origins: Vec<String>,
}

/// Outside a frame it does nothing.
pub(super) fn start() -> Option<()> {
    let host = Host::find()?;
    listen(&window(), "message", move |message: MessageEvent| match host.command(&message)? {
        Ok(command) => carry_out(command),
        Err(reason) => tell(&Event::Refused { reason }),
    });
    tell(&Event::Ready);
    tell(&Event::IframeConnected);
    report_address();
    let report_height = Closure::<dyn Fn()>::new(|| _ = tell(&Event::Height { height: body().offset_height() }));
    ResizeObserver::new(report_height.into_js_value().unchecked_ref()).ok()?.observe(&body());
    Some(())
}

pub(super) fn report_address() -> Option<()> {
    tell(&Event::Navigated { path: of_page("data-place")?, namespace: of_page("data-namespace") })
}

/// `field` is the input's name, which tells apart the pickers of one form.
pub fn report_choice(field: String, template: String) -> Option<()> {
    tell(&Event::TemplateChosen { namespace: of_page("data-namespace")?, template, field })
}

pub(super) fn report_refused_token() -> Option<()> {
    tell(&Event::TokenRefused)
}

/// Carries out what waited for a visit to end.
pub(super) fn resume() -> Option<()> {
    carry_out(Command::Namespace { namespace: NEXT_NAMESPACE.take()? })
}

pub(super) fn report_submission(objects: &[Submitted]) -> Option<()> {
    (!objects.is_empty()).then(|| tell(&Event::Submitted { objects: objects.to_vec() }))?
}

pub(super) fn of_page(attribute: &str) -> Option<String> {
    find::<Element>("main")?.get_attribute(attribute)
}

fn carry_out(command: Command) -> Option<()> {
    match command {
        Command::Namespace { namespace } if navigation::is_moving() => NEXT_NAMESPACE.set(Some(namespace)),
        Command::Namespace { namespace: Namespace(name) } if of_page("data-namespace").as_ref() == Some(&name) => {}
        Command::Namespace { namespace: Namespace(name) } => go(&format!("/ns/{name}/{}", of_page("data-elsewhere")?))?,
        Command::Navigate { path: PagePath(path) } => {
            NEXT_NAMESPACE.take();
            go(&path)?;
        }
        Command::Theme { theme } => mark_root("data-theme", theme.name()),
        Command::KubeflowConnected => mark_root("data-host", "kubeflow"),
        Command::Token { token } => {
            let old = token::keep(token.clone());
            if old.is_some() && token.is_none() {
                drafts::drop_all();
            }
            // A renewed token leaves a working page alone, so that nothing typed is lost.
            let is_unsettled = navigation::is_moving() || find::<Element>("#excuse").is_some();
            if old.is_some() != token.is_some() || (old != token && is_unsettled) {
                navigation::reload();
            }
        }
    }
    Some(())
}

/// Keeps the look that the host chose. The history is the host's too, so it gets no entry.
fn go(local: &str) -> Option<()> {
    navigation::visit(address::with_look(&format!("{}{local}", setting("data-base-path")))?, Entry::Replace);
    Some(())
}

/// Where the browser does not say which origin the host has, each listed one is tried, and it delivers only one.
fn tell(event: &Event) -> Option<()> {
    let (host, known) = (Host::find()?, parents_origin());
    let message = JSON::parse(&event.to_json(of_page("data-cluster")).ok()?).ok()?;
    for origin in host.origins.iter().filter(|origin| known.as_ref().is_none_or(|known| known == *origin)) {
        _ = host.window.post_message(&message, origin);
    }
    Some(())
}

fn parents_origin() -> Option<String> {
    let ancestors = Reflect::get(&window().location(), &"ancestorOrigins".into()).ok()?;
    Reflect::get_u32(&ancestors, 0).ok()?.as_string().filter(|origin| origin != "null")
}

impl Host {
    /// `None` in a window of its own, whoever opened it.
    fn find() -> Option<Self> {
        let parent = window().parent().ok()?.filter(|parent| !Object::is(parent, &window()))?;
        let own = window().location().origin().ok()?;
        let origin = |listed: &str| if listed == "'self'" { own.clone() } else { listed.to_owned() };
        let mut origins = Vec::new();
        for origin in setting("data-frame-ancestors").split(' ').map(origin) {
            if origin != "'none'" && !origins.contains(&origin) {
                origins.push(origin);
            }
        }
        Some(Self { window: parent, origins })
    }

    /// `None` unless the host itself sent the message, and meant it for Berth.
    fn command(&self, message: &MessageEvent) -> Option<Result<Command, String>> {
        let is_from_parent = message.source().is_some_and(|source| Object::is(&source, &self.window));
        if !is_from_parent || !self.origins.contains(&message.origin()) {
            return None;
        }
        Command::read(&JSON::stringify(&message.data()).ok()?.as_string()?)
    }
}
