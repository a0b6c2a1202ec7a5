use std::fmt;

use berth_model::webhook::Mode;
use serde::{Deserialize, Serialize};

use super::decode;

const OFF: &str = "off";

/// What a button named `webhook` asks for. It posts the form that it stands in, so nothing typed there is lost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WebhookSwitch {
    pub namespace: String,
    pub mode: Option<Mode>,
}

impl WebhookSwitch {
    /// `None` if another button posted the form.
    pub fn of(body: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Pressed {
            webhook: String,
        }
        let Pressed { webhook } = decode(body).ok()?;
        let (namespace, mode) = webhook.split_once('/')?;
        let mode = if mode == OFF { None } else { Some(Mode::named(mode)?) };
        Some(Self { namespace: namespace.to_owned(), mode })
    }
}

/// The button's value.
impl fmt::Display for WebhookSwitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mode {
            Some(mode) => write!(f, "{}/{mode}", self.namespace),
            None => write!(f, "{}/{OFF}", self.namespace),
        }
    }
}
