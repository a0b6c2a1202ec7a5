//! The window that frames Berth. Every message in either direction passes here.

use leptos::prelude::*;
use web_sys::{
    MessageEvent, Window,
    js_sys::{JSON, Object, Reflect},
};

use super::{
    protocol::{Command, Event},
    setting,
};

#[derive(Clone)]
pub struct Host {
    window: Window,
    /// Those of `--frame-ancestors`.
    origins: Vec<String>,
}

impl Host {
    /// `None` in a window of its own, whoever opened it.
    pub fn find() -> Option<Self> {
        let parent = window().parent().ok()?.filter(|parent| !Object::is(parent, &window()))?;
        let own = location().origin().ok()?;
        let origin = |listed: &str| if listed == "'self'" { own.clone() } else { listed.to_owned() };
        let mut origins: Vec<_> = setting("data-frame-ancestors").split(' ').map(origin).collect();
        origins.retain(|origin| origin != "'none'");
        origins.sort();
        origins.dedup();
        Some(Self { window: parent, origins })
    }

    /// `None` unless the host itself sent the message, and meant it for Berth.
    pub fn command(&self, message: &MessageEvent) -> Option<Result<Command, String>> {
        let is_from_parent = message.source().is_some_and(|source| Object::is(&source, &self.window));
        if !is_from_parent || !self.origins.contains(&message.origin()) {
            return None;
        }
        Command::read(&JSON::stringify(&message.data()).ok()?.as_string()?)
    }

    /// Where the browser does not say which origin the host has, each listed one is tried, and it delivers only one.
    pub fn tell(&self, event: &Event) {
        let Some(message) = event.to_json().ok().and_then(|json| JSON::parse(&json).ok()) else { return };
        let known = parents_origin();
        for origin in self.origins.iter().filter(|origin| known.as_ref().is_none_or(|known| known == *origin)) {
            _ = self.window.post_message(&message, origin);
        }
    }
}

fn parents_origin() -> Option<String> {
    let ancestors = Reflect::get(&location(), &"ancestorOrigins".into()).ok()?;
    Reflect::get_u32(&ancestors, 0).ok()?.as_string().filter(|origin| origin != "null")
}
