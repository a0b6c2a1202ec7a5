//! Whether the API server answers. A connection that has gone dead looks just like a watch on which nothing happens.

use std::{sync::Arc, time::Duration};

use berth_k8s::ClusterFacts;
use berth_model::problem::Problem;
use futures::{Stream, stream};
use jiff::Timestamp;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use crate::Api;

const HEARTBEAT: Duration = Duration::from_secs(5);
/// For when someone waits. A cluster that takes longer to tell its version is left out until the next heartbeat.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(super) struct Pulse {
    api: Api,
    contact: Arc<watch::Sender<Contact>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    pub heard_at: Option<Timestamp>,
    pub is_silent: bool,
}

impl Pulse {
    pub fn new(api: &Api) -> Self {
        Self { api: api.clone(), contact: Arc::default() }
    }

    pub fn contact(&self) -> Contact {
        *self.contact.borrow()
    }

    pub fn beats(self) -> impl Stream<Item = Result<ClusterFacts, Problem>> {
        stream::unfold(self, |pulse| async move {
            sleep(HEARTBEAT).await;
            let reply = pulse.api.ping().await;
            pulse.note(reply.is_ok());
            Some((reply, pulse))
        })
    }

    /// Whether it answers now.
    pub async fn take(&self) -> bool {
        let answers = timeout(PATIENCE, self.api.ping()).await.is_ok_and(|reply| reply.is_ok());
        self.note(answers);
        answers
    }

    fn note(&self, answers: bool) {
        self.contact.send_modify(|contact| {
            *contact = Contact { heard_at: answers.then(Timestamp::now).or(contact.heard_at), is_silent: !answers }
        });
    }
}
