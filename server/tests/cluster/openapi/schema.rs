//! Whether a reply agrees with its schema, for the part of JSON Schema that the document uses.
//!
//! It is stricter than a validator in one way: a field that the schema does not name is a fault.

use std::collections::BTreeSet;

use serde_json::Value;

pub struct Schemas<'a>(pub &'a Value);

impl<'a> Schemas<'a> {
    /// What a `$ref` points to. Anything else stands for itself.
    pub fn resolve(&self, item: &'a Value) -> &'a Value {
        let Some(target) = item["$ref"].as_str() else { return item };
        self.0.pointer(target.trim_start_matches('#')).unwrap_or_else(|| panic!("{target} does not exist"))
    }

    pub fn check(&self, schema: &'a Value, value: &Value, at: &str) -> Result<(), String> {
        // The empty schema says that anything goes.
        if schema.as_object().is_some_and(|keywords| keywords.is_empty()) {
            return Ok(());
        }
        let named = self.named_fields(schema, value, at)?;
        let unnamed = value.as_object().and_then(|fields| fields.keys().find(|name| !named.contains(*name)));
        unnamed.map_or(Ok(()), |name| Err(format!("{at}.{name} is not in the schema")))
    }

    /// The fields of `value` that the schema accounts for, if all else agrees.
    fn named_fields(&self, schema: &'a Value, value: &Value, at: &str) -> Result<BTreeSet<String>, String> {
        let (schema, mut named) = (self.resolve(schema), BTreeSet::new());
        let list = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_f64() || schema["type"] == "number" => "number",
            Value::Number(_) => "integer",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        };
        if !(schema["type"].is_null() || schema["type"] == kind || list("type").any(|one| one == kind)) {
            return Err(format!("{at} is {kind}, not {}", schema["type"]));
        }
        if schema["enum"].is_array() && !list("enum").any(|one| one == value) {
            return Err(format!("{at} is {value}, not one of {}", schema["enum"]));
        }
        if let Some(name) = list("required").filter_map(Value::as_str).find(|name| value.get(name).is_none()) {
            return Err(format!("{at}.{name} is missing"));
        }
        for (name, field) in value.as_object().into_iter().flatten() {
            if let Some(own) =
                schema["properties"].get(name).or(schema.get("additionalProperties").filter(|any| any.is_object()))
            {
                self.check(own, field, &format!("{at}.{name}"))?;
                named.insert(name.clone());
            }
        }
        if let Some((items, own)) = value.as_array().zip(schema.get("items")) {
            items.iter().try_for_each(|item| self.check(own, item, &format!("{at}[]")))?;
        }
        for part in list("allOf") {
            named.extend(self.named_fields(part, value, at)?);
        }
        if schema["oneOf"].is_array() {
            let tries: Vec<_> = list("oneOf").map(|choice| self.named_fields(choice, value, at)).collect();
            match tries.iter().flatten().collect::<Vec<_>>().as_slice() {
                [only] => named.extend(only.iter().cloned()),
                _ => return Err(format!("{at} must be exactly one of its choices: {tries:?}")),
            }
        }
        Ok(named)
    }
}

#[test]
fn a_value_that_disagrees_is_found_out() {
    use serde_json::json;
    let document = json!({
        "word": { "type": "string", "enum": ["a"] },
        "root": { "allOf": [
            { "type": "object", "required": ["words"], "properties": { "words": { "type": "array", "items": { "$ref": "#/word" } } } },
            { "properties": { "count": { "oneOf": [{ "type": "integer" }, { "type": "null" }] } } },
        ]},
    });
    let agrees = |value| Schemas(&document).check(&document["root"], &value, "").is_ok();
    assert!(agrees(json!({ "words": ["a"], "count": 1 })));
    let others =
        [json!({}), json!({ "words": ["b"] }), json!({ "words": [], "count": "1" }), json!({ "words": [], "x": 1 })];
    assert_eq!(others.map(agrees), [false; 4]);
}
