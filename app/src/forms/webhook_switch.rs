use std::fmt;

use berth_model::webhook::Mode;

const OFF: &str = "off";

/// What a button named `webhook` asks for. It posts the form that it stands in, so nothing typed there is lost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WebhookSwitch {
    pub namespace: String,
    pub mode: Option<Mode>,
}

impl WebhookSwitch {
    pub fn parse(value: &str) -> Option<Self> {
        let (namespace, mode) = value.split_once('/')?;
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
