//! Every replica keeps up with what the leader has written, so that no forecast or page waits for the database.

use std::time::Duration;

use berth_model::{access::Ability, notification::Notification, usage::Accuracy};
use berth_placement::snapshot::Experience;
use berth_store::{Error, Namespaces};
use jiff::{SignedDuration, Timestamp};
use tokio::time::sleep;

use crate::{ClusterHandle, Scope, trusted::Site};

const PAUSE: Duration = Duration::from_secs(2);
/// Reading all the runs again is done less often the more there are.
const PAUSE_PER_RUN: Duration = Duration::from_millis(3);
/// How long a notification is pointed out to its owner on every page.
const FRESH_FOR: SignedDuration = SignedDuration::from_mins(15);

impl Site {
    /// It never returns. Readiness tells of a database that fails.
    pub(crate) async fn keep_informed(&self) {
        let experience = async {
            let mut known = None;
            loop {
                let runs = self.learn(&mut known).await.unwrap_or_default();
                sleep(PAUSE + PAUSE_PER_RUN * runs).await;
            }
        };
        let notifications = async {
            loop {
                let fresh = self.store.notifications(&Namespaces::All, Timestamp::now() - FRESH_FOR).await;
                self.recent.notifications.send_replace(fresh.unwrap_or_default());
                sleep(PAUSE).await;
            }
        };
        tokio::join!(experience, notifications);
    }

    /// Gives the number of runs that it had to read.
    async fn learn(&self, known: &mut Option<[Option<i64>; 2]>) -> Result<u32, Error> {
        let version = Some(self.store.experience_version().await?);
        if version == *known {
            return Ok(0);
        }
        let runs = self.store.runs().await?;
        let outcomes = self.store.outcomes(Accuracy::horizon(Timestamp::now())).await?;
        self.feed.learn(Experience::of(&runs, &outcomes));
        *known = version;
        Ok(runs.len() as u32)
    }
}

impl ClusterHandle {
    /// What has just happened to the workloads that the caller launched, the newest first.
    pub async fn fresh_notifications(&self) -> Vec<Notification> {
        let Ok(user) = self.identity().map(|identity| identity.user()) else { return Vec::new() };
        let is_own = |one: &&Notification| one.owner.as_deref() == Some(user);
        let own: Vec<_> = self.site().recent.notifications.borrow().iter().filter(is_own).cloned().collect();
        let mut readable = Vec::new();
        for one in own {
            if self.can(Ability::ReadHistory, Scope::Namespace(&one.name.namespace)).await == Ok(true) {
                readable.push(one);
            }
        }
        readable
    }
}
