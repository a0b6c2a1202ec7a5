use std::fmt;

use itertools::Itertools;

use super::report::Plain;

/// Rows under headings, in columns as wide as they need to be.
pub struct Table<const COLUMNS: usize>(Vec<[String; COLUMNS]>);

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub fn new(headings: [&str; COLUMNS], rows: impl Iterator<Item = [String; COLUMNS]>) -> Self {
        Self([headings.map(str::to_owned)].into_iter().chain(rows).collect())
    }
}

impl<const COLUMNS: usize> fmt::Display for Table<COLUMNS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |column: usize| self.0.iter().map(move |row| &row[column]);
        let widths: [_; COLUMNS] =
            std::array::from_fn(|column| cells(column).map(|it| it.chars().count()).max().unwrap_or(0));
        let are_numbers: [_; COLUMNS] =
            std::array::from_fn(|column| cells(column).skip(1).all(|it| it.parse::<i64>().is_ok()));
        self.0.iter().try_for_each(|row| {
            let cells = row.iter().zip(widths).zip(are_numbers);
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
