//! Which entries someone wants to see.

use jiff::{
    Timestamp,
    civil::{Date, Time},
    tz::Offset,
};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::{Action, Outcome};
use crate::problem::FieldErrors;

/// An entry must meet every condition that is set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub user: Option<String>,
    /// In either case.
    pub kind: Option<String>,
    /// Any part of it.
    pub name: Option<String>,
    pub action: Option<Action>,
    pub outcome: Option<Outcome>,
    /// Inclusive, as `until` is.
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// Only entries older than the one with this id.
    pub before: Option<i64>,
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
            user: filled(&self.user).map(str::to_owned),
            kind: filled(&self.kind).map(str::to_owned),
            name: filled(&self.name).map(str::to_owned),
            action: filled(&self.action).and_then(|text| errors.note("action", one_of(&Action::ALL, text))),
            outcome: filled(&self.outcome).and_then(|text| errors.note("outcome", one_of(&Outcome::ALL, text))),
            since: filled(&self.since).and_then(|text| errors.note("since", moment(text, Time::MIN))),
            until: filled(&self.until).and_then(|text| errors.note("until", moment(text, Time::MAX))),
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
    all.iter().copied().find(|one| one.to_string() == word).ok_or_else(advice)
}

/// A bare date means this time of that day in UTC.
fn moment(text: &str, time_of_day: Time) -> Result<Timestamp, &'static str> {
    // `Date` would also take a date with a time, and drop the time.
    let day = text.parse::<Date>().ok().filter(|day| day.to_string() == text);
    day.map_or_else(|| text.parse(), |day| Offset::UTC.to_timestamp(day.to_datetime(time_of_day)))
        .map_err(|_| "Use a date like 2026-03-31, or a moment like 2026-03-31T14:00:00Z.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(since: &str, until: &str) -> Result<Filter, FieldErrors> {
        FilterForm { since: since.to_owned(), until: until.to_owned(), ..FilterForm::default() }.parse()
    }

    #[test]
    fn a_date_covers_its_whole_day_and_a_time_needs_its_zone() {
        let day = span("2026-03-31", "2026-03-31").unwrap();
        assert_eq!(day.since.unwrap().to_string(), "2026-03-31T00:00:00Z");
        assert_eq!(day.until.unwrap().to_string(), "2026-03-31T23:59:59.999999999Z");
        assert_eq!(span("2026-03-31T14:00:00+02:00", "").unwrap().since.unwrap().to_string(), "2026-03-31T12:00:00Z");
        assert!(span("2026-03-31T14:00", "").unwrap_err().message_for("since").is_some());
        assert!(span("2026-04-01", "2026-03-31").unwrap_err().message_for("until").is_some());
    }
}
