//! Which entries someone wants to see.

use jiff::{SignedDuration, Timestamp, civil::DateTime, tz::Offset};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::{Action, Outcome};
use crate::problem::FieldErrors;

/// An entry must meet every condition that is set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub user: Option<Search>,
    pub kind: Option<Search>,
    pub name: Option<Search>,
    pub action: Option<Action>,
    pub outcome: Option<Outcome>,
    /// Inclusive, as `until` is.
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// Only entries older than the one with this id.
    pub before: Option<i64>,
}

/// Text to look for, in either case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    pub text: String,
    /// Otherwise any part will do.
    pub is_whole: bool,
}

impl Search {
    pub fn part(text: &str) -> Self {
        Self { text: text.to_owned(), is_whole: false }
    }

    pub fn finds(&self, text: &str) -> bool {
        // Letter by letter: `str::to_lowercase` spells the last letter of a Greek word otherwise.
        let [text, wanted] = [text, &self.text].map(|one| one.chars().flat_map(char::to_lowercase).collect::<String>());
        if self.is_whole { text == wanted } else { text.contains(&wanted) }
    }
}

/// A [`Filter`] as a URL's query spells it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct FilterForm {
    pub user: String,
    pub kind: String,
    pub name: String,
    pub action: String,
    pub outcome: String,
    pub since: String,
    pub until: String,
    pub before: String,
}

impl FilterForm {
    pub fn parse(&self) -> Result<Filter, FieldErrors> {
        let mut errors = FieldErrors::default();
        let id = |text: &str| text.parse().map_err(|_| "Use the id of an entry.".to_owned());
        let filter = Filter {
            user: filled(&self.user).map(Search::part),
            kind: filled(&self.kind).map(Search::part),
            name: filled(&self.name).map(Search::part),
            action: filled(&self.action).and_then(|text| errors.note("action", one_of(&Action::ALL, text))),
            outcome: filled(&self.outcome).and_then(|text| errors.note("outcome", one_of(&Outcome::ALL, text))),
            since: filled(&self.since).and_then(|text| errors.note("since", period(text).map(|(start, _)| start))),
            until: filled(&self.until).and_then(|text| errors.note("until", period(text).map(|(_, end)| end))),
            before: filled(&self.before).and_then(|text| errors.note("before", id(text))),
        };
        if filter.since.zip(filter.until).is_some_and(|(since, until)| until < since) {
            errors.add("until", "This is before the start.");
        }
        errors.into_result(filter)
    }

    /// The fields that are set, by name.
    pub fn conditions(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let Self { user, kind, name, action, outcome, since, until, before } = self;
        let fields = [
            ("user", user),
            ("kind", kind),
            ("name", name),
            ("action", action),
            ("outcome", outcome),
            ("since", since),
            ("until", until),
            ("before", before),
        ];
        fields.into_iter().filter_map(|(field, text)| Some((field, filled(text)?)))
    }

    /// The same conditions, for the entries older than this one or from the newest on.
    #[must_use]
    pub fn starting(&self, before: Option<i64>) -> Self {
        Self { before: before.map(|id| id.to_string()).unwrap_or_default(), ..self.clone() }
    }
}

fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn one_of<T: Copy + ToString>(all: &[T], word: &str) -> Result<T, String> {
    let advice = || format!("Use one of {}.", all.iter().map(T::to_string).collect::<Vec<_>>().join(", "));
    all.iter().copied().find(|one| one.to_string().eq_ignore_ascii_case(word)).ok_or_else(advice)
}

/// The first and the last moment of the day, hour, minute or second that a text names. Without an offset it is in UTC.
fn period(text: &str) -> Result<(Timestamp, Timestamp), &'static str> {
    const ADVICE: &str = "Use a date like 2026-03-31, or a time like 2026-03-31 14:00:00 UTC.";
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches("UTC").trim_end();
    let in_utc = |_| text.parse::<DateTime>().and_then(|time| Offset::UTC.to_timestamp(time));
    let start = text.parse::<Timestamp>().or_else(in_utc).map_err(|_| ADVICE)?;
    let clock = text.split(['T', ' ']).nth(1).and_then(|time| time.split(['Z', '+', '-', '[']).next());
    let length = match clock.unwrap_or_default().matches(|c: char| c.is_ascii_digit()).count() {
        0 => SignedDuration::from_hours(24),
        2 => SignedDuration::from_hours(1),
        4 => SignedDuration::from_mins(1),
        6 => SignedDuration::from_secs(1),
        _ => return Ok((start, start)),
    };
    Ok((start, start.checked_add(length - SignedDuration::from_nanos(1)).unwrap_or(Timestamp::MAX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(since: &str, until: &str) -> Result<Filter, FieldErrors> {
        FilterForm { since: since.to_owned(), until: until.to_owned(), ..FilterForm::default() }.parse()
    }

    #[test]
    fn a_time_covers_all_of_its_last_unit_and_is_in_utc_unless_it_has_an_offset() {
        for (text, start, end) in [
            ("2026-03-31", "00:00:00Z", "23:59:59.999999999Z"),
            ("2026-03-31 14:05:09 UTC", "14:05:09Z", "14:05:09.999999999Z"),
            ("2026-03-31 14:05 utc", "14:05:00Z", "14:05:59.999999999Z"),
            ("2026-03-31T14:05", "14:05:00Z", "14:05:59.999999999Z"),
            ("2026-03-31T14:00:00+02:00", "12:00:00Z", "12:00:00.999999999Z"),
            ("2026-03-31T14:00:00.25Z", "14:00:00.25Z", "14:00:00.25Z"),
        ] {
            let Filter { since, until, .. } = span(text, text).unwrap();
            let found = [since, until].map(|moment| moment.unwrap().to_string());
            assert_eq!(found, [start, end].map(|time| format!("2026-03-31T{time}")), "{text}");
        }
        for wrong in ["UTC", "2026-03-31 14:00 CET", "2026-02-30"] {
            assert!(span(wrong, "").unwrap_err().message_for("since").is_some(), "{wrong}");
        }
        assert!(span("2026-04-01", "2026-03-31").unwrap_err().message_for("until").is_some());
    }
}
