//! Every write goes through [`ClusterHandle::recorded`].

use std::sync::Arc;

use berth_model::{
    forecast::Forecast,
    history::{Action, Outlook, Versions, Write},
    problem::Problem,
};
use berth_workloads::{
    diff,
    redaction::{self, Withheld},
};
use futures::FutureExt;
use serde_json::Value;

use super::open_entry::Ending;
use crate::{ClusterHandle, Scope};

/// What a write is done to.
pub(crate) struct Target<'a> {
    /// Whose history gets the entry.
    pub scope: Scope<&'a str>,
    pub kind: &'a str,
    pub name: &'a str,
}

/// What an entry shows of a write. A manifest gets into the history only through here, and so only redacted.
#[derive(Default)]
pub(crate) struct Evidence {
    diff: Option<String>,
    forecast: Option<Outlook>,
    versions: Option<Versions>,
    withheld: Withheld,
    /// If it loses a race it is planned again, and that entry takes the place of this one.
    pub is_tentative: bool,
}

impl Evidence {
    /// For an object that can be rolled back, and is therefore kept whole.
    pub fn of_versions(versions: Versions) -> Result<Self, Problem> {
        let [before, after] = [&versions.before, &versions.after].map(|data| data.clone().unwrap_or_default());
        Ok(Self { diff: diff::of_data(&before, &after)?, versions: Some(versions), ..Self::default() })
    }

    /// `change` is the object as it is and as it would be, if it exists.
    pub fn of_manifest(
        sent: &Value,
        change: Option<&[Value; 2]>,
        forecast: Option<&Forecast>,
    ) -> Result<Self, Problem> {
        let withheld = Withheld::of(change.into_iter().flatten().chain([sent]));
        let (old, new) = change.map_or((None, sent), |[old, new]| (Some(old), new));
        let forecast = forecast.map(Outlook::from).map(|outlook| Outlook {
            causes: outlook.causes.iter().map(|cause| withheld.scrub(cause)).collect(),
            ..outlook
        });
        Ok(Self { diff: redaction::diff(old, new)?, forecast, withheld, ..Self::default() })
    }

    /// Shows nothing of the request, not even where an error quotes it.
    pub fn withholding(request: &Value) -> Self {
        Self { withheld: Withheld::of([request]), ..Self::default() }
    }
}

impl ClusterHandle {
    /// The first of its writes whose outcome is unknown. The caller must hear of it, whatever else goes wrong.
    pub fn unconfirmed(&self) -> Option<Problem> {
        self.session.doubt.get().cloned()
    }

    /// Records a write, attempts it, and records how it ended. It runs to its end even if the caller hangs up.
    pub(crate) async fn recorded<T: Send + 'static>(
        &self,
        action: Action,
        target: Target<'_>,
        detail: String,
        attempt: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.recorded_with(Evidence::default(), action, target, detail, attempt).await
    }

    /// As [`recorded`](Self::recorded), for a write that has more to show than a few words.
    pub(crate) async fn recorded_with<T: Send + 'static>(
        &self,
        Evidence { diff, forecast, versions, withheld, is_tentative }: Evidence,
        action: Action,
        target: Target<'_>,
        detail: String,
        attempt: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        let write = Write {
            user: self.identity()?.user().to_owned(),
            via: self.via(),
            action,
            namespace: target.scope.as_field().to_owned(),
            kind: target.kind.to_owned(),
            name: target.name.to_owned(),
            detail,
            diff,
            forecast,
            versions,
            rolls_back: self.rolls_back,
        };
        let cluster = self.clone();
        let recording = async move {
            let site = cluster.site();
            let open = Box::pin(cluster.open_entry(write)).await?;
            let result = site.shared.lifecycle.before_exit(open.subject(), attempt).await;
            if let Err(doubt @ Problem::Unconfirmed { .. }) = &result {
                cluster.session.doubt.get_or_init(|| doubt.clone());
            }
            Box::pin(open.close(site, Ending::of(&result, is_tentative, &withheld))).await;
            result
        };
        let (shared, via) = (Arc::clone(&self.site().shared), self.via());
        let count = move |result: &Result<T, Problem>| {
            if !(is_tentative && result.as_ref().is_err_and(Problem::is_lost_race)) {
                shared.metrics.count_write(via, action, result);
            }
        };
        self.see_through(recording.inspect(count)).await
    }
}
