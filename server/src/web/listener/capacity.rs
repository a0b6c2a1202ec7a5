//! How many connections each listener may hold.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The listeners take three quarters of these. The rest are for the cluster and the database.
const FILES_WANTED: usize = 8_192;

/// The first two are above the number of requests that can be under way, so a full listener has idle connections.
pub struct Capacity {
    pub site: usize,
    pub webhook: usize,
    pub metrics: usize,
}

impl Capacity {
    /// Raises the process's limit on open files, which is often 1,024. If it stays low, every listener gets less.
    pub fn claim() -> Self {
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let wanted = 4 * FILES_WANTED as u64;
        if current.is_some_and(|current| current < wanted) {
            let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
            // What counts is the limit that is read below.
            _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
        }
        let files = getrlimit(Resource::Nofile).current.and_then(|files| usize::try_from(files).ok());
        let files = files.map_or(FILES_WANTED, |files| files.min(FILES_WANTED));
        let share = |full: usize| (full * files / FILES_WANTED).max(2);
        Self { site: share(4_096), webhook: share(2_048), metrics: share(64) }
    }
}
