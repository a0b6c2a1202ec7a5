#![cfg(test)]

use berth_model::history::{Action, EntryPoint, Outcome, Versions, Write};
use berth_store::Store;
use jiff::Timestamp;

fn write(namespace: &str, name: &str) -> Write {
    Write {
        user: "o'brien".to_owned(),
        via: EntryPoint::KuberayApi,
        action: Action::Create,
        namespace: namespace.to_owned(),
        kind: "Template".to_owned(),
        name: name.to_owned(),
        detail: "'); DROP TABLE history; --".to_owned(),
        versions: Some(Versions { before: None, after: Some([("cpu".to_owned(), "2".to_owned())].into()) }),
    }
}

#[tokio::test]
async fn entries_and_their_outcomes_outlive_the_connection() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("berth.db");
    let store = Store::open_file(&path).await.unwrap();
    let at = Timestamp::from_second(1_700_000_000).unwrap();
    store.finish(store.begin(&write("team", "good"), at).await.unwrap(), None).await.unwrap();
    store.finish(store.begin(&write("team", "bad"), at).await.unwrap(), Some("No.")).await.unwrap();
    store.begin(&write("team", "cut-short"), at).await.unwrap();
    store.begin(&write("other", "elsewhere"), at).await.unwrap();
    drop(store);

    let store = Store::connect(&format!("sqlite://{}", path.display())).await.unwrap();
    let entries = store.history("team", None).await.unwrap().items;
    let outcomes: Vec<_> = entries.iter().map(|entry| (entry.outcome, entry.error.as_deref())).collect();
    assert_eq!(outcomes, [(Outcome::Started, None), (Outcome::Failed, Some("No.")), (Outcome::Succeeded, None)]);
    assert_eq!((&entries[2].write, entries[2].at), (&write("team", "good"), at));
}

#[tokio::test]
async fn pages_hold_every_entry_once_from_the_newest_to_the_oldest() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open_file(&dir.path().join("berth.db")).await.unwrap();
    for number in 0..100 {
        store.begin(&write("team", &number.to_string()), Timestamp::UNIX_EPOCH).await.unwrap();
    }
    let first = store.history("team", None).await.unwrap();
    let second = store.history("team", first.next).await.unwrap();
    let names: Vec<u32> =
        first.items.iter().chain(&second.items).map(|entry| entry.write.name.parse().unwrap()).collect();
    assert_eq!((names, second.next), ((0..100).rev().collect(), None));
}
