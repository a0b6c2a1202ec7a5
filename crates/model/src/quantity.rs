//! Kubernetes quantities (`500m`, `1.5Gi`, `12e6`) as exact integers.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    iter::Sum,
    ops::{Add, AddAssign, Mul, Sub},
    str::FromStr,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{Object, RefOr, Schema, Type},
};

const NANOS_PER_UNIT: i128 = 1_000_000_000;
const NANOS_PER_MILLI: i128 = 1_000_000;
/// Kubernetes caps a quantity at the largest 64-bit integer.
const MAX_NANOS: i128 = i64::MAX as i128 * NANOS_PER_UNIT;

const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// An amount of a resource. Two quantities are equal when their values are: `2` equals `2000m`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity {
    nanos: i128,
    /// Whether it prints in powers of 1024.
    binary: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a quantity; write one like 2, 500m or 1.5Gi")]
pub struct NotAQuantity(String);

impl Quantity {
    pub const ZERO: Self = Self::units(0);

    pub const fn units(units: i64) -> Self {
        let nanos = if units == i64::MIN { -MAX_NANOS } else { units as i128 * NANOS_PER_UNIT };
        Self { nanos, binary: false }
    }

    pub const fn millis(millis: i64) -> Self {
        Self { nanos: millis as i128 * NANOS_PER_MILLI, binary: false }
    }

    pub const fn bytes(bytes: i64) -> Self {
        Self { binary: true, ..Self::units(bytes) }
    }

    pub const fn mebibytes(count: u32) -> Self {
        Self::bytes((count as i64) << 20)
    }

    /// Whole units, rounded away from zero as apimachinery's `Value` does.
    pub fn to_units(self) -> i64 {
        self.rounded_to(NANOS_PER_UNIT)
    }

    /// Thousandths, rounded away from zero as apimachinery's `MilliValue` does.
    pub fn to_millis(self) -> i64 {
        self.rounded_to(NANOS_PER_MILLI)
    }

    /// The value that the API server stores: it keeps nothing finer than a thousandth.
    #[must_use]
    pub fn as_stored(self) -> Self {
        self.with_nanos(self.steps_of(NANOS_PER_MILLI) * NANOS_PER_MILLI)
    }

    pub fn is_zero(self) -> bool {
        self.nanos == 0
    }

    pub fn is_whole(self) -> bool {
        self.nanos % NANOS_PER_UNIT == 0
    }

    /// How many times `part` goes into it whole. `None` if `part` is nothing.
    pub fn holds(self, part: Self) -> Option<u32> {
        (part.nanos > 0).then(|| u32::try_from(self.nanos.max(0) / part.nanos).unwrap_or(u32::MAX))
    }

    fn rounded_to(self, step: i128) -> i64 {
        self.steps_of(step).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    fn steps_of(self, step: i128) -> i128 {
        (self.nanos + self.nanos.signum() * (step - 1)) / step
    }

    fn with_nanos(self, nanos: i128) -> Self {
        Self { nanos: nanos.clamp(-MAX_NANOS, MAX_NANOS), ..self }
    }

    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = unsigned.strip_suffix(suffix)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || whole.len() + fraction.len() == 0 {
            return None;
        }
        let Scale { times, over, binary } = Scale::of(suffix)?;
        let digit = |byte: u8| u128::from(byte - b'0');
        let whole = whole.bytes().fold(0u128, |sum, byte| sum.saturating_mul(10).saturating_add(digit(byte)));
        // Rounding up at each digit, from the last, gives the same as rounding up once.
        let fraction = fraction.bytes().rfold(0, |carried, byte| (digit(byte) * times + carried).div_ceil(10));
        let nanos = whole.saturating_mul(times).saturating_add(fraction).div_ceil(over);
        let nanos = i128::try_from(nanos).unwrap_or(MAX_NANOS);
        Some(Self { nanos: 0, binary }.with_nanos(if text.starts_with('-') { -nanos } else { nanos }))
    }
}

/// What a suffix stands for, in nanos: `times / over`.
struct Scale {
    times: u128,
    over: u128,
    binary: bool,
}

impl Scale {
    fn of(suffix: &str) -> Option<Self> {
        let step_in = |suffixes: &[&str]| (0..).zip(suffixes).find_map(|(step, s)| (*s == suffix).then_some(step));
        if let Some(step) = step_in(&DECIMAL_SUFFIXES) {
            return Some(Self { times: 1000u128.pow(step), over: 1, binary: false });
        }
        if let Some(step) = step_in(&BINARY_SUFFIXES) {
            return Some(Self { times: 1024u128.pow(step) * NANOS_PER_UNIT as u128, over: 1, binary: true });
        }
        let exponent = suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.saturating_add(9).clamp(-36, 36);
        let power = |exponent: i32| 10u128.pow(exponent.max(0).unsigned_abs());
        Some(Self { times: power(exponent), over: power(-exponent), binary: false })
    }
}

impl FromStr for Quantity {
    type Err = NotAQuantity;

    fn from_str(text: &str) -> Result<Self, NotAQuantity> {
        Self::parse(text.trim()).ok_or_else(|| NotAQuantity(text.to_owned()))
    }
}

/// The canonical form: a whole number with the largest suffix that keeps it exact.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() {
            return f.write_str("0");
        }
        let (mut number, base, suffixes) = if self.binary && self.is_whole() && self.to_units().unsigned_abs() >= 1024 {
            (self.nanos / NANOS_PER_UNIT, 1024, BINARY_SUFFIXES.as_slice())
        } else {
            (self.nanos, 1000, DECIMAL_SUFFIXES.as_slice())
        };
        let mut step = 0;
        while number % base == 0 && step + 1 < suffixes.len() {
            number /= base;
            step += 1;
        }
        write!(f, "{number}{}", suffixes[step])
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

impl Hash for Quantity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nanos.hash(state);
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let format = if self.is_zero() { other } else { self };
        format.with_nanos(self.nanos + other.nanos)
    }
}

impl AddAssign for Quantity {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with_nanos(self.nanos - other.nanos)
    }
}

impl Mul<u32> for Quantity {
    type Output = Self;

    fn mul(self, count: u32) -> Self {
        self.with_nanos(self.nanos * i128::from(count))
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(quantities: I) -> Self {
        quantities.fold(Self::ZERO, Add::add)
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl ToSchema for Quantity {}

impl PartialSchema for Quantity {
    fn schema() -> RefOr<Schema> {
        let about = "An amount as Kubernetes writes it. A request may also have a bare number.";
        Object::builder().schema_type(Type::String).description(Some(about)).examples(["2", "500m", "1.5Gi"]).into()
    }
}

/// Manifests hold quantities as strings or as bare numbers (`cpu: 0.5`).
impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Quantity;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a quantity such as 2, 500m or 1.5Gi")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Quantity, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Quantity, E> {
                Ok(Quantity::units(number))
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Quantity, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Quantity, E> {
                // The shortest decimal that names the float is what was typed.
                self.visit_str(&number.to_string())
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
