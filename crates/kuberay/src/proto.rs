//! Protobuf's JSON: integers may come as strings, and enums come by name or number and go out as numbers.

use std::{fmt, ops::Deref, str::FromStr};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error as _, IgnoredAny},
};
use serde_json::{Number, Value};
use utoipa::{
    ToSchema,
    openapi::{Object, OneOfBuilder, RefOr, Schema, Type},
};

/// A whole number that is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[schema(as = kuberay::Count)]
pub struct Count(pub u32);

/// A period. KubeRay takes one that is not above 0 for absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = kuberay::Seconds, value_type = i32)]
pub struct Seconds(Option<u32>);

/// A share of a resource. KubeRay takes one that is not above 0 for absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = kuberay::Fraction, value_type = f64)]
pub struct Fraction(Option<Number>);

/// A number, bare or in a string, that `convert` accepts. `wanted` says which those are.
fn number<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    wanted: &str,
    convert: impl FnOnce(f64) -> Option<T>,
) -> Result<T, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let number = value.as_f64().or_else(|| value.as_str()?.parse::<Number>().ok()?.as_f64());
    number.and_then(convert).ok_or_else(|| D::Error::custom(format!("{value} is not {wanted}")))
}

/// By way of text, since a cast would round and saturate in silence.
fn whole<T: FromStr>(number: f64) -> Option<T> {
    number.to_string().parse().ok()
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number(deserializer, "a whole number from 0 up", whole).map(Self)
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let seconds: i32 = number(deserializer, "a whole number of seconds", whole)?;
        Ok(Self((seconds > 0).then_some(seconds.unsigned_abs())))
    }
}

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let share = number(deserializer, "a number", Some)?;
        let shortest = whole::<u32>(share).map(Number::from).or_else(|| Number::from_f64(share));
        Ok(Self(shortest.filter(|_| share > 0.0)))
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

/// The position among `names` of an enum value. Like an unknown field, an unknown name is ignored.
pub fn variant<'de, D: Deserializer<'de>>(deserializer: D, names: &[&str]) -> Result<usize, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let found = names.iter().enumerate().position(|(number, name)| value == *name || value == number);
    found
        .or(value.is_string().then_some(0))
        .ok_or_else(|| D::Error::custom(format!("{value} is not one of {}", names.join(", "))))
}

pub fn variant_schema(names: &[&str]) -> RefOr<Schema> {
    let by_number = Object::builder().schema_type(Type::Integer).enum_values(Some(0..names.len()));
    let by_name = Object::builder().schema_type(Type::String).enum_values(Some(names.iter().copied()));
    let either = OneOfBuilder::new().item(by_number).item(by_name);
    either.description(Some("A reply has the number. A request may have the name at that position.")).into()
}

/// For a field that only replies have. `skip_deserializing` would also keep it out of the schema.
pub fn ignored<'de, D: Deserializer<'de>, T: Default>(deserializer: D) -> Result<T, D::Error> {
    IgnoredAny::deserialize(deserializer).map(|_| T::default())
}

/// Declares protobuf messages, which are spelt as Kubernetes' structs are, each with its schema.
macro_rules! messages {
    ($($(#[$attribute:meta])* $visibility:vis struct $name:ident $fields:tt)*) => {
        berth_k8s::api_structs! {$(
            $(#[$attribute])*
            #[derive(utoipa::ToSchema)]
            #[schema(as = kuberay::$name)]
            $visibility struct $name $fields
        )*}
    };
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

        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                crate::proto::variant_schema(Self::NAMES)
            }
        }

        impl utoipa::ToSchema for $name {
            fn name() -> std::borrow::Cow<'static, str> {
                concat!("kuberay.", stringify!($name)).into()
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u8(*self as u8)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                crate::proto::variant(deserializer, Self::NAMES).map(|number| Self::ALL[number])
            }
        }
    )*};
}

pub(crate) use messages;
pub(crate) use proto_enums;

/// A part of a stored object; its zero value if it is missing or of another shape.
pub fn lenient<'a, T: Deserialize<'a> + Default>(value: &'a Value) -> T {
    T::deserialize(value).unwrap_or_default()
}
