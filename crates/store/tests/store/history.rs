use berth_model::{
    forecast::Verdict,
    history::{Action, EntryPoint, Filter, Outcome, Outlook, Search, Versions, Write},
};
use berth_store::{HistoryId, Store};
use jiff::Timestamp;

on_both_engines!(
    entries_and_their_outcomes_outlive_the_connection,
    pages_hold_every_entry_once_from_the_newest_to_the_oldest,
    each_condition_of_a_filter_narrows_the_entries,
    an_entry_is_found_only_in_its_own_namespace,
    an_entry_names_the_rollback_that_succeeded,
    a_creation_is_the_latest_write_that_made_an_object,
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
        versions: Some(Versions {
            metadata: None,
            before: None,
            after: Some([("cpu".to_owned(), "2".to_owned())].into()),
        }),
        rolls_back: Some(1 << 40),
    }
}

fn scope(name: &str) -> HistoryId {
    HistoryId::Namespace { name: name.to_owned(), uid: format!("uid-of-{name}"), created: day(0) }
}

fn day(number: i64) -> Timestamp {
    Timestamp::from_second(1_700_000_000 + number * 86_400).unwrap()
}

async fn names(store: &Store, filter: Filter) -> Vec<String> {
    store.history(&scope("team"), &filter).await.unwrap().items.into_iter().map(|entry| entry.write.name).collect()
}

async fn entries_and_their_outcomes_outlive_the_connection(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let bare = Write { diff: None, forecast: None, versions: None, rolls_back: None, ..write("team", "cut-short") };
    store.begin(&scope("team"), &bare, day(0)).await.unwrap();
    store.finish(store.begin(&scope("team"), &write("team", "good"), day(0)).await.unwrap(), None).await.unwrap();
    store.finish(store.begin(&scope("team"), &write("team", "bad"), day(0)).await.unwrap(), Some("No.")).await.unwrap();
    store.begin(&scope("other"), &write("other", "elsewhere"), day(0)).await.unwrap();
    drop(store);

    let store = Store::connect(url).await.unwrap();
    let entries = store.history(&scope("team"), &Filter::default()).await.unwrap().items;
    let outcomes: Vec<_> = entries.iter().map(|entry| (entry.outcome, entry.error.as_deref())).collect();
    assert_eq!(outcomes, [(Outcome::Failed, Some("No.")), (Outcome::Succeeded, None), (Outcome::Started, None)]);
    assert_eq!((&entries[1].write, entries[1].at, &entries[2].write), (&write("team", "good"), day(0), &bare));
    assert_eq!(store.writes_to(&scope("team"), "Template", "good").await.unwrap(), entries[1..2]);
    assert_eq!(store.writes_to(&scope("team"), "Template", "bad").await.unwrap(), []);
}

async fn pages_hold_every_entry_once_from_the_newest_to_the_oldest(url: &str) {
    let store = Store::connect(url).await.unwrap();
    for number in 0..100 {
        store.begin(&scope("team"), &write("team", &number.to_string()), day(0)).await.unwrap();
    }
    let first = store.history(&scope("team"), &Filter::default()).await.unwrap();
    let second = store.history(&scope("team"), &Filter { before: first.next, ..Filter::default() }).await.unwrap();
    let names: Vec<u32> =
        first.items.iter().chain(&second.items).map(|entry| entry.write.name.parse().unwrap()).collect();
    assert_eq!((names, second.next), ((0..100).rev().collect(), None));

    // To the database, every one of these resembles what is searched for.
    store.begin(&scope("team"), &write("team", "é"), day(0)).await.unwrap();
    for _ in 0..120 {
        store.begin(&scope("team"), &write("team", "ö"), day(0)).await.unwrap();
    }
    assert_eq!(self::names(&store, Filter { name: Some(Search::part("É")), ..Filter::default() }).await, ["é"]);
}

async fn each_condition_of_a_filter_narrows_the_entries(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let job = Write {
        user: "oidc:Émile@example.com".to_owned(),
        kind: "Job".to_owned(),
        action: Action::Delete,
        ..write("team", "train")
    };
    store.finish(store.begin(&scope("team"), &job, day(1)).await.unwrap(), Some("No.")).await.unwrap();
    store.begin(&scope("team"), &write("team", "50%_off"), day(2)).await.unwrap();
    let (all, text) = (Filter::default, |text: &str| Some(Search::part(text)));
    for (filter, only) in [
        (Filter { user: text("o'brien"), ..all() }, "50%_off"),
        (Filter { kind: text("job"), ..all() }, "train"),
        (Filter { user: text("éMILE@"), ..all() }, "train"),
        (Filter { name: text("RAI"), ..all() }, "train"),
        (Filter { name: text("_"), ..all() }, "50%_off"),
        (Filter { name: text("%"), ..all() }, "50%_off"),
        (Filter { action: Some(Action::Delete), ..all() }, "train"),
        (Filter { outcome: Some(Outcome::Started), ..all() }, "50%_off"),
        (Filter { since: Some(day(2)), ..all() }, "50%_off"),
        (Filter { until: Some(day(1)), ..all() }, "train"),
    ] {
        assert_eq!(names(&store, filter.clone()).await, [only], "{filter:?}");
    }
    assert!(names(&store, Filter { user: text("mile"), since: Some(day(2)), ..all() }).await.is_empty());
}

async fn an_entry_is_found_only_in_its_own_namespace(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let id = store.begin(&scope("team"), &write("team", "small"), day(0)).await.unwrap();
    assert_eq!(store.entry(&scope("team"), id).await.unwrap().unwrap().write.name, "small");
    assert_eq!(
        (store.entry(&scope("other"), id).await.unwrap(), store.entry(&HistoryId::Cluster, id).await.unwrap()),
        (None, None)
    );
}

async fn an_entry_names_the_rollback_that_succeeded(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let id = store.begin(&scope("team"), &write("team", "small"), day(0)).await.unwrap();
    store.finish(id, None).await.unwrap();
    let undo = Write { rolls_back: Some(id), ..write("team", "small") };
    store.finish(store.begin(&scope("team"), &undo, day(1)).await.unwrap(), Some("No.")).await.unwrap();
    let later = store.begin(&scope("team"), &undo, day(1)).await.unwrap();
    assert!(store.entry(&scope("team"), id).await.unwrap().unwrap().restorable().is_some());

    store.finish(later, None).await.unwrap();
    let entry = store.entry(&scope("team"), id).await.unwrap().unwrap();
    assert_eq!((entry.rolled_back_by, entry.restorable()), (Some(later), None));
    assert_eq!(store.history(&scope("team"), &Filter::default()).await.unwrap().items.last(), Some(&entry));
}

async fn pruning_deletes_only_what_is_older(url: &str) {
    let store = Store::connect(url).await.unwrap();
    for _ in 0..1_001 {
        store.begin(&scope("team"), &write("team", "old"), day(1)).await.unwrap();
    }
    store.begin(&scope("team"), &write("team", "new"), day(2)).await.unwrap();
    assert_eq!(store.prune(day(2)).await.unwrap(), 1_001);
    assert_eq!(names(&store, Filter::default()).await, ["new"]);
}

async fn no_text_keeps_a_write_out_of_the_history(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let name: String = "a\0".chars().chain('一'..'龥').collect();
    store.finish(store.begin(&scope("team"), &write("team", &name), day(0)).await.unwrap(), Some("\0")).await.unwrap();
    let found = names(&store, Filter { name: Some(Search::part("A")), ..Filter::default() }).await;
    assert!(found[0].starts_with("a\u{FFFD}一") && found[0].ends_with('…'), "{found:?}");
}

async fn a_creation_is_the_latest_write_that_made_an_object(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let writes = [
        ("team", "first", Action::Create, None),
        ("team", "second", Action::Replace, None),
        ("team", "editor", Action::Update, None),
        ("team", "refused", Action::Create, Some("No.")),
        ("other", "first", Action::Create, None),
    ];
    for ((namespace, user, action, failure), number) in writes.into_iter().zip(0..) {
        let write = Write { user: user.to_owned(), action, ..write(namespace, "small") };
        store.finish(store.begin(&scope(namespace), &write, day(number)).await.unwrap(), failure).await.unwrap();
    }
    let made = store.creation(&scope("team"), "Template", "small").await.unwrap().unwrap();
    assert_eq!((made.user.as_str(), made.at), ("second", day(1)));
    assert_eq!(store.creation(&scope("team"), "Job", "small").await.unwrap(), None);
    let own = store.creations_by("first").await.unwrap();
    assert_eq!(Vec::from_iter(own.iter().map(|one| &one.namespace)), ["other", "team"]);
    assert_eq!(store.creations_by("refused").await.unwrap(), []);
}
