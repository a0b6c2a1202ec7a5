//! English for messages.

use std::fmt::Display;

use jiff::Timestamp;

/// `1 pod`, `3 pods`.
pub fn count(number: impl Display, noun: &str) -> String {
    match number.to_string().as_str() {
        "1" => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// `a, b and c`, or `a, b and 7 more` when there are more than `most`.
pub fn list(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// The first line that a message names, as in `at line 12 column 3`.
pub fn line_in(message: &str) -> Option<usize> {
    let mut words = message.split([' ', '(', ')', ':', ',', '.']).skip_while(|word| *word != "line");
    words.nth(1)?.parse().ok().filter(|line| *line > 0)
}

/// A span of time, rounded down to its largest unit: `12 min`, `3 h`, `6 d`.
pub fn span(seconds: i64) -> String {
    let units = [(365 * 86_400, "y"), (86_400, "d"), (3_600, "h"), (60, "min")];
    let unit = units.into_iter().find(|(length, _)| seconds >= *length);
    unit.map_or_else(|| "under 1 min".to_owned(), |(length, name)| format!("{} {name}", seconds / length))
}

/// `14:30 UTC`, or on another day than `now`, `Jan 2, 14:30 UTC`. One that is far off has its year. It is rounded up,
/// so that it promises no more.
pub fn moment(at: Timestamp, now: Timestamp) -> String {
    let at = Timestamp::from_second((at.as_second() + 59).div_euclid(60) * 60).unwrap_or(at);
    let days = at.as_second().div_euclid(86_400) - now.as_second().div_euclid(86_400);
    let form = match days.abs() {
        0 => "%H:%M UTC",
        1..180 => "%b %-d, %H:%M UTC",
        _ => "%b %-d, %Y, %H:%M UTC",
    };
    at.strftime(form).to_string()
}

/// A number that is not negative, with its thousands set apart: `9,240.5`.
pub fn figure(number: f64, decimals: usize) -> String {
    let mut text = format!("{:.decimals$}", number.abs());
    let whole = text.find('.').unwrap_or(text.len());
    (1..whole).rev().filter(|place| (whole - place).is_multiple_of(3)).for_each(|place| text.insert(place, ','));
    text
}
