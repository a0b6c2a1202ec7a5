//! The log, on standard error.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    fmt::{self, Write},
    io::{IsTerminal, stderr},
    panic,
};

use clap::ValueEnum;
use tracing::{Level, field::Field, level_filters::LevelFilter};
use tracing_subscriber::{
    EnvFilter,
    field::MakeExt,
    fmt::format::{Writer, debug_fn},
};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

pub fn start(format: LogFormat) {
    let filter = EnvFilter::try_from_env("BERTH_LOG").unwrap_or_else(|_| EnvFilter::new("berth=info"));
    // At these levels libraries open spans of their own, and the innermost is then not the request's.
    let has_inner_spans = filter.max_level_hint().is_none_or(|level| level > LevelFilter::INFO);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(stderr);
    // It would report a line that it cannot write with `eprintln!`, which panics when the disk is full.
    let logs = logs.log_internal_errors(false);
    match format {
        LogFormat::Text => {
            logs.fmt_fields(debug_fn(write_field).delimited(" ")).with_ansi(stderr().is_terminal()).init()
        }
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(has_inner_spans).init(),
    }
    if tracing::enabled!(Level::ERROR) {
        panic::set_hook(Box::new(|panic| {
            let backtrace = Some(Backtrace::capture()).filter(|trace| trace.status() == BacktraceStatus::Captured);
            tracing::error!(backtrace = backtrace.map(tracing::field::display), "{panic}");
        }));
    }
}

/// A message may quote what a user typed, which must not start a line of its own or steer a terminal.
fn write_field(line: &mut Writer<'_>, field: &Field, value: &dyn fmt::Debug) -> fmt::Result {
    if field.name() != "message" {
        write!(line, "{field}=")?;
    }
    format!("{value:?}").chars().try_for_each(|character| match character {
        '\u{2028}' | '\u{2029}' => write!(line, "{}", character.escape_unicode()),
        _ if character.is_control() => write!(line, "{}", character.escape_debug()),
        _ => Write::write_char(line, character),
    })
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::Mutex};

    use super::*;

    #[test]
    fn a_message_stays_on_its_line() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let logs = tracing_subscriber::fmt().with_writer(Mutex::new(file.reopen().unwrap())).with_ansi(false);
        let logs = logs.fmt_fields(debug_fn(write_field)).without_time().with_target(false).finish();
        tracing::subscriber::with_default(logs, || tracing::warn!("no {}", "pod\r\n INFO \u{1b}[2J\u{2028}é"));
        assert_eq!(fs::read_to_string(file).unwrap(), " WARN no pod\\r\\n INFO \\u{1b}[2J\\u{2028}é\n");
    }
}
