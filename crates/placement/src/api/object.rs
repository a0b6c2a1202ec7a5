use std::fmt;

use berth_model::StringMap;
use serde::Serialize;
use serde_json::Value;

use super::{BadField, Meta, Node, Pod, read};
use crate::api_structs;

api_structs! {
    pub struct Namespace {
        pub metadata: Meta,
    }

    pub struct ConfigMap {
        pub metadata: Meta,
        pub data: StringMap,
    }
}

/// How the API server addresses a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
}

/// Declares [`Kind`] and [`Object`] from one table, so that a new kind is one new row.
macro_rules! kinds {
    ($($kind:ident in $api_version:literal as $plural:literal,)*) => {
        /// The kinds that a snapshot holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($kind,)*
        }

        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "kind")]
        pub enum Object {
            $($kind(Box<$kind>),)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub const fn resource(self) -> Resource {
                match self {
                    $(Self::$kind => Resource { api_version: $api_version, kind: stringify!($kind), plural: $plural },)*
                }
            }

            fn parse(self, value: Value) -> Result<Object, BadField> {
                match self {
                    $(Self::$kind => read(value).map(Object::$kind),)*
                }
            }
        }

        impl Object {
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$kind(_) => Kind::$kind,)*
                }
            }

            pub fn metadata(&self) -> &Meta {
                match self {
                    $(Self::$kind(object) => &object.metadata,)*
                }
            }
        }
    };
}

kinds! {
    Namespace in "v1" as "namespaces",
    ConfigMap in "v1" as "configmaps",
    Node in "v1" as "nodes",
    Pod in "v1" as "pods",
}

/// An object of a known kind that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} {namespace}{}{name}: {field}", if namespace.is_empty() { "" } else { "/" })]
pub struct Malformed {
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
    pub field: BadField,
}

impl Kind {
    /// The label, as key and value, that marks a ConfigMap as a compute template. No other ConfigMap is read.
    pub const TEMPLATE_LABEL: (&str, &str) = ("ray.io/config-type", "compute-template");

    pub fn read(self, value: Value) -> Result<Object, Malformed> {
        let text = |field: &str| value["metadata"][field].as_str().unwrap_or_default().to_owned();
        let (namespace, name) = (text("namespace"), text("name"));
        self.parse(value).map_err(|field| Malformed { kind: self, namespace, name, field })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.resource().kind)
    }
}
