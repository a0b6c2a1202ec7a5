use berth_model::{
    forecast::Verdict,
    history::{Action, EntryPoint, Filter, Outcome, Outlook, Versions, Write},
};
use berth_store::Store;
use jiff::Timestamp;

on_both_engines!(
    entries_and_their_outcomes_outlive_the_connection,
    pages_hold_every_entry_once_from_the_newest_to_the_oldest,
    each_condition_of_a_filter_narrows_the_entries,
    an_entry_is_found_only_in_its_own_namespace,
    an_entry_names_the_rollback_that_succeeded,
    pruning_deletes_only_what_is_older,
    no_text_keeps_a_write_out_of_the_history,
);

fn write(namespace: &str, name: &str) -> Write {
    Write {
        user: "o'brien".to_owned(),
        via: EntryPoint::KuberayApi,
        action: Action::Create,
        namespace: namespace.to_owned(),
        kind: "Template".to_owned(),
        name: name.to_owned(),
        detail: "'); DROP TABLE history; --".to_owned(),
        diff: Some("+cpu: 2\n".to_owned()),
        forecast: Some(Outlook {
            verdict: Verdict::Waits,
            summary: "It waits".to_owned(),
            causes: vec![],
            pod_sets: vec![],
        }),
        versions: Some(Versions { before: None, after: Some([("cpu".to_owned(), "2".to_owned())].into()) }),
        rolls_back: Some(1 << 40),
    }
}

fn day(number: i64) -> Timestamp {
    Timestamp::from_second(1_700_000_000 + number * 86_400).unwrap()
}

async fn names(store: &Store, filter: Filter) -> Vec<String> {
    store.history("team", &filter).await.unwrap().items.into_iter().map(|entry| entry.write.name).collect()
}

async fn entries_and_their_outcomes_outlive_the_connection(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let bare = Write { diff: None, forecast: None, versions: None, rolls_back: None, ..write("team", "cut-short") };
    store.begin(&bare, day(0)).await.unwrap();
    store.finish(store.begin(&write("team", "good"), day(0)).await.unwrap(), None).await.unwrap();
    store.finish(store.begin(&write("team", "bad"), day(0)).await.unwrap(), Some("No.")).await.unwrap();
    store.begin(&write("other", "elsewhere"), day(0)).await.unwrap();
    drop(store);

    let store = Store::connect(url).await.unwrap();
    let entries = store.history("team", &Filter::default()).await.unwrap().items;
    let outcomes: Vec<_> = entries.iter().map(|entry| (entry.outcome, entry.error.as_deref())).collect();
    assert_eq!(outcomes, [(Outcome::Failed, Some("No.")), (Outcome::Succeeded, None), (Outcome::Started, None)]);
    assert_eq!((&entries[1].write, entries[1].at, &entries[2].write), (&write("team", "good"), day(0), &bare));
    assert_eq!(store.writes_to("team", "Template", "good").await.unwrap(), entries[1..2]);
    assert_eq!(store.writes_to("team", "Template", "bad").await.unwrap(), []);
}

async fn pages_hold_every_entry_once_from_the_newest_to_the_oldest(url: &str) {
    let store = Store::connect(url).await.unwrap();
    for number in 0..100 {
        store.begin(&write("team", &number.to_string()), day(0)).await.unwrap();
    }
    let first = store.history("team", &Filter::default()).await.unwrap();
    let second = store.history("team", &Filter { before: first.next, ..Filter::default() }).await.unwrap();
    let names: Vec<u32> =
        first.items.iter().chain(&second.items).map(|entry| entry.write.name.parse().unwrap()).collect();
    assert_eq!((names, second.next), ((0..100).rev().collect(), None));
}

async fn each_condition_of_a_filter_narrows_the_entries(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let job =
        Write { user: "ana".to_owned(), kind: "Job".to_owned(), action: Action::Delete, ..write("team", "train") };
    store.finish(store.begin(&job, day(1)).await.unwrap(), Some("No.")).await.unwrap();
    store.begin(&write("team", "50%_off"), day(2)).await.unwrap();
    let (all, text) = (Filter::default, |text: &str| Some(text.to_owned()));
    for (filter, only) in [
        (Filter { user: text("o'brien"), ..all() }, "50%_off"),
        (Filter { kind: text("job"), ..all() }, "train"),
        (Filter { name: text("rai"), ..all() }, "train"),
        (Filter { name: text("%"), ..all() }, "50%_off"),
        (Filter { action: Some(Action::Delete), ..all() }, "train"),
        (Filter { outcome: Some(Outcome::Started), ..all() }, "50%_off"),
        (Filter { since: Some(day(2)), ..all() }, "50%_off"),
        (Filter { until: Some(day(1)), ..all() }, "train"),
    ] {
        assert_eq!(names(&store, filter.clone()).await, [only], "{filter:?}");
    }
    assert!(names(&store, Filter { user: text("ana"), since: Some(day(2)), ..all() }).await.is_empty());
}

async fn an_entry_is_found_only_in_its_own_namespace(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let id = store.begin(&write("team", "small"), day(0)).await.unwrap();
    assert_eq!(store.entry("team", id).await.unwrap().unwrap().write.name, "small");
    assert_eq!((store.entry("other", id).await.unwrap(), store.entry("", id).await.unwrap()), (None, None));
}

async fn an_entry_names_the_rollback_that_succeeded(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let id = store.begin(&write("team", "small"), day(0)).await.unwrap();
    store.finish(id, None).await.unwrap();
    let undo = Write { rolls_back: Some(id), ..write("team", "small") };
    store.finish(store.begin(&undo, day(1)).await.unwrap(), Some("No.")).await.unwrap();
    let later = store.begin(&undo, day(1)).await.unwrap();
    assert!(store.entry("team", id).await.unwrap().unwrap().restorable().is_some());

    store.finish(later, None).await.unwrap();
    let entry = store.entry("team", id).await.unwrap().unwrap();
    assert_eq!((entry.rolled_back_by, entry.restorable()), (Some(later), None));
    assert_eq!(store.history("team", &Filter::default()).await.unwrap().items.last(), Some(&entry));
}

async fn pruning_deletes_only_what_is_older(url: &str) {
    let store = Store::connect(url).await.unwrap();
    store.begin(&write("team", "old"), day(1)).await.unwrap();
    store.begin(&write("team", "new"), day(2)).await.unwrap();
    assert_eq!(store.prune(day(2)).await.unwrap(), 1);
    assert_eq!(names(&store, Filter::default()).await, ["new"]);
}

async fn no_text_keeps_a_write_out_of_the_history(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let name: String = "a\0".chars().chain('一'..'龥').collect();
    store.finish(store.begin(&write("team", &name), day(0)).await.unwrap(), Some("\0")).await.unwrap();
    let found = names(&store, Filter { name: Some("a\0".to_owned()), ..Filter::default() }).await;
    assert!(found[0].starts_with("a\u{FFFD}一") && found[0].ends_with('…'), "{found:?}");
}
