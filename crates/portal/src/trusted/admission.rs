//! Answering the API server's admission reviews.

use std::{sync::Arc, time::Duration};

use berth_k8s::{Kind, Namespace};
use berth_model::problem::Problem;
use berth_placement::snapshot::Snapshot;
use berth_workloads::webhook::{self, Answer, Claims, Request, SenderRights, User};
use moka::future::Cache;
use serde_json::json;

use super::{Portal, Site};

const REMEMBERED_FOR: Duration = Duration::from_secs(10);
const MOST_REMEMBERED: u64 = 1_000;

/// Whether an account is a kind's controller in a namespace, as the API server said a moment ago.
#[derive(Clone)]
pub(crate) struct Controllers(Arc<Cache<String, bool>>);

impl Default for Controllers {
    fn default() -> Self {
        Self(Cache::builder().max_capacity(MOST_REMEMBERED).time_to_live(REMEMBERED_FOR).build().into())
    }
}

impl Portal {
    /// Answers from the snapshot as it is now. The API server is waiting, so it is asked only who the sender is, and
    /// only where that decides.
    pub async fn admit(&self, request: &Request) -> Result<Answer, Problem> {
        let answer = self.first.judge_review(request).await;
        self.first.shared.metrics.count_review(request, &answer);
        answer
    }
}

impl Site {
    async fn judge_review(&self, request: &Request) -> Result<Answer, Problem> {
        // The API server asks only about namespaces that have opted in, so a snapshot that says otherwise lags.
        let knows =
            |snapshot: &Snapshot| snapshot.named(&request.namespace).and_then(Namespace::webhook_mode).is_some();
        let mut snapshot = self.feed.latest()?;
        if !knows(&snapshot) {
            self.feed.catch_up(knows).await;
            snapshot = self.feed.latest()?;
        }
        let decide = |rights| webhook::decide(request, rights, &self.settings.own_namespace, &snapshot);
        let (strict, claims) = (decide(SenderRights::default())?, request.claims());
        if claims.granted() == SenderRights::default() || decide(claims.granted())? == strict {
            return Ok(strict);
        }
        match Box::pin(self.rights(request, claims)).await {
            Ok(rights) => decide(rights),
            // To fail would leave it to the failure policy, which lets anything pass by default.
            Err(problem) => {
                tracing::warn!("cannot tell whether {} is a controller: {problem}", request.user_info.username);
                Ok(strict)
            }
        }
    }

    async fn rights(&self, request: &Request, claims: Claims<'_>) -> Result<SenderRights, Problem> {
        let mut rights = SenderRights::default();
        if let Some(owner) = claims.operator_of {
            let [api_version, kind] = ["apiVersion", "kind"].map(|field| owner[field].as_str().unwrap_or_default());
            if let Some((group, plural)) = self.api.resource_of(api_version, kind).await? {
                rights.is_operator = self.is_controller(request, &group, &plural).await?;
            }
        }
        if claims.kueue {
            rights.is_kueue = self
                .is_controller(request, Kind::Workload.resource().group(), &Kind::Workload.resource().plural)
                .await?;
        }
        Ok(rights)
    }

    async fn is_controller(&self, request: &Request, group: &str, plural: &str) -> Result<bool, Problem> {
        let User { username, uid, groups, extra } = &request.user_info;
        let subject = json!({ "user": username, "uid": uid, "groups": groups, "extra": extra });
        let key = json!([subject, group, plural, request.namespace]).to_string();
        let review = self.api.is_controller(&subject, group, plural, &request.namespace);
        self.controllers.0.try_get_with(key, review).await.map_err(Arc::unwrap_or_clone)
    }
}
