//! Amounts of resources, in thousandths.

use std::collections::BTreeMap;

use serde_json::Value;

use super::json::{entries, items};

pub type Amounts = BTreeMap<String, i64>;

const BINARY: [(&str, i32); 5] = [("Pi", 5), ("Ti", 4), ("Gi", 3), ("Mi", 2), ("Ki", 1)];
const DECIMAL: [(&str, i32); 6] = [("P", 5), ("T", 4), ("G", 3), ("M", 2), ("k", 1), ("m", -1)];

/// What is no quantity counts as nothing.
pub fn read(quantity: &Value) -> i64 {
    let text = quantity.as_str().map_or_else(|| quantity.to_string(), str::to_owned);
    let binary = BINARY.into_iter().map(|(suffix, power)| (suffix, 1024f64.powi(power)));
    let decimal = DECIMAL.into_iter().map(|(suffix, power)| (suffix, 1000f64.powi(power)));
    let mut suffixes = binary.chain(decimal).chain([("", 1.0)]);
    let units = suffixes.find_map(|(suffix, scale)| Some(text.strip_suffix(suffix)?.parse::<f64>().ok()? * scale));
    (units.unwrap_or_default().max(0.0) * 1000.0).round() as i64
}

pub fn write(resource: &str, amount: i64) -> String {
    if amount % 1000 != 0 {
        return format!("{amount}m");
    }
    let units = amount / 1000;
    let divides = |(_, power): &(&str, i32)| resource == "memory" && units > 0 && units % (1 << (10 * power)) == 0;
    let (suffix, power) = BINARY.into_iter().find(divides).unwrap_or(("", 0));
    format!("{}{suffix}", units >> (10 * power))
}

/// What the containers of all of a pod set's pods request. A limit without a request is the request.
pub fn requested(pod_set: &Value) -> Amounts {
    let count = pod_set["count"].as_i64().unwrap_or_default();
    let mut total = Amounts::new();
    for container in items(&pod_set["template"]["spec"]["containers"]) {
        let resources = &container["resources"];
        let requests: BTreeMap<_, _> = entries(&resources["limits"]).chain(entries(&resources["requests"])).collect();
        for (resource, quantity) in requests {
            let sum = total.entry(resource.clone()).or_default();
            *sum = sum.saturating_add(read(quantity).saturating_mul(count));
        }
    }
    total.retain(|_, amount| *amount > 0);
    total
}
