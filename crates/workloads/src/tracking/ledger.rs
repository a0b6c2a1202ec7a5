//! The hours that have passed since the ledger was last written.

use std::collections::{BTreeMap, HashMap};

use berth_model::usage::{Account, Grain, Posting, Span, Tally};
use jiff::Timestamp;

use super::{Survey, survey::Part};

/// Most namespaces have one or two accounts, for which a map would take a whole node.
type Rates = Box<[(Account, Tally)]>;

pub struct Ledger {
    /// What was missed before the first survey. `None` once that is written.
    gap: Option<Span>,
    /// No hour before this is counted from the surveys.
    start: Timestamp,
    /// By namespace: since when its accounts have gained so much an hour.
    rates: HashMap<String, (Timestamp, Rates)>,
    unwritten: BTreeMap<(Grain, Timestamp, Account), Tally>,
}

impl Ledger {
    /// For a ledger that is `written` up to some time. If that is later than `now`, another clock is ahead of this one.
    pub fn resume(written: Timestamp, now: Timestamp) -> Self {
        let gap = (written < now).then_some(Span { from: written, to: now });
        Self { gap, start: written.max(now), rates: HashMap::new(), unwritten: BTreeMap::new() }
    }

    pub fn gap(&self) -> Option<Span> {
        self.gap
    }

    /// What a survey shows holds until the next of its namespace.
    pub fn note(&mut self, survey: &Survey, now: Timestamp) {
        let (now, mut rates) = (now.max(self.start), BTreeMap::<_, Tally>::new());
        // A pod that runs now has held its room ever since it started. Before the first entry no ledger was kept.
        let missed = self.gap.filter(|gap| gap.to == now && gap.from > Timestamp::UNIX_EPOCH);
        for sighting in &survey.sightings {
            for part in sighting.parts.iter().filter(|part| !part.amounts.is_zero()) {
                let account = Account {
                    namespace: survey.namespace.clone(),
                    namespace_uid: survey.uid.clone(),
                    owner: sighting.owner.clone().unwrap_or_default(),
                    model: part.model.clone(),
                    currency: part.cost.and(survey.currency.clone()).unwrap_or_default(),
                };
                if let Some((gap, since)) = missed.zip(part.since).filter(|_| part.is_held) {
                    self.accrue(&account, rate(part), Span { from: gap.from.max(since), to: gap.to });
                }
                *rates.entry(account).or_default() += rate(part);
            }
        }
        if let Some((from, old)) = self.rates.remove(&survey.namespace) {
            old.iter().for_each(|(account, rate)| self.accrue(account, *rate, Span { from, to: now }));
        }
        self.start = now;
        self.rates.extend((!rates.is_empty()).then(|| (survey.namespace.clone(), (now, rates.into_iter().collect()))));
    }

    /// All that is unwritten, with the time up to which it goes. It stays until it is [`written`](Self::written).
    pub fn close(&mut self, now: Timestamp) -> (Timestamp, Vec<Posting>) {
        let (now, mut rates) = (now.max(self.start), std::mem::take(&mut self.rates));
        for (from, accounts) in rates.values_mut() {
            accounts.iter().for_each(|(account, rate)| self.accrue(account, *rate, Span { from: *from, to: now }));
            *from = now;
        }
        (self.start, self.rates) = (now, rates);
        let postings = self.unwritten.iter().map(|((grain, start, account), tally)| Posting {
            grain: *grain,
            start: *start,
            account: account.clone(),
            tally: *tally,
        });
        (now, postings.collect())
    }

    pub fn written(&mut self) {
        self.gap = None;
        self.unwritten.clear();
    }

    fn accrue(&mut self, account: &Account, rate: Tally, span: Span) {
        for grain in Grain::ALL {
            for (start, part) in grain.split(Span { from: span.from.max(grain.horizon(span.to)), ..span }) {
                *self.unwritten.entry((grain, start, account.clone())).or_default() += rate * part.hours();
            }
        }
    }
}

fn rate(Part { is_held, amounts, cost, .. }: &Part) -> Tally {
    match is_held {
        true => Tally { held: *amounts, cost: cost.unwrap_or_default(), ..Tally::default() },
        false => Tally { waited: *amounts, ..Tally::default() },
    }
}
