use berth_k8s::{Kind, Object};
use berth_model::{
    forecast::{Code, Verdict},
    overview::PoolGrowth,
};
use berth_placement::{
    forecast::{self, Outlook},
    pod_set::PodSet,
    pools,
    snapshot::{Index, Snapshot},
};

use crate::fixtures::*;

const READY: &str = "conditions: [{type: Ready, status: 'True'}]";
const OTHER_CLOUD: &str = "nodeClassRef: {group: example.com}";
const ZONE: &str = "topology.kubernetes.io/zone";

/// A pool of nodes with 8 CPUs and the label `pool: NAME`.
fn declared(name: &str, most: u32, spec: &str) -> Object {
    let size = "allocatable: {cpu: 8, memory: 32Gi}";
    object(
        Kind::DeclaredPool,
        &format!(
            "{{metadata: {{name: {name}}}, spec: {{labels: {{pool: {name}}}, {size}, maxNodes: {most}, {spec}}}}}"
        ),
    )
}

fn karpenter(name: &str, template: &str, spec: &str, status: &str) -> Object {
    let class = if template.contains("nodeClassRef") { "" } else { "nodeClassRef: {group: karpenter.k8s.aws}, " };
    let spec = format!("template: {{spec: {{{class}{template}}}}}, {spec}");
    object(Kind::NodePool, &format!("{{metadata: {{name: {name}}}, spec: {{{spec}}}, status: {{{status}}}}}"))
}

fn daemon_set(spec: &str) -> Object {
    object(
        Kind::DaemonSet,
        &format!("{{metadata: {{name: logs, namespace: system}}, spec: {{template: {{spec: {{{spec}}}}}}}}}"),
    )
}

/// A node of the Karpenter pool `main`, filled by one pod.
fn full_member(name: &str, labels: &str, cpu: u32) -> [Object; 2] {
    let cpu = format!("cpu: {cpu}");
    [node(name, &format!("karpenter.sh/nodepool: main, {labels}"), "", &cpu), bound(name, name, "", &asking(&cpu))]
}

fn pods(count: u32, cpu: u32, spec: &str) -> PodSet {
    set("web", count, &format!("{}, {spec}", asking(&format!("cpu: {cpu}"))))
}

fn outlook(objects: impl IntoIterator<Item = Object>, sets: &[PodSet]) -> Outlook {
    forecast::forecast(&objects.into_iter().collect(), sets)
}

/// The verdict, each pool's growth, and each pool's answer to the first set.
fn told(outlook: &Outlook) -> String {
    let growth = outlook.scale_up.iter().map(|one| format!(" {}+{}", one.pool, one.nodes));
    let answers = outlook.sets[0].pools.iter().map(|one| format!("; {} {}", one.pool, one.reason));
    [outlook.verdict.to_string()].into_iter().chain(growth).chain(answers).collect()
}

#[test]
fn an_empty_pool_grows_by_what_the_pods_need_up_to_its_maximum() {
    for (count, cpu, expected) in [
        (1, 8, "scales gpu+1; gpu would add 1 node for 1 pod"),
        (5, 3, "scales gpu+3; gpu would add 3 nodes for 5 pods"),
        (7, 3, "unschedulable gpu+3; gpu can add only 3 nodes within its limit of 3 nodes"),
        (1, 9, "unschedulable; gpu is too small: a pod needs 9 CPU, and a new node offers 8 CPU"),
    ] {
        assert_eq!(told(&outlook([declared("gpu", 3, "")], &[pods(count, cpu, "")])), expected);
    }
}

#[test]
fn a_pool_whose_types_are_all_known_casts_no_doubt_on_a_model_that_it_lacks() {
    const AWS: &str = "karpenter.k8s.aws/instance";
    let family = |name: &str| format!("requirements: [{{key: {AWS}-family, operator: In, values: [{name}]}}]");
    let seen = full_member(
        "a",
        &format!("node.kubernetes.io/instance-type: g5.xlarge, {AWS}-family: g5, {AWS}-gpu-name: a10g"),
        4,
    );
    let pools = [karpenter("main", &family("g5"), "", READY), karpenter("burst", &family("p5en"), "", READY)];
    let wanted = pods(1, 1, &format!("nodeSelector: {{{AWS}-gpu-name: h200}}"));
    assert!(told(&outlook(pools.into_iter().chain(seen), &[wanted])).starts_with("scales burst+1"));
}

#[test]
fn a_pool_of_gpu_nodes_is_at_its_limit_once_its_gpus_are() {
    for (family, expected) in [("p5", PoolGrowth::AtLimit), ("p5, m5", PoolGrowth::Open { nodes: None })] {
        let template =
            format!("requirements: [{{key: karpenter.k8s.aws/instance-family, operator: In, values: [{family}]}}]");
        let status = format!("resources: {{nvidia.com/gpu: 8}}, {READY}");
        let snapshot = Snapshot::from_iter([karpenter("main", &template, "limits: {nvidia.com/gpu: 8}", &status)]);
        assert_eq!(pools::capacities(&snapshot).remove(0).0.growth, Some(expected));
    }
}

#[test]
fn room_on_todays_nodes_is_used_before_any_is_added() {
    let cluster = || [node("a", "", "", ""), declared("more", 9, "")];
    assert_eq!(told(&outlook(cluster(), &[pods(2, 2, "")])), "fits");
    let grown = outlook(cluster(), &[pods(6, 2, "")]);
    assert_eq!((told(&grown).as_str(), grown.sets[0].placed), ("scales more+1; more would add 1 node for 4 pods", 2));
}

#[test]
fn a_pool_that_would_not_grow_says_why() {
    let cluster = [declared("a", 1, "taints: [{key: gpu, effect: NoSchedule}]"), declared("b", 1, "")];
    let refused = outlook(cluster, &[pods(1, 1, "nodeSelector: {pool: a}")]);
    assert_eq!(told(&refused), "unschedulable; a has the taint gpu:NoSchedule; b does not match pool=a");
    assert!(refused.sets[0].shortage.as_ref().unwrap().ends_with("The pool a has the taint gpu:NoSchedule."));
}

#[test]
fn a_pod_that_fits_a_bare_node_may_not_fit_beside_its_daemon_sets() {
    let logs = |more: &str| daemon_set(&format!("{}, {more}", asking("cpu: 500m")));
    assert_eq!(
        told(&outlook([declared("a", 1, ""), logs("")], &[pods(1, 8, "")])),
        "unschedulable; a is too small: a pod needs 8 CPU, and a new node offers 7.5 CPU beside its DaemonSets"
    );
    assert_eq!(
        outlook([declared("a", 1, ""), logs("nodeSelector: {pool: b}")], &[pods(1, 8, "")]).verdict,
        Verdict::Scales
    );

    let port = "containers: [{name: main, ports: [{containerPort: 80, hostPort: 80}]}]";
    let clash = outlook([declared("a", 1, ""), daemon_set(port)], &[set("web", 1, port)]);
    assert_eq!(told(&clash), "unschedulable; a has the port 80/TCP in use");
}

#[test]
fn static_pods_on_a_pools_nodes_count_as_daemon_sets_do() {
    let proxy =
        bound("proxy", "old", "ownerReferences: [{kind: Node, name: old, controller: true}]", &asking("cpu: 1"));
    let cluster = [declared("a", 5, ""), node("old", "pool: a", "", "cpu: 8"), proxy];
    assert_eq!(outlook(cluster, &[pods(1, 8, "")]).verdict, Verdict::Unschedulable);
}

#[test]
fn each_of_karpenters_operators_decides_which_labels_a_node_may_take() {
    for (key, requirement, taken, refused) in [
        ("tier", "operator: In, values: [a, b]", Some("b"), "c"),
        ("tier", "operator: NotIn, values: [a]", Some("b"), "a"),
        ("tier", "operator: Exists", Some("z"), ""),
        ("tier", "operator: DoesNotExist", None, "a"),
        ("tier", "operator: Gt, values: ['4']", Some("5"), "4"),
        ("tier", "operator: Gte, values: ['4']", Some("4"), "3"),
        ("tier", "operator: Lt, values: ['4']", Some("3"), "4"),
        ("tier", "operator: Lte, values: ['4']", Some("4"), "5"),
        ("beta.kubernetes.io/arch", "operator: In, values: [arm64]", Some("arm64"), "amd64"),
    ] {
        let pool = || [karpenter("main", &format!("requirements: [{{key: {key}, {requirement}}}]"), "", READY)];
        let verdict = |value| outlook(pool(), &[pods(1, 1, &format!("nodeSelector: {{{key}: '{value}'}}"))]).verdict;
        assert!(taken.is_none_or(|value| verdict(value) == Verdict::Scales), "{requirement}");
        assert!(refused.is_empty() || verdict(refused) == Verdict::Unschedulable, "{requirement}");
        assert_eq!(outlook(pool(), &[pods(1, 1, "")]).verdict, Verdict::Scales, "{requirement}");
    }
}

#[test]
fn a_pods_affinity_and_a_pools_requirements_need_only_one_value_in_common() {
    let pool = || [karpenter("main", "requirements: [{key: cores, operator: Gt, values: ['4']}]", "", READY)];
    for (wish, verdict) in [
        ("operator: Lt, values: ['6']", Verdict::Scales),
        ("operator: Lt, values: ['5']", Verdict::Unschedulable),
        ("operator: NotIn, values: ['5']", Verdict::Scales),
        ("operator: Exists", Verdict::Scales),
        ("operator: DoesNotExist", Verdict::Unschedulable),
    ] {
        let terms = format!("nodeSelectorTerms: [{{matchExpressions: [{{key: cores, {wish}}}]}}]");
        let spec = format!("affinity: {{nodeAffinity: {{{REQUIRED}: {{{terms}}}}}}}");
        assert_eq!(outlook(pool(), &[pods(1, 1, &spec)]).verdict, verdict, "{wish}");
    }
}

#[test]
fn a_label_that_a_pool_does_not_define_may_be_had_only_if_it_is_well_known() {
    let asking_for =
        |label: &str| outlook([karpenter("main", "", "", READY)], &[pods(1, 1, &format!("nodeSelector: {{{label}}}"))]);
    assert_eq!(told(&asking_for("team: a")), "unschedulable; main does not match team=a");
    let zoned = asking_for(&format!("{ZONE}: far"));
    assert_eq!((zoned.verdict, codes(&zoned.errors)), (Verdict::Unknown, vec![Code::LabelNotChecked]));
}

#[test]
fn a_startup_taint_keeps_no_pod_off() {
    let pool = karpenter("main", "startupTaints: [{key: cni, effect: NoSchedule}]", "", READY);
    assert_eq!(outlook([pool], &[pods(1, 1, "")]).verdict, Verdict::Scales);
}

#[test]
fn a_karpenter_pool_grows_only_while_it_is_ready_dynamic_and_within_its_limits() {
    for (spec, status, expected) in [
        ("limits: {cpu: 16}", format!("resources: {{cpu: 16}}, {READY}"), "waits; main is at its limit of 16 CPU"),
        ("limits: {nodes: 2}", format!("resources: {{nodes: 2}}, {READY}"), "waits; main is at its limit of 2 nodes"),
        (
            "limits: {memory: 32Gi}",
            format!("resources: {{memory: 32Gi}}, {READY}"),
            "waits; main is at its limit of 32 GiB of memory",
        ),
        ("limits: {cpu: 0}", READY.to_owned(), "unschedulable; main is at its limit of 0 CPU"),
        (
            "limits: {cpu: 16}",
            format!("resources: {{cpu: 8}}, {READY}"),
            "scales main+1; main would add 1 node for 1 pod",
        ),
        ("", "conditions: [{type: Ready, status: 'False'}]".to_owned(), "waits; main is not ready"),
        ("replicas: 0", READY.to_owned(), "unschedulable; main has a fixed size of 0 nodes"),
    ] {
        assert_eq!(told(&outlook([karpenter("main", "", spec, &status)], &[pods(1, 4, "")])), expected);
    }
}

#[test]
fn the_heaviest_pool_grows_first_and_the_next_takes_what_its_limit_leaves() {
    let cluster = [karpenter("a", "", "weight: 10, limits: {cpu: 8}", READY), karpenter("b", "", "", READY)];
    let grown = outlook(cluster, &[pods(3, 4, "")]);
    assert!(told(&grown).starts_with("scales a+1 b+1;"), "{}", told(&grown));
}

#[test]
fn a_size_that_was_seen_is_remembered_when_the_pool_is_empty_again() {
    let mut index = Index::default();
    [karpenter("main", OTHER_CLOUD, "", READY)]
        .into_iter()
        .chain(full_member("old", "", 8))
        .for_each(|one| index.apply(one));
    index.remove(Kind::Pod, "team", "old");
    index.remove(Kind::Node, "", "old");
    let grown = forecast::forecast(&index.snapshot(), &[pods(4, 4, "")]);
    assert_eq!((told(&grown).as_str(), grown.warnings), ("scales main+2; main would add 2 nodes for 4 pods", vec![]));
    let too_large = forecast::forecast(&index.snapshot(), &[pods(1, 9, "")]);
    assert_eq!((too_large.verdict, codes(&too_large.errors)), (Verdict::Unknown, vec![Code::SizeNotChecked]));
}

#[test]
fn of_several_sizes_the_smallest_that_needs_the_fewest_nodes_is_taken() {
    let instance = |name, cpu| full_member(name, &format!("node.kubernetes.io/instance-type: {name}"), cpu);
    let cluster =
        || [karpenter("main", "", "", READY)].into_iter().chain(instance("small", 4)).chain(instance("large", 16));
    for (count, expected) in [(1, "small"), (4, "large")] {
        let grown = outlook(cluster(), &[pods(count, 4, "")]);
        assert_eq!(
            (grown.scale_up[0].nodes, &*grown.scale_up[0].labels["node.kubernetes.io/instance-type"]),
            (1, expected)
        );
    }
}

#[test]
fn pods_that_spread_get_a_node_in_each_zone() {
    let grown = outlook([declared("a", 9, "zones: [east, north, west]")], &[pods(3, 1, &spread(ZONE, "web"))]);
    let zones: Vec<_> = grown.scale_up.iter().map(|one| (&*one.labels[ZONE], one.nodes)).collect();
    assert_eq!(zones, [("east", 1), ("north", 1), ("west", 1)]);
}

#[test]
fn pods_that_follow_another_get_their_nodes_in_its_zone() {
    let cluster = [
        declared("a", 9, "zones: [east, north, west]"),
        node("old", &format!("{ZONE}: north"), "", ""),
        bound("db", "old", "labels: {app: db}", &asking("cpu: 4")),
    ];
    let grown = outlook(cluster, &[pods(2, 8, &near("podAffinity", ZONE, "db"))]);
    assert_eq!(
        (grown.verdict, &*grown.scale_up[0].labels[ZONE], grown.scale_up[0].nodes),
        (Verdict::Scales, "north", 2)
    );
}

#[test]
fn a_small_set_takes_what_a_large_one_leaves_of_its_new_nodes() {
    let grown = outlook([declared("a", 9, "")], &[set("head", 1, &asking("cpu: 1")), pods(2, 7, "")]);
    assert_eq!((grown.verdict, grown.scale_up[0].nodes), (Verdict::Scales, 2));
}

#[test]
fn the_cluster_autoscalers_status_outranks_the_declared_maximum() {
    for (group, expected) in [
        ("health: {maxSize: 5}", "scales a+2; a would add 2 nodes for 2 pods"),
        ("health: {maxSize: 5, cloudProviderTarget: 5}", "waits; a is at its limit of 5 nodes"),
        ("health: {maxSize: 5}, scaleUp: {status: Backoff}", "waits; a is backing off after a failed scale-up"),
    ] {
        let data = format!("data: {{status: 'nodeGroups: [{{name: groups/a, {group}}}]'}}");
        let status =
            object(Kind::AutoscalerStatus, &format!("{{metadata: {{name: cluster-autoscaler-status}}, {data}}}"));
        let copy = Kind::AutoscalerStatus.read(serde_json::json!(status.document())).unwrap();
        assert_eq!(told(&outlook([declared("a", 1, ""), copy], &[pods(2, 8, "")])), expected);
    }
}

#[test]
fn a_pool_that_cannot_be_read_is_mentioned_only_where_it_might_matter() {
    let cluster = || [node("a", "", "", ""), karpenter("main", "requirements: [{key: a, operator: Near}]", "", READY)];
    assert_eq!(outlook(cluster(), &[pods(1, 1, "")]).warnings, []);
    assert_eq!(codes(&outlook(cluster(), &[pods(1, 9, "")]).errors), [Code::PoolUnreadable]);
}

#[test]
fn a_group_that_starts_empty_may_grow_into_a_pool() {
    let grown = outlook([declared("a", 2, "")], &[PodSet { most: Some(9), ..pods(0, 4, "") }]);
    assert_eq!((grown.sets[0].room.growth.unwrap().with_pools, grown.warnings), (Some(4), vec![]));
}

#[test]
fn nodes_that_are_promised_to_one_workload_count_against_the_pools_maximum() {
    let promised =
        forecast::forecast(&Snapshot::from_iter([declared("a", 2, "")]), &[pods(2, 8, "")]).aftermath.settled("first");
    assert_eq!(forecast::forecast(&promised, &[pods(1, 8, "")]).verdict, Verdict::Waits);
}

#[test]
fn a_declaration_from_a_node_has_what_its_pool_shares() {
    let member =
        |name, zone| node(name, &format!("pool: gpu, {ZONE}: {zone}"), "taints: [{key: gpu, effect: NoSchedule}]", "");
    let (name, spec) =
        pools::declaration_like("a", &Snapshot::from_iter([member("a", "east"), member("b", "north")])).unwrap();
    assert_eq!((name.as_str(), spec.labels.len(), spec.taints.len(), spec.max_nodes), ("gpu", 1, 1, 2));
    assert_eq!(spec.zones, ["east", "north"]);
}

#[test]
fn a_karpenter_pool_launches_what_its_requirements_and_its_clouds_names_allow() {
    const TYPE: &str = "node.kubernetes.io/instance-type";
    let (aws, azure, gcp) = ("karpenter.k8s.aws", "karpenter.azure.com", "karpenter.k8s.gcp");
    for (group, key, values, asks, expected) in [
        (aws, TYPE, "m5.large, m5.4xlarge", "cpu: 8", "m5.4xlarge"),
        (aws, TYPE, "m5.large, m5.4xlarge", "cpu: 16", "unschedulable"),
        (aws, TYPE, "m5.large, q9.vast", "cpu: 16", "unknown"),
        (aws, "karpenter.k8s.aws/instance-family", "r6g", "memory: 40Gi", "r6g.2xlarge"),
        (aws, "karpenter.k8s.aws/instance-family", "g5", "nvidia.com/gpu: 3", "g5.12xlarge"),
        (aws, "karpenter.k8s.aws/instance-gpu-name", "h100", "nvidia.com/gpu: 8", "p5.48xlarge"),
        (aws, "karpenter.k8s.aws/instance-category", "c, m, r", "nvidia.com/gpu: 1", "unschedulable"),
        (aws, "karpenter.k8s.aws/instance-category", "g, p", "nvidia.com/gpu: 16", "unschedulable"),
        (azure, "karpenter.azure.com/sku-gpu-name", "T4", "nvidia.com/gpu: 2", "Standard_NC64as_T4_v3"),
        (azure, "karpenter.azure.com/sku-family", "D", "nvidia.com/gpu: 1", "unschedulable"),
        (gcp, "karpenter.k8s.gcp/instance-family", "a2", "nvidia.com/gpu: 3", "a2-highgpu-4g"),
        ("example.com", "tier", "a", "cpu: 1", "unknown"),
    ] {
        let template = format!(
            "nodeClassRef: {{group: {group}}}, requirements: [{{key: {key}, operator: In, values: [{values}]}}]"
        );
        let outlook = outlook([karpenter("main", &template, "", READY)], &[set("web", 1, &asking(asks))]);
        let answer =
            if outlook.verdict == Verdict::Scales { &outlook.scale_up[0].labels[TYPE] } else { outlook.verdict.word() };
        assert_eq!(answer, expected, "{values} {asks}");
    }
}

#[test]
fn karpenter_launches_nothing_for_a_pod_that_leaves_it_fewer_types_than_min_values() {
    let types = "key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, m6i.large, m5.2xlarge]";
    let pool = || [karpenter("main", &format!("requirements: [{{{types}, minValues: 2}}]"), "", READY)];
    assert_eq!(outlook(pool(), &[pods(1, 1, "")]).verdict, Verdict::Scales);
    let narrow = told(&outlook(pool(), &[pods(1, 4, "")]));
    assert!(narrow.starts_with("unschedulable; main has minValues 2"), "{narrow}");
}

#[test]
fn the_cluster_autoscaler_adds_no_node_for_an_expendable_pod_and_may_for_a_group_that_is_not_declared() {
    let class = |value| object(Kind::PriorityClass, &format!("{{metadata: {{name: p}}, value: {value}}}"));
    let verdict = |value| outlook([declared("a", 1, ""), class(value)], &[pods(1, 1, "priorityClassName: p")]).verdict;
    assert_eq!([verdict(-10), verdict(-11)], [Verdict::Scales, Verdict::Unschedulable]);

    for (health, expected) in
        [("maxSize: 2", Verdict::Unknown), ("maxSize: 2, cloudProviderTarget: 1", Verdict::Unschedulable)]
    {
        let data = format!("data: {{status: 'nodeGroups: [{{name: gpu, health: {{{health}}}}}]'}}");
        let status =
            object(Kind::AutoscalerStatus, &format!("{{metadata: {{name: cluster-autoscaler-status}}, {data}}}"));
        assert_eq!(outlook([node("a", "", "", ""), status], &[pods(1, 9, "")]).verdict, expected);
    }
}

#[test]
fn a_spread_over_zones_and_hosts_asks_only_for_the_node_that_its_smallest_zone_lacks() {
    let nodes = ["east", "north", "west"].into_iter().cycle().take(8).enumerate();
    let nodes = nodes.map(|(number, zone)| node(&format!("n{number}"), &format!("{ZONE}: {zone}"), "", "cpu: 16"));
    let mut web = pods(45, 1, &spread(ZONE, "web"));
    let by_host = pods(1, 1, &spread("kubernetes.io/hostname", "web")).pod.spec.topology_spread_constraints;
    web.pod.spec.topology_spread_constraints.extend(by_host);
    let grown = outlook(nodes.chain([declared("a", 99, "zones: [east, north, west]")]), &[web]);
    let added: Vec<_> = grown.scale_up.iter().map(|one| (&*one.labels[ZONE], one.nodes)).collect();
    assert_eq!((grown.verdict, added), (Verdict::Scales, vec![("west", 1)]));
}

#[test]
fn declared_pools_that_differ_by_zone_count_only_their_own_nodes() {
    let pool = |zone| {
        let spec = format!("labels: {{pool: gpu}}, zones: [{zone}], allocatable: {{cpu: 8}}, maxNodes: 5");
        object(Kind::DeclaredPool, &format!("{{metadata: {{name: {zone}}}, spec: {{{spec}}}}}"))
    };
    let member = |name, zone| node(name, &format!("pool: gpu, {ZONE}: {zone}"), "", "");
    let cluster = [pool("east"), pool("west"), member("a", "east"), member("b", "east"), member("c", "west")];
    assert_eq!(
        pools::summaries(&cluster.into_iter().collect()).iter().map(|pool| pool.nodes).collect::<Vec<_>>(),
        [2, 1]
    );
}
