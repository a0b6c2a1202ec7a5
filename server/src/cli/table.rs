use std::fmt;

use itertools::Itertools;

use super::report::Plain;

/// Rows under headings, in columns as wide as they need to be.
pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new<const COLUMNS: usize>(headings: [&str; COLUMNS], rows: impl Iterator<Item = [String; COLUMNS]>) -> Self {
        Self([headings.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect())
    }

    /// Only if every row has a cell for it.
    pub fn with_column(mut self, place: usize, heading: &str, cells: impl Iterator<Item = Option<String>>) -> Self {
        let cells: Option<Vec<_>> = [Some(heading.to_owned())].into_iter().chain(cells).collect();
        self.0.iter_mut().zip(cells.into_iter().flatten()).for_each(|(row, cell)| row.insert(place, cell));
        self
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = (0..self.0.first().map_or(0, Vec::len)).map(|column| self.0.iter().map(move |row| &row[column]));
        let widths = columns.clone().map(|cells| cells.map(|it| it.chars().count()).max().unwrap_or(0)).collect_vec();
        let are_numbers = columns.map(|cells| cells.skip(1).all(|it| it.parse::<i64>().is_ok())).collect_vec();
        self.0.iter().try_for_each(|row| {
            let cells = row.iter().zip(widths.iter().copied()).zip(are_numbers.iter().copied());
            let line = cells
                .map(
                    |((cell, width), is_number)| {
                        if is_number { format!("{cell:>width$}") } else { format!("{cell:width$}") }
                    },
                )
                .join("  ");
            writeln!(f, "{}", Plain(line.trim_end().replace('\n', " ")))
        })
    }
}
