//! The messages between Berth and the page that frames it.

use berth_model::{live::Theme, names};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::functions::Submitted;

/// The value of every message's `berth` field. New messages and new fields do not change it.
const VERSION: u64 = 1;

/// From the host.
#[derive(PartialEq, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Command {
    Namespace {
        namespace: Namespace,
    },
    Theme {
        theme: Theme,
    },
    Navigate {
        path: PagePath,
    },
    /// `None` signs out.
    Token {
        token: Option<Token>,
    },
    #[serde(skip)]
    KubeflowConnected,
}

/// From Kubeflow's central dashboard.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum KubeflowCommand {
    ParentConnected {},
    NamespaceSelected { value: Namespace },
}

/// To the host.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Event {
    Ready,
    Height {
        height: i32,
    },
    Navigated {
        path: String,
        namespace: Option<String>,
    },
    TemplateChosen {
        namespace: String,
        template: String,
        field: String,
    },
    Submitted {
        objects: Vec<Submitted>,
    },
    TokenRefused,
    Refused {
        reason: String,
    },
    /// Kubeflow's word for `Ready`.
    IframeConnected,
}

#[derive(PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Namespace(pub String);

/// One of Berth's pages, from below the base path, with its query.
#[derive(PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct PagePath(pub String);

/// It has no `Debug` and no `Serialize`, so that it cannot be logged or sent back.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Token(String);

impl Command {
    /// `None` for a message that is not meant for Berth.
    pub fn read(json: &str) -> Option<Result<Self, String>> {
        let message: Value = serde_json::from_str(json).ok()?;
        let Some(version) = message.get("berth") else {
            return Some(Ok(match serde_json::from_value(message).ok()? {
                KubeflowCommand::ParentConnected {} => Self::KubeflowConnected,
                KubeflowCommand::NamespaceSelected { value } => Self::Namespace { namespace: value },
            }));
        };
        if version.as_u64() != Some(VERSION) {
            return Some(Err(format!("This Berth speaks version {VERSION} of the protocol.")));
        }
        Some(serde_json::from_value(message).map_err(|error| error.to_string()))
    }
}

impl Event {
    /// `cluster` is the page's, where there are several.
    pub fn to_json(&self, cluster: Option<String>) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Versioned<'a> {
            berth: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            cluster: Option<String>,
            #[serde(flatten)]
            event: &'a Event,
        }
        match self {
            Self::IframeConnected => serde_json::to_string(self),
            event => serde_json::to_string(&Versioned { berth: VERSION, cluster, event }),
        }
    }
}

impl TryFrom<String> for Namespace {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        names::dns_label(&name, 63).map_err(|why| format!("namespace: {why}"))?;
        Ok(Self(name))
    }
}

impl TryFrom<String> for PagePath {
    type Error = &'static str;

    fn try_from(address: String) -> Result<Self, Self::Error> {
        let path = address.split('?').next().unwrap_or_default();
        // A kind has capitals.
        let is_name = |segment: &str| names::subdomain(&segment.to_ascii_lowercase()).is_ok();
        let is_page = path.strip_prefix("/ns/").is_some_and(|rest| rest.split('/').all(is_name));
        (is_page && !address.contains('#')).then_some(Self(address)).ok_or("path: Give one like /ns/default/launch.")
    }
}

impl Token {
    pub fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }
}

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(token: String) -> Result<Self, Self::Error> {
        let fits_a_header = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
        fits_a_header.then_some(Self(token)).ok_or("token: Give the token alone, in ASCII and without spaces.")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(message: Value) -> Option<Result<Command, String>> {
        Command::read(&message.to_string())
    }

    #[test]
    fn only_berths_own_pages_can_be_navigated_to() {
        let is_taken = |path| read(json!({ "berth": 1, "type": "navigate", "path": path })).unwrap().is_ok();
        for path in ["/ns/a/launch?kind=job", "/ns/a/templates/gpu.large/edit", "/ns/a/workloads/RayJob/b"] {
            assert!(is_taken(path), "{path}");
        }
        for path in
            ["", "https://a.example/ns/a", "//a.example", "/\\a.example", "/ns/../..", "/ns/%2e%2e/a", "/api/v1"]
        {
            assert!(!is_taken(path), "{path}");
        }
    }

    #[test]
    fn a_mistaken_message_is_refused_with_a_reason_that_holds_no_token() {
        for (message, expected) in [
            (json!({ "berth": 2, "type": "theme", "theme": "dark" }), "version 1"),
            (json!({ "berth": 1, "type": "theme", "theme": "blue" }), "`dark`"),
            (json!({ "berth": 1, "type": "namespace", "namespace": "a/b" }), "namespace:"),
            (json!({ "berth": 1, "type": "token", "token": "s3cret\r\nx: y" }), "token:"),
        ] {
            let reason = read(message).unwrap().err().unwrap();
            assert!(reason.contains(expected) && !reason.contains("s3cret"), "{reason}");
        }
    }

    #[test]
    fn kubeflows_messages_are_understood_and_others_are_passed_over() {
        assert!(read(json!({ "type": "parent-connected", "value": null })) == Some(Ok(Command::KubeflowConnected)));
        let selected = Command::Namespace { namespace: Namespace("team".to_owned()) };
        assert!(read(json!({ "type": "namespace-selected", "value": "team" })) == Some(Ok(selected)));
        for other in [json!({ "type": "token", "token": "a" }), json!("hello"), json!(null)] {
            assert!(read(other).is_none());
        }
    }
}
