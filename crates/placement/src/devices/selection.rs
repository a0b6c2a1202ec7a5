//! What a selector says of every device. It is evaluated once for all those that it cannot tell apart.

use std::{collections::HashMap, sync::Arc};

use berth_k8s::devices::Selector;

use super::{Inventory, inventory::DeviceId};
use crate::effort;
use crate::recent::Recent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Match {
    No,
    Yes,
    Fails,
}

/// The budget of work ran out.
pub(super) struct TooHard;

#[derive(Default)]
pub(super) struct Selections {
    /// By a selector's text, and then by device.
    answers: Recent<Arc<str>, Arc<[Match]>>,
    /// By the names that a selector reads.
    likenesses: Recent<Option<Vec<String>>, Arc<Likeness>>,
}

struct Likeness {
    /// One device of each sort.
    samples: Vec<DeviceId>,
    /// By device, the position of its sample.
    sorts: Vec<u32>,
}

impl Inventory {
    pub(super) fn select(&self, selector: &Selector) -> Result<Arc<[Match]>, TooHard> {
        self.selections.answers.get_or(selector.text().clone(), || {
            let reads = selector.reads();
            let likeness = self.selections.likenesses.get(reads.map(<[_]>::to_vec), || self.likeness(reads).into());
            let answers = likeness.samples.iter().map(|sample| {
                effort::spend(100 + selector.text().len());
                let (slice, device) = if effort::is_spent() { Err(TooHard) } else { Ok(self.get(*sample)) }?;
                Ok(selector.holds(slice, device).map_or(Match::Fails, |yes| if yes { Match::Yes } else { Match::No }))
            });
            let answers = answers.collect::<Result<Vec<_>, _>>()?;
            Ok(likeness.sorts.iter().map(|sort| answers[*sort as usize]).collect())
        })
    }

    fn likeness(&self, reads: Option<&[String]>) -> Likeness {
        effort::spend(self.len() * (20 + 5 * reads.map_or(0, <[_]>::len)));
        let (mut samples, mut known) = (Vec::new(), HashMap::new());
        let sorts = self.devices().map(|(id, slice, device)| {
            *known.entry((&slice.spec.driver, Vec::from_iter(device.fingerprint(reads)))).or_insert_with(|| {
                samples.push(id);
                samples.len() as u32 - 1
            })
        });
        Likeness { sorts: sorts.collect(), samples }
    }
}
