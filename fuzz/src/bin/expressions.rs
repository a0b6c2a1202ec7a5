//! An expression of a declared kind.

#![no_main]

use berth_k8s::{Expression, Scope};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let object = json!({ "spec": { "shards": 3, "items": [1, -2, 0.5, "a", null], "name": "größe" } });
    let expression = Expression::from(json!(source));
    let result = expression.evaluate(&Scope::of(&object).with_entry(&object["spec"]));
    assert!(expression.fault().is_none() || result.is_err(), "one that is wrong gives no value");
    expression.mentions("shards");
});
