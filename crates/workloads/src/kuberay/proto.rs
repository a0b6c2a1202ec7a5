//! Protobuf's JSON: integers may come as strings, and enums come by name or number and go out as numbers.

use std::{fmt, ops::Deref};

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;

/// A whole number that is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Count(pub u32);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let count = text.strip_suffix(".0").unwrap_or(&text).parse();
        count.map(Self).map_err(|_| D::Error::custom(format!("{value} is not a whole number from 0 up")))
    }
}

impl From<&Value> for Count {
    fn from(value: &Value) -> Self {
        Self::deserialize(value).unwrap_or_default()
    }
}

impl Deref for Count {
    type Target = u32;

    fn deref(&self) -> &u32 {
        &self.0
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The position among `names` of an enum value.
pub fn variant<'de, D: Deserializer<'de>>(deserializer: D, names: &[&str]) -> Result<usize, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let found = names.iter().enumerate().position(|(number, name)| value == *name || value == number);
    found.ok_or_else(|| D::Error::custom(format!("{value} is not one of {}", names.join(", "))))
}

/// Declares protobuf enums. Variants are numbered in order, from 0, which is the default.
macro_rules! proto_enums {
    ($(enum $name:ident { $first:ident = $first_text:literal $(, $variant:ident = $text:literal)* })*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names, reason = "variants are spelt as Kubernetes spells them")]
        pub enum $name {
            #[default]
            $first,
            $($variant,)*
        }

        impl $name {
            const ALL: &[Self] = &[Self::$first $(, Self::$variant)*];
            const NAMES: &[&str] = &[$first_text $(, $text)*];
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u8(*self as u8)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                super::proto::variant(deserializer, Self::NAMES).map(|number| Self::ALL[number])
            }
        }
    )*};
}

pub(super) use proto_enums;

/// A part of a stored object; its zero value if it is missing or of another shape.
pub fn lenient<'a, T: Deserialize<'a> + Default>(value: &'a Value) -> T {
    T::deserialize(value).unwrap_or_default()
}
