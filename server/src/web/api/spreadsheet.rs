//! Tables for a spreadsheet.

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

pub const MEDIA_TYPE: &str = "text/csv; charset=utf-8";

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Exporting {
    #[serde(default)]
    #[param(inline)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    #[default]
    Json,
}

/// Its byte order mark makes Excel read the file as UTF-8.
pub fn head(columns: &str) -> Vec<u8> {
    format!("\u{FEFF}{columns}\r\n").into()
}

pub fn rows<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> Result<Vec<u8>, csv::Error> {
    let mut text = Vec::new();
    let mut table = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .terminator(csv::Terminator::CRLF)
        .from_writer(&mut text);
    rows.into_iter().try_for_each(|cells| table.write_record(cells.map(inert)))?;
    table.flush()?;
    drop(table);
    Ok(text)
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first.
fn inert(cell: String) -> String {
    let is_formula = cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cell_that_starts_like_a_formula_is_marked_as_text() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", "\t1", "\r1", "  =1", "＝1"] {
            assert_eq!(inert(formula.to_owned()), format!("'{formula}"));
        }
        assert_eq!(inert("a=b".to_owned()), "a=b");
    }
}
