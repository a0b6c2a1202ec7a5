//! What the ledger is made of.

use std::{
    iter::successors,
    ops::{AddAssign, Mul},
};

use jiff::{SignedDuration, Timestamp, ToSpan, tz::TimeZone};
use serde::Serialize;
use utoipa::ToSchema;

use super::Amounts;

/// Whose hours they are, and on what.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Account {
    pub namespace: String,
    /// A namespace that is deleted and made again is another namespace.
    pub namespace_uid: String,
    /// Who launched the work through Berth, or empty.
    pub owner: String,
    /// Empty for pods without a GPU.
    pub model: String,
    /// Empty for what had no price, and for what only waited.
    pub currency: String,
}

/// The hours of an account, or what it gains in one hour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub held: Amounts,
    pub waited: Amounts,
    pub cost: f64,
}

/// Hours to add to one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Posting {
    pub grain: Grain,
    pub start: Timestamp,
    pub account: Account,
    pub tally: Tally,
}

/// How much time a row covers, in UTC. Each hour is posted at every grain, so the finer rows can simply expire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Grain {
    Hour,
    Day,
    Month,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Span {
    pub from: Timestamp,
    pub to: Timestamp,
}

impl Grain {
    pub const ALL: [Self; 3] = [Self::Hour, Self::Day, Self::Month];

    /// The start of the row that a moment is in.
    pub fn floor(self, at: Timestamp) -> Timestamp {
        let (second, day) = (at.as_second(), at.to_zoned(TimeZone::UTC).day());
        let past = match self {
            Self::Hour => second.rem_euclid(3_600),
            Self::Day => second.rem_euclid(86_400),
            Self::Month => second.rem_euclid(86_400) + 86_400 * i64::from(day - 1),
        };
        Timestamp::from_second(second - past).unwrap_or(at)
    }

    /// The start of the row that is so many after that one, or before it if negative.
    pub fn step(self, at: Timestamp, rows: i32) -> Timestamp {
        let span = match self {
            Self::Hour => rows.hours(),
            Self::Day => rows.days(),
            Self::Month => rows.months(),
        };
        self.floor(at).to_zoned(TimeZone::UTC).saturating_add(span).timestamp()
    }

    /// The start of the oldest row that is still kept.
    pub fn horizon(self, now: Timestamp) -> Timestamp {
        match self {
            Self::Hour => self.step(now, -48),
            Self::Day => self.step(now, -400),
            Self::Month => Timestamp::UNIX_EPOCH,
        }
    }

    /// The rows that a span reaches, each with its part of the span.
    pub fn split(self, span: Span) -> impl Iterator<Item = (Timestamp, Span)> {
        let starts = successors(Some(self.floor(span.from)), move |start| Some(self.step(*start, 1)));
        starts
            .take_while(move |start| *start < span.to && span.from < span.to)
            .map(move |start| (start, Span { from: start.max(span.from), to: self.step(start, 1).min(span.to) }))
    }
}

impl Span {
    pub fn length(self) -> SignedDuration {
        self.to.duration_since(self.from).max(SignedDuration::ZERO)
    }

    pub fn hours(self) -> f64 {
        self.length().as_secs_f64() / 3_600.0
    }

    /// Of no length if they do not meet.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self { from: self.from.max(other.from), to: self.to.min(other.to) }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.held += other.held;
        self.waited += other.waited;
        self.cost += other.cost;
    }
}

impl Mul<f64> for Tally {
    type Output = Self;

    fn mul(self, hours: f64) -> Self {
        Self { held: self.held * hours, waited: self.waited * hours, cost: self.cost * hours }
    }
}
