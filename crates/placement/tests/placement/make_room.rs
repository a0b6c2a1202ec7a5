use berth_k8s::{Kind, Object};
use berth_placement::{forecast, snapshot::Snapshot};
use itertools::Itertools;
use proptest::prelude::*;

use crate::fixtures::*;

/// Its controller is named by what comes before a hyphen. Without a node it waits.
fn pod(name: &str, node: &str, cpu: u32, metadata: &str, spec: &str) -> Object {
    let owner =
        format!("ownerReferences: [{{kind: Job, name: {}, controller: true}}]", name.split('-').next().unwrap());
    bound(name, node, &format!("{owner}, {metadata}"), &format!("{}, {spec}", asking(&format!("cpu: {cpu}"))))
}

fn plain(name: &str, node: &str, cpu: u32) -> Object {
    pod(name, node, cpu, "", "")
}

/// The moves that let so many pods of 4 CPUs start on nodes of 4 CPUs.
fn plan(nodes: &[&str], waiting: usize, more: impl IntoIterator<Item = Object>) -> String {
    let names = (0..waiting).map(|number| format!("big-{number}")).collect_vec();
    let objects = nodes.iter().map(|name| node(name, "", "", "")).chain(names.iter().map(|name| plain(name, "", 4)));
    let plan =
        forecast::make_room(&objects.chain(more).collect(), "team", &names.iter().map(String::as_str).collect_vec());
    plan.iter().flat_map(|plan| &plan.moves).map(|it| format!("{} {}>{}", it.name, it.from, it.to)).join(", ")
}

#[test]
fn the_emptiest_nodes_are_cleared_and_no_pod_moves_to_one_of_them() {
    let pods = [plain("w", "a", 1), plain("x", "b", 1), plain("z-0", "c", 1), plain("z-1", "c", 1)];
    assert_eq!(plan(&["a", "b", "c"], 1, pods.clone()), "w a>b");
    assert_eq!(plan(&["a", "b", "c"], 2, pods.clone()), "w a>c, x b>c");
    assert_eq!(plan(&["a", "b", "c"], 3, pods.clone()), "", "a plan for some of its pods is none");
    assert_eq!(plan(&["a", "b", "c", "free"], 2, pods.clone()), "w a>b");
    assert_eq!(plan(&["a", "b", "c", "free"], 1, pods), "", "it has room already");
}

#[test]
fn there_is_no_plan_if_a_pod_that_is_ahead_would_take_the_room() {
    let with = |rival: Object| plan(&["a", "b"], 1, [plain("w", "a", 1), plain("x", "b", 1), rival]);
    assert_eq!(with(pod("rival", "", 4, "", "priority: 1, preemptionPolicy: Never")), "");
    assert_eq!(with(pod("rival", "", 4, "", "priority: -1")), "w a>b");
    assert_eq!(with(pod("rival", "", 5, "", "priority: 1")), "w a>b");
}

#[test]
fn a_pod_stays_if_its_owner_says_so_or_a_move_would_lose_something() {
    let autoscaler = "cluster-autoscaler.kubernetes.io/safe-to-evict";
    let scratch = "volumes: [{name: v, emptyDir: {}}]";
    for (metadata, spec, moves) in [
        ("", "", true),
        ("annotations: {karpenter.sh/do-not-disrupt: 'true'}", "", false),
        ("annotations: {karpenter.sh/do-not-disrupt: 'false'}", "", true),
        (&format!("annotations: {{{autoscaler}: 'false'}}"), "", false),
        ("", scratch, false),
        (&format!("annotations: {{{autoscaler}: 'true'}}"), scratch, true),
        (&format!("annotations: {{{autoscaler}-local-volumes: 'u, v'}}"), scratch, true),
        ("", "volumes: [{name: v, emptyDir: {medium: Memory}}]", true),
        ("", "volumes: [{name: v, hostPath: {path: /data}}]", false),
        ("labels: {ray.io/node-type: head}", "", false),
        ("labels: {training.kubeflow.org/replica-type: worker}", "", false),
        ("labels: {batch.kubernetes.io/job-completion-index: '0'}", "", false),
        ("", "priority: 2000000000", false),
        ("", "schedulerName: other", false),
        ("", "nodeSelector: {kubernetes.io/hostname: a}", false),
        ("", "tolerations: [{operator: Exists}]", false),
    ] {
        let pods = [pod("x", "a", 1, metadata, spec), bound("bare", "b", "", &asking("cpu: 1"))];
        assert_eq!(plan(&["a", "b"], 1, pods), if moves { "x a>b" } else { "" }, "{metadata} {spec}");
    }
    let fragile =
        object(Kind::Job, "{metadata: {name: x, namespace: team}, spec: {backoffLimit: 2}, status: {failed: 2}}");
    assert_eq!(plan(&["a", "b"], 1, [fragile, plain("x", "a", 1), plain("z", "b", 1)]), "z b>a");
}

#[test]
fn a_disruption_budget_is_spent_across_the_whole_plan() {
    let with_budgets = |allowed: &[u32]| {
        let budgets = allowed.iter().enumerate().map(|(number, allowed)| {
            let rest =
                format!("spec: {{selector: {{matchLabels: {{app: web}}}}}}, status: {{disruptionsAllowed: {allowed}}}");
            object(Kind::PodDisruptionBudget, &format!("{{metadata: {{name: b{number}, namespace: team}}, {rest}}}"))
        });
        let web = ["a", "b"].map(|node| pod(&format!("web-{node}"), node, 1, "labels: {app: web}", ""));
        plan(&["a", "b", "c"], 2, budgets.chain(web).chain([plain("z-0", "c", 1), plain("z-1", "c", 1)]))
    };
    assert_eq!(with_budgets(&[2]), "web-a a>c, web-b b>c");
    assert_eq!(with_budgets(&[1]), "web-a a>b, z-0 c>b, z-1 c>b");
    assert_eq!([with_budgets(&[0]), with_budgets(&[2, 2])], ["", ""]);
}

#[test]
fn the_schedulers_refusal_does_not_count_against_a_plan() {
    let status = "status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}";
    let refused = format!("{{metadata: {{name: big-0, namespace: team}}, spec: {{{}}}, {status}}}", asking("cpu: 4"));
    assert_eq!(plan(&["a", "b"], 1, [object(Kind::Pod, &refused), plain("x", "a", 1), plain("z", "b", 2)]), "x a>b");
}

#[test]
fn a_pod_that_is_leaving_anyway_is_not_moved() {
    let leaving = pod("gone", "a", 2, "deletionTimestamp: '2026-01-01T00:00:00Z'", "");
    assert_eq!(plan(&["a", "b"], 1, [leaving.clone(), plain("z", "b", 1)]), "");
    assert_eq!(plan(&["a", "b"], 1, [leaving, plain("x", "a", 1), plain("z", "b", 2)]), "x a>b");
}

#[test]
fn a_pod_that_holds_a_port_is_in_the_way_too() {
    let listening = |name, node| {
        let owner = "ownerReferences: [{kind: Job, name: j, controller: true}]";
        let selector = if name == "new" { "nodeSelector: {kubernetes.io/hostname: a}" } else { "" };
        bound(name, node, owner, &format!("containers: [{{name: c, ports: [{{hostPort: 80}}]}}], {selector}"))
    };
    let objects = [node("a", "", "", ""), node("b", "", "", ""), plain("idle", "a", 1)];
    let snapshot: Snapshot = objects.into_iter().chain([listening("old", "a"), listening("new", "")]).collect();
    let moves = forecast::make_room(&snapshot, "team", &["new"]).unwrap().moves;
    assert_eq!(moves.iter().map(|it| (&*it.name, &*it.to)).collect_vec(), [("old", "b")]);
}

proptest! {
    #![proptest_config(seeded())]

    /// Pods of one size can go wherever there is room, so the least number of moves is plain.
    #[test]
    fn a_plan_has_the_fewest_moves_and_overfills_no_node(
        loads in prop::collection::vec(1..=4_usize, 2..7),
        waiting in 1..4_usize,
    ) {
        let names = (0..loads.len()).map(|node| node.to_string() + "n").collect_vec();
        let pods = loads.iter().zip(&names).flat_map(|(load, node)| (0..*load).map(move |at| plain(&format!("p-{node}{at}"), node, 1)));
        let told = plan(&names.iter().map(String::as_str).collect_vec(), waiting, pods);
        let is_possible = loads.iter().sum::<usize>() + 4 * waiting <= 4 * loads.len();
        let fewest = if is_possible { loads.iter().sorted().take(waiting).sum() } else { 0 };
        prop_assert_eq!(told.matches('>').count(), fewest, "{}", told);
        let after = |(load, node): (&usize, &String)| {
            load + told.matches(&format!(">{node}")).count() - told.matches(&format!("{node}>")).count()
        };
        let after = loads.iter().zip(&names).map(after).collect_vec();
        prop_assert!(after.iter().all(|load| *load <= 4));
        prop_assert_eq!(after.iter().filter(|load| **load == 0).count(), if is_possible { waiting } else { 0 });
    }
}
