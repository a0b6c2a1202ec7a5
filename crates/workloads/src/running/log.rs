//! What a container wrote, as text for a page.

use berth_model::workload::Log;

const MOST_BYTES: usize = 60_000;
const ESCAPE: char = '\u{1b}';

/// The end of a log. `is_cut` says that `bytes` already lack something.
pub fn readable_log(bytes: &[u8], is_cut: bool) -> Log {
    let excess = bytes.len().saturating_sub(MOST_BYTES);
    let written = String::from_utf8_lossy(bytes.get(excess..).unwrap_or_default());
    let whole_lines = written.split_once('\n').filter(|(_, rest)| excess > 0 && !rest.is_empty());
    Log::Read { text: readable(whole_lines.map_or(&*written, |(_, rest)| rest)), is_cut: is_cut || excess > 0 }
}

/// Without a terminal's colours and controls.
pub fn readable(written: &str) -> String {
    let mut characters = written.chars().peekable();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        match character {
            ESCAPE if characters.next_if_eq(&'[').is_some() => {
                while characters.next_if(|inner| (' '..='?').contains(inner)).is_some() {}
                characters.next_if(|last| ('@'..='~').contains(last));
            }
            // A progress bar redraws its line this way.
            '\r' if characters.peek() != Some(&'\n') => text.push('\n'),
            '\n' | '\t' => text.push(character),
            control if control.is_control() => {}
            _ => text.push(character),
        }
    }
    text
}
