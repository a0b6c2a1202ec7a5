//! One selector's answers for many devices, of which most are alike.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
};

use super::{ResourceSlice, Selector};

const MOST_REMEMBERED: usize = 8;

/// What a selector says of one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    No,
    Yes,
    Fails,
}

/// Evaluates a selector once for all the devices that agree in what it reads.
pub struct Sieve<'a> {
    selector: &'a Selector,
    /// By driver, and then by the addresses of the entries that it reads. The slices keep those alive.
    known: HashMap<&'a str, HashMap<Vec<usize>, Match>>,
}

/// The latest selectors' answers about one slice.
#[derive(Debug, Default)]
pub(super) struct Memo(Mutex<VecDeque<Answers>>);

type Answers = (Arc<str>, Arc<[Match]>);

impl<'a> Sieve<'a> {
    pub fn new(selector: &'a Selector) -> Self {
        Self { selector, known: HashMap::new() }
    }

    /// One answer for each device. `None` if one would have to be worked out, and `may_evaluate` does not allow it.
    pub fn answers(&mut self, slice: &'a ResourceSlice, may_evaluate: impl Fn() -> bool) -> Option<Arc<[Match]>> {
        let (text, memo) = (self.selector.text(), || slice.memo.0.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, known)) = memo().iter().find(|(own, _)| own == text) {
            return Some(known.clone());
        }
        let (known, may_read) = (self.known.entry(&slice.spec.driver).or_default(), self.selector.may_read());
        let mut look = Vec::new();
        let answers = slice.spec.devices.iter().map(|device| {
            look.clear();
            look.push(device.allow_multiple_allocations.into());
            look.extend(device.attributes.addresses(&may_read).chain(device.capacity.addresses(&may_read)));
            if let Some(answer) = known.get(&look) {
                return Some(*answer);
            }
            let holds = may_evaluate().then(|| self.selector.holds(slice, device))?;
            let answer = holds.map_or(Match::Fails, |yes| if yes { Match::Yes } else { Match::No });
            known.insert(look.clone(), answer);
            Some(answer)
        });
        let answers: Arc<[Match]> = answers.collect::<Option<_>>()?;
        let mut memo = memo();
        memo.truncate(MOST_REMEMBERED - 1);
        memo.push_front((text.clone(), answers.clone()));
        Some(answers)
    }
}

/// A copy of a slice may be changed, so it remembers nothing.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Memo {}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_evaluates_once_for_devices_that_a_selector_cannot_tell_apart() {
        let devices = [("a", 1, "x"), ("a", 1, "y"), ("a", 2, "z"), ("b", 1, "w")].map(|(model, rack, uuid)| {
            json!({"attributes": {"model": {"string": model}, "o.io/rack": {"int": rack}, "uuid": {"string": uuid}}})
        });
        let slice: ResourceSlice = crate::read(json!({"spec": {"driver": "d.io", "devices": devices}})).unwrap();
        for (expression, evaluations) in [
            ("device.driver == 'd.io'", 1),
            ("device.attributes['d.io'].model == 'a'", 2),
            ("has(device.attributes['o.io'].rack) && device.attributes['o.io'].rack == 2", 2),
            ("[device.attributes['d.io'].model].exists(m, m == 'a' && device.attributes['o.io'].rack == 1)", 3),
            ("device.attributes['d.io']['uuid'] == 'y'", 4),
            ("cel.bind(own, device.attributes['d.io'], own.uuid == 'y')", 4),
            ("cel.bind(it, device, it.attributes['d.io'].uuid == 'y')", 4),
            ("device.attributes['d.io'].?uuid.orValue('') == 'y'", 4),
        ] {
            let selector: Selector = crate::read(json!({"cel": {"expression": expression}})).unwrap();
            let count = std::cell::Cell::new(0);
            let answers = Sieve::new(&selector).answers(&slice, || count.replace(count.get() + 1) < 9).unwrap();
            let one_by_one = slice.spec.devices.iter().map(|device| selector.holds(&slice, device).unwrap());
            assert!(answers.iter().map(|answer| *answer == Match::Yes).eq(one_by_one), "{expression}");
            assert_eq!(count.get(), evaluations, "{expression}");
        }
    }
}
