//! The requests whose answers are about the whole cluster.

use std::time::Duration;

use anyhow::{Result, ensure};
use reqwest::Method;
use serde_json::json;
use tokio::time::Instant;

use crate::{
    fleet::{pools::POOL, tenants::CATALOG},
    stage::Stage,
};

pub struct Question {
    pub name: &'static str,
    path: String,
    /// It is put if it has one.
    body: Option<String>,
    /// What a whole answer says.
    proof: &'static str,
    pub target: Option<Duration>,
}

pub fn all() -> Vec<Question> {
    let get = |name, path: &str, proof, millis: Option<u64>| Question {
        name,
        path: path.to_owned(),
        body: None,
        proof,
        target: millis.map(Duration::from_millis),
    };
    let put = |name, path: &str, body: serde_json::Value, proof| Question {
        body: Some(body.to_string()),
        ..get(name, &format!("/api/v1/{path}?dryRun=true"), proof, Some(200))
    };
    let rule = json!({
        "namespaceSelector": { "matchLabels": { "tier": "gold" } },
        "updates": { "nodeSelector": { POOL: "compute" } },
        "reservedTaints": [{ "key": "spot" }],
    });
    let template =
        json!({ "resources": { "cpu": "2", "memory": "4Gi" }, "nodeSelector": { "kubernetes.io/arch": "arm64" } });
    vec![
        get("`/healthz`", "/healthz", "", None),
        get("The overview", "/ns/team-0/overview", "pending-", Some(100)),
        get("New rule", "/ns/team-0/new-rule", "New rule", Some(200)),
        put("A rule's preview", "rules/new", rule, r#""clashes":{"first":[{"#),
        get("Reach", "/ns/team-0/reach", "general-1", Some(200)),
        put(
            "A catalog preview",
            &format!("namespaces/{CATALOG}/templates/general-1"),
            template,
            r#""lost":{"first":[""#,
        ),
        get("Workloads", "/ns/team-0/workloads", "done-", None),
        get("History", "/ns/team-0/history", "job-", None),
    ]
}

/// The pods of the largest pool select it, and it cannot grow.
pub fn what_ifs() -> Vec<Question> {
    let losing = |name, nodes: &str, millis: Option<u64>| Question {
        name,
        path: format!("/api/v1/namespaces/team-0/what-if?remove={nodes}"),
        body: None,
        proof: r#""unjudged":0"#,
        target: millis.map(Duration::from_millis),
    };
    vec![
        losing("What if, losing the largest pool", &format!("{POOL}=general"), Some(1000)),
        losing("What if, losing a pool that grows back", &format!("{POOL}=a100"), Some(1000)),
        losing("What if, losing a rack", "example.com/rack=rack-1", None),
    ]
}

impl Question {
    pub async fn time(&self, stage: &Stage) -> Result<Duration> {
        let (method, started) = (if self.body.is_some() { Method::PUT } else { Method::GET }, Instant::now());
        let reply =
            stage.request("admin", method, &self.path).body(self.body.clone().unwrap_or_default()).send().await?;
        let (status, text) = (reply.status(), reply.text().await?);
        let time = started.elapsed();
        ensure!(status.is_success() && text.contains(self.proof), "{} gave {status}: {text:.2000}", self.name);
        Ok(time)
    }
}
