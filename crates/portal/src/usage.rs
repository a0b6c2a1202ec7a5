//! An extract of the ledger, shaped for people.

use std::collections::BTreeMap;

use berth_model::{
    price::tidy,
    usage::{Account, Bar, Grain, Span, Tally, Usage, UsageRow},
};
use berth_store::Extract;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

/// The leader writes at least once a minute. If nothing has come for longer, there is none.
const OVERDUE: SignedDuration = SignedDuration::from_secs(90);

#[derive(Default)]
struct Sum {
    tally: Tally,
    known_cost: Option<f64>,
    lacks_price: bool,
}

/// Only what was priced in today's `currency` has a cost.
pub(crate) fn of(extract: &Extract, grain: Grain, span: Span, currency: Option<&str>, now: Timestamp) -> Usage {
    let Extract { written_until, accounts, series, gaps } = extract;
    let open = Some(Span { from: *written_until, to: now }).filter(|open| open.length() > OVERDUE);
    let gaps = gaps.iter().copied().chain(open).map(|gap| gap.within(span)).collect_vec();
    let bars = grain.split(span).map(|(start, own)| {
        let tally = series.iter().find(|(at, _)| *at == start).map(|(_, tally)| *tally).unwrap_or_default();
        let gap_seconds = gaps.iter().map(|gap| gap.within(own).length().as_secs()).sum();
        Bar { start, held: tally.held.tidied(), waited: tally.waited.tidied(), gap_seconds }
    });
    Usage {
        from: span.from,
        to: span.from.max(*written_until),
        sees_all: false,
        is_cut: false,
        currency: currency.map(str::to_owned),
        items: rows(accounts, currency),
        grain,
        series: bars.collect(),
        gaps,
    }
}

fn rows(accounts: &[(Account, Tally)], currency: Option<&str>) -> Vec<UsageRow> {
    let mut sums = BTreeMap::<_, Sum>::new();
    for (account, tally) in accounts {
        let sum = sums.entry((&account.namespace, &account.owner, &account.model)).or_default();
        sum.tally += *tally;
        if Some(&*account.currency) == currency {
            *sum.known_cost.get_or_insert_default() += tally.cost;
        } else {
            sum.lacks_price |= !tally.held.is_zero();
        }
    }
    let rows = sums.into_iter().map(|((namespace, owner, model), Sum { tally, known_cost, lacks_price })| {
        let (held, waited) = (tally.held.tidied(), tally.waited.tidied());
        UsageRow {
            namespace: namespace.clone(),
            owner: Some(owner.clone()).filter(|owner| !owner.is_empty()),
            model: Some(model.clone()).filter(|model| !model.is_empty()),
            gpu_hours: held.gpus,
            cpu_hours: held.cpus,
            memory_hours: held.gibibytes,
            waited_gpu_hours: waited.gpus,
            waited_cpu_hours: waited.cpus,
            waited_memory_hours: waited.gibibytes,
            cost: currency.filter(|_| !lacks_price).map(|_| tidy(known_cost.unwrap_or_default())),
            known_cost: known_cost.map(tidy),
        }
    });
    let size = |row: &UsageRow| [row.gpu_hours, row.waited_gpu_hours, row.cpu_hours];
    rows.sorted_by(|a, b| size(b).partial_cmp(&size(a)).unwrap_or(std::cmp::Ordering::Equal)).collect()
}
