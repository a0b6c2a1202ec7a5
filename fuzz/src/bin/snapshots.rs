//! A cluster's objects of every kind: read, surveyed, changed and forecast on.

#![no_main]

use berth_fuzz::NAMESPACE;
use berth_model::fleet::Scenario;
use berth_placement::{
    forecast::{self, Detail},
    pools,
};
use berth_workloads::{batch::Batch, documents, render::Options, rule, snapshot_file, tracking::Survey};
use jiff::Timestamp;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(snapshot) = snapshot_file::read(text).map(|snapshot| snapshot.at(Timestamp::UNIX_EPOCH)) else { return };
    let explained: usize = forecast::waiting(&snapshot).iter().map(|(_, group)| group.pods).sum();
    assert_eq!(explained, snapshot.waiting.count(), "each waiting pod has one cause");
    _ = forecast::what_if(&snapshot, &Scenario { remove: "a".to_owned(), ..Scenario::default() });
    pools::accelerators(&snapshot);
    Survey::of(snapshot.busy_namespaces(), &snapshot, |_| true);
    snapshot.within("").for_each(|one| drop(rule::status(one, None, &snapshot)));
    // The last object is also submitted, which runs the declarations, selectors and queues before it.
    let last = documents::read(text).ok().and_then(|mut all| all.pop());
    if let Some(Ok(batch)) =
        last.map(|last| Batch::render(&last.value.to_string(), &Options::new(NAMESPACE), &snapshot))
    {
        batch.forecasts(Detail::Names);
    }
});
