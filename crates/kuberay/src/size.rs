//! The CPU and memory of the autoscaler or a job's submitter.

use berth_k8s::or_default;
use berth_model::{problem::FieldErrors, quantity::Quantity};
use serde_json::{Value, json};

use crate::proto::lenient;

/// Each is a quantity, or empty for its default.
pub struct Size<T> {
    pub cpu: T,
    pub memory: T,
}

impl Size<&str> {
    pub fn is_given(&self) -> bool {
        !self.cpu.is_empty() || !self.memory.is_empty()
    }

    pub fn check(&self, at: &str, errors: &mut FieldErrors) {
        for (field, amount) in [("cpu", self.cpu), ("memory", self.memory)] {
            if !amount.is_empty() {
                errors.note(format!("{at}.{field}"), amount.parse::<Quantity>());
            }
        }
    }

    /// As a container's `resources`.
    pub fn requirements(&self, default: &Self) -> Value {
        let or = |amount: &str, default: &str| canonical(or_default(amount, default));
        let size = json!({ "cpu": or(self.cpu, default.cpu), "memory": or(self.memory, default.memory) });
        json!({ "limits": size, "requests": size })
    }
}

impl Size<String> {
    /// From a container's `limits` or `requests`.
    pub fn read(amounts: &Value) -> Self {
        let amount = |name: &str| lenient::<Quantity>(&amounts[name]).to_string();
        Self { cpu: amount("cpu"), memory: amount("memory") }
    }
}

/// A quantity as KubeRay stores it: `0.5` is `500m`.
pub fn canonical(amount: &str) -> String {
    amount.parse::<Quantity>().map_or_else(|_| amount.to_owned(), |amount| amount.to_string())
}
