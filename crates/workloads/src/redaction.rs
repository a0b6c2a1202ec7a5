//! What the history may keep of a manifest.
//!
//! Any text could be a secret: an environment value, an argument, a field of a kind that Berth does not know. So text
//! is masked unless its field is known to say what a thing is or where it runs.

use std::{cmp::Reverse, collections::HashMap, mem};

use berth_model::problem::Problem;
use itertools::Itertools;
use serde_json::Value;

use crate::{diff, render::TEMPLATE_ANNOTATION, secrets::MASK};

/// Fields whose text is kept, with all that is below them.
pub(crate) const TELLING: [&str; 27] = [
    "affinity",
    "apiVersion",
    "claimName",
    "dnsPolicy",
    "fieldPath",
    "generateName",
    "groupName",
    "image",
    "imagePullPolicy",
    "kind",
    "labels",
    "matchLabels",
    "mountPath",
    "name",
    "namespace",
    "namespaceSelector",
    "nodeName",
    "nodeSelector",
    "priorityClassName",
    "protocol",
    "reservedTaints",
    "restartPolicy",
    "runtimeClassName",
    "schedulerName",
    "serviceAccountName",
    "tolerations",
    "topologySpreadConstraints",
];
/// Fields whose keys people choose, so that no key below them tells anything. Numbers are masked there too.
pub(crate) const FREE_FORM: [&str; 11] = [
    "annotations",
    "args",
    "binaryData",
    "command",
    "data",
    "env_vars",
    "rayStartParams",
    "runtime_env",
    "stringData",
    "value",
    "values",
];

/// What follows one of these comes from an admission webhook or policy, which may quote any fragment of a value.
const FOREIGN_WORDS: [&str; 2] = ["denied the request: ", "denied request: "];

/// The masked values of some objects, to be kept out of messages about them.
#[derive(Clone, Default)]
pub struct Withheld(Vec<String>);

/// A unified diff of what may be kept. A masked value that differs is marked as changed.
pub fn diff(old: Option<&Value>, new: &Value) -> Result<Option<String>, Problem> {
    let [mut old, mut new] = [old.unwrap_or(&Value::Null), new].map(diff::comparable);
    let mut before = HashMap::new();
    visit(&mut old, "", false, &mut |path, value| _ = before.insert(path.to_owned(), mem::replace(value, MASK.into())));
    visit(&mut new, "", false, &mut |path, value| {
        let has_changed = before.get(path).is_some_and(|old| old != value);
        *value = if has_changed { format!("{MASK} (changed)") } else { MASK.to_owned() }.into();
    });
    diff::unified(&old, &new)
}

impl Withheld {
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut texts = Vec::new();
        for object in objects {
            visit(&mut object.clone(), "", false, &mut |_, value| texts.extend(quotations(value)));
        }
        texts.sort_by_key(|text| Reverse(text.len()));
        Self(texts)
    }

    pub fn scrub(&self, message: &str) -> String {
        let message = self.0.iter().fold(message.to_owned(), |message, text| message.replace(text, MASK));
        let start = FOREIGN_WORDS.iter().filter_map(|lead| Some(message.find(lead)? + lead.len())).min();
        let Some((own, foreign)) = start.and_then(|start| message.split_at_checked(start)) else { return message };
        let runs = foreign.chars().chunk_by(|c| c.is_alphanumeric());
        let runs = runs.into_iter().map(|(_, run)| run.collect::<String>());
        let is_fragment = |run: &str| run.len() > 3 && self.0.iter().any(|text| text.contains(run));
        own.to_owned() + &runs.map(|run| if is_fragment(&run) { MASK.to_owned() } else { run }).join("")
    }
}

/// How a message may quote a value: whole, by the line, or just what follows a `=` or a `: `; escaped or not.
fn quotations(value: &Value) -> Vec<String> {
    let whole = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let assigned = whole.lines().filter_map(|line| Some(line.split_once(": ").or(line.split_once('='))?.1));
    let parts = whole.lines().chain(assigned).map(|part| part.trim().trim_matches(['"', '\''])).chain([whole.as_str()]);
    let spellings = parts.filter(|part| !part.is_empty()).flat_map(|part| {
        let quoted = Value::from(part).to_string();
        // A very short one is found only in quotes. Elsewhere it would match parts of words.
        if part.len() > 3 { vec![part.to_owned(), quoted.trim_matches('"').to_owned()] } else { vec![quoted] }
    });
    spellings.collect()
}

/// Calls `found` with each value that is not to be kept, and its path.
fn visit(value: &mut Value, path: &str, is_free_form: bool, found: &mut impl FnMut(&str, &mut Value)) {
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                if is_telling(path, key, is_free_form) {
                    continue;
                }
                let is_map_of_variables = key == "env" && field.is_object();
                let is_free_form = is_free_form || is_map_of_variables || FREE_FORM.contains(&key.as_str());
                visit(field, &format!("{path}/{key}"), is_free_form, found);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                let place = item["name"].as_str().map_or_else(|| index.to_string(), str::to_owned);
                visit(item, &format!("{path}/{place}"), is_free_form, found);
            }
        }
        Value::String(_) => found(path, value),
        Value::Number(_) | Value::Bool(_) if is_free_form => found(path, value),
        _ => {}
    }
}

fn is_telling(parent: &str, key: &str, is_free_form: bool) -> bool {
    if is_free_form {
        return parent.ends_with("/annotations") && key == TEMPLATE_ANNOTATION;
    }
    TELLING.contains(&key) || (parent.ends_with("/resources") && matches!(key, "requests" | "limits"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn pod(image: &str, token: &str) -> Value {
        let env = json!([{ "name": "TOKEN", "value": token }, { "name": "PIN", "value": 4711 }]);
        let container = json!({
            "name": "main",
            "image": image,
            "env": env,
            "args": ["--key=hush-arg"],
            "resources": { "limits": { "cpu": "2" } },
        });
        json!({ "kind": "Pod", "spec": { "containers": [container] } })
    }

    #[test]
    fn a_diff_tells_that_a_masked_value_changed_but_not_to_what() {
        let text = diff(Some(&pod("app:1", "hush-old")), &pod("app:2", "hush-new")).unwrap().unwrap();
        let added: Vec<_> = text.lines().filter(|line| line.starts_with('+')).collect();
        assert!(added.len() == 2 && added[0].contains("(changed)") && added[1].contains("app:2"), "{text}");
        assert!(!text.contains("hush") && !text.contains("4711"), "{text}");
    }

    #[test]
    fn no_kind_gives_a_secret_away() {
        for object in [
            json!({ "kind": "Secret", "stringData": { "name": "hush" } }),
            json!({ "kind": "ConfigMap", "data": { "image": "hush" } }),
            json!({ "kind": "RayJob", "spec": { "entrypoint": "run hush", "runtimeEnvYAML": "env_vars:\n  A: hush" } }),
            json!({ "kind": "Unheard", "spec": { "licence": "hush", "env": { "name": "hush" } } }),
            json!({
                "kind": "Job",
                "metadata": { "annotations": { "kubectl.kubernetes.io/last-applied-configuration": "hush" } },
            }),
        ] {
            let text = diff(None, &object).unwrap().unwrap();
            assert!(text.contains("+kind: ") && !text.contains("hush"), "{text}");
        }
    }

    #[test]
    fn a_message_loses_values_however_it_quotes_them() {
        let withheld = Withheld::of([&pod("app:1", "first \"line\" here\nsecond line"), &pod("app:1", "abc")]);
        let scrubbed = withheld.scrub(r#"app:1 has hush-arg, 4711, "abc" and "first \"line\" here\nsecond line""#);
        assert_eq!(scrubbed.replace(MASK, "_"), r#"app:1 has _, _, _ and "_""#);
        let denial = withheld.scrub(r#"admission webhook "first" denied the request: a token starts with seco..."#);
        assert_eq!(
            denial.replace(MASK, "_"),
            r#"admission webhook "first" denied the request: a token starts with _..."#
        );
    }
}
