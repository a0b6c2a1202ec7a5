//! The JSON body of a request.

use berth_model::problem::{FieldErrors, Problem};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::bounds;

/// A field that is not known is a mistake. `whole` is what to call the body.
pub(crate) fn read_strictly<T: DeserializeOwned>(body: &str, whole: &str) -> Result<T, Problem> {
    let fields: Map<String, Value> = bounds::json(body.as_bytes()).map_err(|error| Problem::at(whole, error))?;
    let mut errors = FieldErrors::default();
    // The path has a `?` for each `Option` on the way.
    let mut unknown = |path: serde_ignored::Path| {
        errors.add(path.to_string().replace(".?", ""), format!("A {whole} has no such field."))
    };
    let read = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(Value::Object(fields), &mut unknown));
    Ok(errors.into_result(read.map_err(|error| Problem::at(error.path().to_string(), error.inner()))?)?)
}
