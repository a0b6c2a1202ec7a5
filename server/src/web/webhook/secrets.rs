//! The secret of the installed webhook configuration, kept current. Berth has no copy of its own that could differ.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use berth_portal::Portal;
use berth_workloads::webhook::proof::Secret;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};

/// How long a secret can outlive its withdrawal.
const FRESH_FOR: Duration = Duration::from_secs(30);
/// Anyone can send a secret that is not known, so that leads to a read only this often.
const LEAST_PAUSE: Duration = Duration::from_millis(250);
/// API servers take up a new configuration a moment after it is stored.
const OVERLAP: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Secrets {
    known: watch::Receiver<Known>,
    wanted: Arc<Notify>,
}

#[derive(Default)]
struct Known {
    current: Option<Secret>,
    /// With the time until which it holds.
    previous: Option<(Secret, Instant)>,
    /// When the last read began.
    read_at: Option<Instant>,
}

impl Secrets {
    pub fn follow(portal: Portal) -> Self {
        let (sender, known) = watch::channel(Known::default());
        let wanted = Arc::<Notify>::default();
        tokio::spawn(read_on(portal, sender, Arc::clone(&wanted)));
        Self { known, wanted }
    }

    pub fn find(&self, fits: impl Fn(&Secret) -> bool) -> Option<Secret> {
        let known = self.known.borrow();
        let previous = known.previous.iter().filter(|(_, until)| Instant::now() < *until).map(|(secret, _)| secret);
        known.current.iter().chain(previous).find(|secret| fits(secret)).cloned()
    }

    /// As [`find`](Self::find), by a read that begins after this call.
    pub async fn find_anew(&self, fits: impl Fn(&Secret) -> bool) -> Option<Secret> {
        let asked = Instant::now();
        self.wanted.notify_one();
        self.known.clone().wait_for(|known| known.read_at >= Some(asked)).await.ok()?;
        self.find(fits)
    }
}

/// While the configuration cannot be read, what was known stays.
async fn read_on(portal: Portal, sender: watch::Sender<Known>, wanted: Arc<Notify>) {
    let mut last_complaint = None;
    while !sender.is_closed() {
        let began = Instant::now();
        let read = portal.webhook_secret().await;
        let complaint = match &read {
            Ok(Some(_)) => None,
            Ok(None) => Some("the webhook answers no one until `berth webhook-config` has been applied".to_owned()),
            Err(problem) => Some(format!("cannot read the webhook's configuration: {problem}")),
        };
        if let Some(complaint) = complaint.as_ref().filter(|_| complaint != last_complaint) {
            tracing::warn!("{complaint}");
        }
        last_complaint = complaint;
        sender.send_modify(|known| {
            known.read_at = Some(began);
            if let Some(secret) = read.ok().filter(|secret| *secret != known.current)
                && let Some(replaced) = std::mem::replace(&mut known.current, secret)
            {
                known.previous = Some((replaced, Instant::now() + OVERLAP));
            }
        });
        sleep(LEAST_PAUSE).await;
        _ = timeout(FRESH_FOR, wanted.notified()).await;
    }
}
