use berth_model::usage::Span;
use berth_store::{ClusterKey, Store};
use jiff::Timestamp;

on_both_engines!(a_cluster_keeps_its_rows_when_it_is_moved_renamed_or_rebuilt);

async fn a_cluster_keeps_its_rows_when_it_is_moved_renamed_or_rebuilt(url: &str) {
    let store = Store::connect(url).await.unwrap();
    store.keep_node_sizes("before").await.unwrap();
    // Each is a name, and perhaps a slash and a uid.
    let serve = async |list: &'static str| {
        let key = |it: &'static str| it.split_once('/').map_or((it, None), |(name, uid)| (name, Some(uid)));
        let keys: Vec<_> = list.split(' ').map(key).map(|(name, uid)| ClusterKey { name, uid }).collect();
        store.for_clusters(&keys).await.unwrap()
    };
    let ids = async |list| serve(list).await.iter().map(Store::cluster_id).collect::<Vec<_>>();
    assert_eq!(tokio::join!(ids("a/1 b"), ids("a/1 b")), (vec![0, 1], vec![0, 1]));
    assert_eq!(ids("b/2 a").await, [1, 0], "reordered");
    assert_eq!(ids("a/2 b/1").await, [1, 0], "each with the other's name");
    assert_eq!(ids("b/3 c/2 a/4").await, [0, 1, 2], "rebuilt, renamed, and new");

    let [first, second] = &serve("b c").await[..] else { panic!("not two") };
    assert_eq!([first.node_sizes().await.unwrap(), second.node_sizes().await.unwrap()], ["before", "[]"]);
    let span = Span { from: Timestamp::UNIX_EPOCH, to: Timestamp::from_second(60).unwrap() };
    assert!(first.post(span, None, &[]).await.unwrap());
    assert_eq!([first.ledger_clock().await.unwrap(), second.ledger_clock().await.unwrap()], [span.to, span.from]);
}
