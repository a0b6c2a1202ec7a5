//! `AdmissionReview` of `admission.k8s.io/v1`, as far as Berth reads and writes it.

use berth_k8s::api_structs;
use k8s_openapi::ByteString;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Review {
    pub request: Request,
}

api_structs! {
    pub struct Request {
        pub(super) uid: String,
        pub namespace: String,
        pub(super) object: Value,
        /// Set for an update.
        pub(super) old_object: Option<Value>,
        pub user_info: User,
        dry_run: bool,
        options: Value,
    }

    pub struct User {
        pub username: String,
        pub uid: String,
        pub groups: Vec<String>,
        pub extra: Value,
    }
}

/// The default lets the object pass as it is.
#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    /// What to store in place of the object that was sent.
    pub(super) object: Option<Value>,
    /// Why it is denied. Empty if it is allowed.
    pub(super) denial: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Request {
    /// Anyone can claim this, so it must never be a way past the layers.
    pub(super) fn claims_to_be_berths(&self) -> bool {
        self.options["fieldManager"] == "berth"
    }

    /// Berth tries out a workload's pods as bare pods, which other rules may reach. A dry run stores nothing.
    pub(super) fn is_berths_trial(&self) -> bool {
        self.dry_run && self.claims_to_be_berths() && self.old_object.is_none() && self.object["kind"] == "Pod"
    }
}

impl Answer {
    pub(super) fn store(object: Value) -> Self {
        Self { object: Some(object), ..Self::default() }
    }

    pub(super) fn deny(causes: Vec<String>) -> Self {
        Self { denial: causes, ..Self::default() }
    }

    /// Allows what could not be given today's layers.
    pub(super) fn despite(causes: Vec<String>) -> Self {
        let warnings = causes.into_iter().map(|cause| format!("Berth lets this pass despite its layers. {cause}"));
        Self { warnings: warnings.collect(), ..Self::default() }
    }

    pub fn denies(&self) -> bool {
        !self.denial.is_empty()
    }

    pub fn changes(&self, request: &Request) -> bool {
        self.object.as_ref().is_some_and(|object| *object != request.object)
    }

    /// The review that the API server gets back.
    pub fn reply_to(self, request: &Request) -> Value {
        let mut response = json!({ "uid": request.uid, "allowed": self.denial.is_empty(), "warnings": self.warnings });
        if !self.denial.is_empty() {
            response["status"] = json!({ "code": 403, "reason": "Forbidden", "message": self.denial.join(" ") });
        }
        let patch = self.object.map(|object| json_patch::diff(&request.object, &object));
        if let Some(patch) = patch.filter(|patch| !patch.is_empty()) {
            response["patchType"] = "JSONPatch".into();
            response["patch"] = json!(ByteString(patch.to_string().into_bytes()));
        }
        json!({ "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response })
    }
}
