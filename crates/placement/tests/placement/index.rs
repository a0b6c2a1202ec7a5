use std::collections::BTreeMap;

use berth_k8s::{Kind, Object};
use berth_placement::snapshot::{Index, Snapshot};
use proptest::prelude::*;

use crate::fixtures::*;

fn probe(snapshot: &Snapshot) -> (String, Vec<String>, u32) {
    let judged = judge(snapshot, &[set("web", 50, &format!("nodeSelector: {{pool: p0}}, {}", asking("cpu: 2")))]);
    (feasible(&judged[0]), reasons(&judged[0]), judged[0].placed)
}

#[test]
fn a_published_snapshot_does_not_change() {
    let mut index = Index::default();
    index.apply(node("a", "pool: p0", "", ""));
    let before = index.snapshot();
    index.apply(bound("full", "a", "", &asking("cpu: 4")));
    assert_eq!((probe(&before).0, probe(&index.snapshot()).0), ("a".to_owned(), String::new()));
}

#[test]
fn a_relist_removes_what_it_did_not_see_and_ends_an_outage() {
    let mut index = Index::default();
    ["a", "b"].into_iter().for_each(|name| index.apply(node(name, "pool: p0", "", "")));
    index.report_outage(Kind::Node, "Connection refused".to_owned());
    index.start_listing(Kind::Node);
    index.apply(node("b", "pool: p0", "", ""));
    assert_eq!(probe(&index.snapshot()).0, "a b");
    assert!(index.snapshot().staleness().unwrap().contains("Connection refused"));
    index.finish_listing(Kind::Node);
    assert_eq!((probe(&index.snapshot()).0, index.snapshot().staleness()), ("b".to_owned(), None));
}

#[test]
fn an_unreadable_object_is_named_until_it_is_gone() {
    let mut index = Index::default();
    index.flag(Kind::Node.read(yaml("{metadata: {name: odd}, status: {allocatable: {cpu: many}}}")).unwrap_err());
    assert!(index.snapshot().staleness().unwrap().contains("Node odd: status.allocatable.cpu"));
    index.remove(Kind::Node, "", "odd");
    assert_eq!(index.snapshot().staleness(), None);
}

#[test]
fn an_unreadable_pod_is_not_named_to_other_tenants() {
    let mut index = Index::default();
    index.flag(Kind::Pod.read(yaml("{metadata: {name: odd, namespace: theirs}, spec: {priority: high}}")).unwrap_err());
    assert!(index.snapshot().staleness().unwrap().ends_with(": cannot read a Pod, which Berth's log names."));
}

/// A watch event: a kind, a name, and the object unless it was deleted.
fn event() -> impl Strategy<Value = (Kind, String, Option<Object>)> {
    let a_node = (0..4, 0..2, 1..9, any::<bool>()).prop_map(|(name, pool, cpu, is_tainted)| {
        let taints = if is_tainted { "taints: [{key: t, effect: NoSchedule}]" } else { "" };
        node(&format!("n{name}"), &format!("pool: p{pool}"), taints, &format!("cpu: {cpu}"))
    });
    let a_pod = (0..6, 0..4, 1..4)
        .prop_map(|(name, on, cpu)| bound(&format!("p{name}"), &format!("n{on}"), "", &asking(&format!("cpu: {cpu}"))));
    (prop_oneof![a_node, a_pod], prop::bool::weighted(0.6))
        .prop_map(|(object, exists)| (object.kind(), object.metadata().name.clone(), exists.then_some(object)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, ..seeded() })]

    #[test]
    fn any_history_of_events_gives_the_index_of_its_last_state(events in prop::collection::vec(event(), 0..30)) {
        let (mut index, mut last) = (Index::default(), BTreeMap::new());
        for (kind, name, object) in events {
            match object.clone() {
                Some(object) => index.apply(object),
                None => index.remove(kind, if kind == Kind::Pod { "team" } else { "" }, &name),
            }
            last.insert(name, object);
        }
        prop_assert_eq!(probe(&index.snapshot()), probe(&last.into_values().flatten().collect()));
    }
}
