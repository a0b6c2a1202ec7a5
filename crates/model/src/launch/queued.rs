//! A launch's way through Kueue.

use crate::{form::optional, names, problem::FieldErrors};

/// What a form offers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueueChoices {
    /// The namespace's LocalQueues.
    pub queues: Vec<String>,
    /// The labels of every topology's levels.
    pub levels: Vec<String>,
}

impl QueueChoices {
    /// The one that a launch joins unless its author says otherwise. Empty for none.
    pub fn usual(&self) -> &str {
        if let [only] = &self.queues[..] { only } else { "" }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Queued {
    pub queue: Option<String>,
    /// The label of the level, such as a rack, in one domain of which the pods have to be.
    pub topology: Option<String>,
}

impl Queued {
    pub(super) fn read(queue: &str, topology: &str, errors: &mut FieldErrors) -> Self {
        let (queue, topology) = (optional(queue), optional(topology));
        queue.iter().for_each(|queue| _ = errors.note("queue", names::subdomain(queue).and(names::label_value(queue))));
        topology.iter().for_each(|level| _ = errors.note("topology", names::label_key(level)));
        Self { queue, topology }
    }
}
