//! The parts of Berth's custom resource definitions that no Rust type says.

use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

const NAME: &str = "[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?";

/// A rule in CEL, for `x-kubernetes-validations`.
pub fn rule(rule: &str, message: &str) -> Value {
    json!({ "rule": rule, "message": message })
}

fn keys_rule() -> Value {
    rule(
        "self.all(key, key.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]{0,62}$'))",
        "each key must be like name or example.com/name",
    )
}

pub fn label_key(_: &mut SchemaGenerator) -> Schema {
    let pattern = "^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$";
    json_schema!({ "type": "string", "maxLength": 317, "pattern": pattern })
}

pub fn label_value(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "string", "maxLength": 63, "pattern": format!("^({NAME})?$") })
}

pub fn label_values(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "maxItems": 1024, "items": label_value(generator) })
}

pub fn zones(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "items": { "type": "string", "maxLength": 63, "pattern": format!("^{NAME}$") } })
}

pub fn labels(generator: &mut SchemaGenerator) -> Schema {
    map(64, label_value(generator), &[])
}

pub fn node_labels(generator: &mut SchemaGenerator) -> Schema {
    let message = "kubernetes.io/hostname belongs to one node, not to a pool";
    map(256, label_value(generator), &[rule("!('kubernetes.io/hostname' in self)", message)])
}

pub fn annotations(_: &mut SchemaGenerator) -> Schema {
    let own = rule("self.all(key, !key.startsWith('berth.dev/'))", "keys under berth.dev/ are Berth's own");
    map(64, json_schema!({ "type": "string" }), &[own])
}

pub fn resources(_: &mut SchemaGenerator) -> Schema {
    let quantity = json_schema!({
        "x-kubernetes-int-or-string": true,
        "anyOf": [{ "type": "integer" }, { "type": "string" }],
        "minimum": 0,
        "maxLength": 32,
        "pattern": r"^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$",
    });
    map(64, quantity, &[])
}

fn map(most: usize, values: Schema, rules: &[Value]) -> Schema {
    json_schema!({
        "type": "object",
        "maxProperties": most,
        "additionalProperties": values,
        "x-kubernetes-validations": ([&[keys_rule()], rules].concat()),
    })
}
