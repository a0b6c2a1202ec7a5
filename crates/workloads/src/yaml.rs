//! YAML as `kubectl` reads and writes it.

use berth_model::problem::Problem;
use serde::Serialize;

pub fn print(value: &impl Serialize) -> Result<String, Problem> {
    let options = serde_saphyr::ser_options! {
        compact_list_indent: true,
        min_fold_chars: usize::MAX,
        folded_wrap_chars: usize::MAX,
    };
    serde_saphyr::to_string_with_options(value, options)
        .map_err(|error| Problem::Internal(format!("The manifest cannot be written as YAML: {error}")))
}
