use berth_k8s::Kind;
use berth_model::node_map::{Measure, NodeMap, TileState};
use berth_placement::{
    forecast::{self, Chart, Paint, Window},
    snapshot::Snapshot,
};
use itertools::Itertools;

use crate::fixtures::*;

const OVERVIEW: Window = Window::Groups { page: 1, tiles: 400 };

fn cluster() -> Snapshot {
    let zone = "topology.kubernetes.io/zone";
    Snapshot::from_iter([
        node("a1", &format!("pool: a, {zone}: east, role: ''"), "", ""),
        node("a2", &format!("pool: a, {zone}: west"), "", ""),
        node("a3", &format!("pool: a, {zone}: west"), "unschedulable: true", ""),
        node("g1", "pool: g, model: Tesla", "taints: [{key: costly, effect: NoSchedule}]", "amd.com/gpu: 8"),
        node("stray", "", "", ""),
        bound("full", "a1", "", &asking("cpu: 4")),
        bound("most", "a2", "", &asking("cpu: 3, memory: 8Gi")),
        bound("training", "g1", "", &asking("amd.com/gpu: 7")),
    ])
}

/// As `group: node=State …; …`.
fn told(map: &NodeMap) -> String {
    let tiles =
        |tiles: &[berth_model::node_map::Tile]| tiles.iter().map(|it| format!("{}={:?}", it.node, it.state)).join(" ");
    map.groups.iter().map(|group| format!("{}: {}", group.name, tiles(&group.tiles))).join("; ")
}

#[test]
fn nodes_are_grouped_coloured_and_found() {
    use Measure::*;
    let snapshot = cluster();
    for (colour, by, find, only, expected) in [
        (Cpu, "", "", "", "4-CPU nodes: stray=Roomy; a: a2=Filling a1=Spent a3=Cordoned; g: g1=Roomy"),
        (Memory, "zone", "", "west", "west: a2=Roomy a3=Cordoned"),
        (Gpu, "pool", "1", "", "a: a1=Lacking; g: g1=Tight"),
        (Cpu, "role", "", "empty value", "empty value: a1=Spent"),
        (Cpu, "unknown", "stray", "", "other nodes: stray=Roomy"),
        (Cpu, "", "tesla", "", "g: g1=Roomy"),
        (Cpu, "", "cost", "", "g: g1=Roomy"),
        (Cpu, "", "pool=a east", "", "a: a1=Spent"),
        (Cpu, "", "pool=", "", ""),
    ] {
        let map = Chart::new(&snapshot, Paint::Free(colour)).draw(by, find, only, OVERVIEW);
        assert_eq!(told(&map), expected, "{by} {find} {only}");
    }
}

#[test]
fn a_groups_total_leaves_out_what_is_free_on_cordoned_nodes() {
    let map = Chart::new(&cluster(), Paint::Free(Measure::Cpu)).draw("", "", "a", OVERVIEW);
    assert_eq!(map.groups[0].meters.cpu.describe("cpu"), "1 of 12 CPU");
    assert_eq!(map.groups[0].selector.as_deref(), Some("pool=a"));
}

#[test]
fn an_overlay_puts_the_best_groups_first_and_keeps_each_nodes_reasons() {
    let snapshot = cluster();
    let outlook = forecast::forecast(&snapshot, &[set("web", 2, &asking("cpu: 2"))]);
    let map = outlook.sets[0].map(&snapshot, &[]);
    assert_eq!(told(&map), "4-CPU nodes: stray=Lands; a: a1=Busy a2=Busy a3=Refused; g: g1=Refused");
    assert_eq!(map.groups[0].tiles[0].pods, 2);
    assert_eq!(map.reasons_of(&map.groups[2].tiles[0]).collect_vec(), ["has the taint costly:NoSchedule"]);

    let allowed = Chart::new(&snapshot, Paint::Allowance(&outlook.sets[0])).draw("", "", "a", OVERVIEW);
    assert_eq!(told(&allowed), "a: a1=Allowed a2=Allowed a3=Refused");
}

#[test]
fn a_group_that_only_a_taint_rules_out_comes_before_those_that_are_not_selected() {
    let snapshot = cluster();
    let outlook =
        forecast::forecast(&snapshot, &[set("web", 1, &format!("nodeSelector: {{pool: g}}, {}", asking("cpu: 1")))]);
    let map = outlook.sets[0].map(&snapshot, &[]);
    let groups = map.groups.iter().map(|group| format!("{} {:?}", group.name, group.nearness)).join(", ");
    assert_eq!(groups, "g Barred, 4-CPU nodes Elsewhere, a Elsewhere");
}

#[test]
fn a_large_fleet_has_few_tiles_and_pages_reach_every_node_once() {
    let node = |n: usize| node(&format!("n{n}"), &format!("pool: p{}, rack: r{}", n % 2, n % 20), "", "");
    let snapshot: Snapshot = (0..1000).map(node).collect();
    let chart = Chart::new(&snapshot, Paint::Free(Measure::Cpu));
    let tiles = |map: NodeMap| map.groups.into_iter().flat_map(|group| group.tiles).map(|tile| tile.node).collect_vec();
    for by in ["pool", "rack", "kubernetes.io/hostname"] {
        let map = chart.draw(by, "", "", OVERVIEW);
        assert!(map.groups.iter().all(|group| group.runs.iter().map(|run| run.nodes).sum::<usize>() == group.nodes));
        assert!(tiles(map).len() <= 400);
        let page = |page| tiles(chart.draw(by, "", "", Window::Nodes { page, size: 300 }));
        assert_eq!((1..=4).flat_map(page).counts().into_values().collect_vec(), [1; 1000]);
        assert_eq!([page(0), page(usize::MAX)], [page(1), page(4)]);
    }
    let last = chart.draw("rack", "", "", Window::Groups { page: 2, tiles: 400 });
    assert_eq!((last.total, last.groups.len()), (20, 4));
}

#[test]
fn a_large_group_has_tiles_in_each_of_its_states() {
    let node = |n: usize| node(&format!("n{n:03}"), "", &format!("unschedulable: {}", n == 99), "");
    let snapshot: Snapshot = (0..100).map(node).collect();
    let map = Chart::new(&snapshot, Paint::Free(Measure::Cpu)).draw("", "", "", OVERVIEW);
    assert_eq!(told(&map), "4-CPU nodes: n000=Roomy n001=Roomy n002=Roomy n099=Cordoned");
}

#[test]
fn a_nodes_facts_have_what_is_free_and_the_pods_that_hold_the_rest() {
    let snapshot = cluster().with([bound("early", "missing", "", "")]);
    let chart = Chart::new(&snapshot, Paint::Free(Measure::Gpu));
    let facts = chart.facts("g1").unwrap();
    let free = facts.resources.iter().map(|one| one.meter.describe(&one.resource)).collect_vec();
    assert_eq!(free, ["4 of 4 CPU", "16 of 16 GiB", "1 of 8 amd.com/gpu", "109 of 110 pods"]);
    assert_eq!((facts.tile.state, facts.taints.len(), &*facts.labels["model"]), (TileState::Tight, 1, "Tesla"));
    assert_eq!(facts.pods.iter().map(|pod| &pod.name).collect_vec(), ["training"]);
    assert!(chart.facts("missing").is_none() && chart.facts("").is_none());
}

#[test]
fn a_forecast_depends_on_its_namespace_through_claims_quotas_limits_and_pods_that_keep_it_away() {
    let repelling = |app| bound("lone", "a1", "", &near("podAntiAffinity", "pool", app));
    for (object, expected) in [
        (object(Kind::ResourceQuota, "metadata: {name: q, namespace: team}"), true),
        (object(Kind::ResourceQuota, "metadata: {name: q, namespace: other}"), false),
        (object(Kind::LimitRange, "metadata: {name: l, namespace: team}"), true),
        (
            object(
                Kind::Namespace,
                "metadata: {name: team, annotations: {scheduler.alpha.kubernetes.io/node-selector: a=b}}",
            ),
            true,
        ),
        (repelling("web"), true),
        (repelling("db"), false),
    ] {
        assert_eq!(forecast::depends_on_namespace(&cluster().with([object]), &set("web", 1, "").pod), expected);
    }
    let claiming = set("web", 1, "resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]");
    assert!(forecast::depends_on_namespace(&cluster(), &claiming.pod));
}

#[test]
fn a_slot_without_any_memory_is_not_called_free() {
    let snapshot = Snapshot::from_iter([node("a", "", "", ""), bound("hog", "a", "", &asking("memory: 16Gi"))]);
    let judged = judge(&snapshot, &[set("web", 1, &asking("cpu: 1, memory: 1Gi"))]);
    assert_eq!(judged[0].room.notes().count(), 0);
}
