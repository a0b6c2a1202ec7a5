use berth_model::{
    history::PodSetCounts,
    layers::Layer,
    workload::{DriftRow, PodSetPlacement},
};
use berth_workloads::{kinds::ray::RAY_CLUSTER, render};

use crate::fixtures::{cluster, job, ray_cluster, rendered, rendered_in, team};

const HEAD: &str = "{containers: [{name: ray}], nodeSelector: {disk: ssd}}";

#[test]
fn drift_lists_each_value_that_would_come_change_or_go() {
    for (then, now, expected) in [
        (r#"{"zone":"a"}"#, r#"{"zone":"a"}"#, vec![]),
        (r#"{"zone":"a"}"#, r#"{"zone":"b"}"#, vec![(Some("zone=a"), Some("zone=b"))]),
        ("{}", r#"{"zone":"b"}"#, vec![(None, Some("zone=b"))]),
        (r#"{"zone":"a"}"#, "{}", vec![(Some("zone=a"), None)]),
        ("{}", r#"{"disk":"ssd"}"#, vec![]),
    ] {
        let stored = rendered(ray_cluster(HEAD), &team(then)).object;
        let rows = render::drift(&stored, &rendered(stored.clone(), &team(now)), &team(now)).unwrap();
        let changes: Vec<_> =
            rows.iter().map(|DriftRow { before, after, .. }| (before.as_deref(), after.as_deref())).collect();
        assert_eq!(changes, expected, "{then} to {now}");
        assert!(rows.iter().all(|row| row.from.layer == Layer::Namespace));
    }
}

#[test]
fn a_workload_that_lacks_only_berths_defaults_has_not_drifted() {
    let stored = job("", 1, "");
    let today = rendered_in("team", stored.clone(), &cluster(&[]));
    assert_ne!(today.object["spec"], stored["spec"]);
    assert_eq!(render::drift(&stored, &today, &team("{}")).unwrap(), []);
}

#[test]
fn a_stored_value_keeps_its_source_until_someone_edits_it() {
    let mut stored = rendered(ray_cluster(HEAD), &team(r#"{"zone":"a","rack":"1"}"#)).object;
    stored["spec"]["headGroupSpec"]["template"]["spec"]["nodeSelector"]["rack"] = "2".into();
    let resolved = render::as_stored(&RAY_CLUSTER, stored, "team", &team("{}")).unwrap().resolved.remove(0);
    let layers = ["disk", "pool", "zone", "rack"].map(|key| resolved.node_selector[key].from.layer);
    assert_eq!(layers, [Layer::Workload, Layer::Template, Layer::Namespace, Layer::Workload]);
    assert_eq!(
        [resolved.resources.requests["cpu"].from.layer, resolved.tolerations[0].from.layer],
        [Layer::Template, Layer::Namespace]
    );
}

#[test]
fn a_landing_surprises_if_it_is_in_another_pool_or_falls_short() {
    let forecast =
        PodSetCounts { name: "main".into(), count: 3, placed: 2, feasible_nodes: 1, pools: Some(vec!["a".into()]) };
    for (pool, pods, waiting, expected) in [
        ("a", 2, 1, vec![]),
        ("b", 2, 1, vec!["2 pods landed in b, which the forecast did not expect."]),
        ("a", 1, 2, vec!["The forecast had room for 2, but only 1 got a node so far."]),
    ] {
        let set =
            PodSetPlacement { name: "main".into(), sources: vec![], landed: [(pool.to_owned(), pods)].into(), waiting };
        assert_eq!(set.surprises(&forecast), expected);
    }
}
