//! Every write goes through [`Session::recorded`].

use berth_model::{
    access::Ability,
    history::{Action, Page, Versions, Write},
    problem::Problem,
};
use jiff::Timestamp;

use crate::{Session, internal};

/// What a write is done to.
pub(crate) struct Target<'a> {
    pub namespace: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
}

impl Session {
    pub async fn history(&self, namespace: &str, before: Option<i64>) -> Result<Page, Problem> {
        self.require(Ability::ReadHistory, namespace).await?;
        self.portal
            .store
            .history(namespace, before)
            .await
            .map_err(|error| internal("The history cannot be read", error))
    }

    /// Records a write, attempts it, and records how it ended. It runs to its end even if the caller hangs up.
    pub(crate) async fn recorded<T: Send + 'static>(
        &self,
        action: Action,
        target: Target<'_>,
        detail: String,
        attempt: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.recorded_with(None, action, target, detail, attempt).await
    }

    /// As [`recorded`](Self::recorded), for an object whose earlier versions can be restored.
    pub(crate) async fn recorded_with<T: Send + 'static>(
        &self,
        versions: Option<Versions>,
        action: Action,
        target: Target<'_>,
        detail: String,
        attempt: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        let write = Write {
            versions,
            user: self.identity()?.user().to_owned(),
            via: self.via,
            action,
            namespace: target.namespace.to_owned(),
            kind: target.kind.to_owned(),
            name: target.name.to_owned(),
            detail,
        };
        let store = self.portal.store.clone();
        let task = tokio::spawn(async move {
            let begun = store.begin(&write, Timestamp::now()).await;
            let id =
                begun.map_err(|error| internal("Nothing was written, because the history cannot be kept", error))?;
            let result = attempt.await;
            if let Err(error) = store.finish(id, result.as_ref().err().map(Problem::to_string).as_deref()).await {
                tracing::error!("cannot record how write {id} ended: {error}");
            }
            result
        });
        task.await.map_err(|error| internal("The write was cut short", error))?
    }
}
