//! The index finds pods by label and by port. These tests compare it with looking at each pod.

use std::collections::{BTreeMap, BTreeSet};

use berth_k8s::{Kind, LabelSelector};
use berth_placement::snapshot::Index;
use itertools::Itertools;
use proptest::prelude::*;

use crate::fixtures::*;

const NODES: [&str; 4] = ["n0", "n1", "n2", "n3"];
/// Both keys have the same values, and one list repeats a value.
const SELECTORS: [&str; 6] = [
    "{}",
    "{matchLabels: {app: a}}",
    "{matchLabels: {app: a, tier: b}}",
    "{matchExpressions: [{key: tier, operator: In, values: [a, b, a]}]}",
    "{matchExpressions: [{key: app, operator: NotIn, values: [a]}]}",
    "{matchExpressions: [{key: app, operator: Exists}, {key: tier, operator: In, values: [b]}]}",
];
const LABELS: [&str; 6] = ["", "app: a", "tier: a", "app: a, tier: a", "app: a, tier: b", "app: b, tier: b"];

/// A pod's node, labels and host port.
type Tenant = (&'static str, &'static str, u16);

fn history() -> impl Strategy<Value = Vec<(u8, Option<Tenant>)>> {
    let tenant = (prop::sample::select(&NODES), prop::sample::select(&LABELS), 80..83_u16);
    prop::collection::vec((0..6_u8, prop::option::weighted(0.7, tenant)), 0..24)
}

fn holding(port: u16) -> String {
    format!("containers: [{{name: main, ports: [{{containerPort: 1, hostPort: {port}}}]}}]")
}

fn nodes_without(tenants: &[Tenant], test: impl Fn(&Tenant) -> bool) -> String {
    let taken: BTreeSet<_> = tenants.iter().filter(|tenant| test(tenant)).map(|(node, ..)| node).collect();
    NODES.iter().filter(|node| !taken.contains(node)).join(" ")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn after_any_history_a_selector_or_a_port_finds_the_pods_that_are_left(events in history()) {
        let (mut index, mut last) = (Index::default(), BTreeMap::new());
        NODES.iter().for_each(|name| index.apply(node(name, "", "", "")));
        for (pod, tenant) in events {
            let name = format!("p{pod}");
            match tenant {
                Some((on, labels, port)) => index.apply(bound(&name, on, &format!("labels: {{{labels}}}"), &holding(port))),
                None => index.remove(Kind::Pod, "team", &name),
            }
            last.insert(pod, tenant);
        }
        let (snapshot, tenants) = (index.snapshot(), last.into_values().flatten().collect_vec());
        let open_to = |spec: &str| feasible(&judge(&snapshot, &[set("web", 1, spec)])[0]);

        prop_assert_eq!(open_to(&holding(80)), nodes_without(&tenants, |(.., port)| *port == 80));
        for text in SELECTORS {
            let selector: LabelSelector = berth_k8s::read(yaml(text)).unwrap();
            let matches = |(_, labels, _): &Tenant| selector.matches_map(&berth_k8s::read(yaml(&format!("{{{labels}}}"))).unwrap());
            let term = format!("{{topologyKey: kubernetes.io/hostname, labelSelector: {text}}}");
            let rule = format!("podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}");
            let spec = format!("affinity: {{{rule}}}, {}", asking("cpu: 1"));
            prop_assert_eq!(open_to(&spec), nodes_without(&tenants, matches), "{}", text);
        }
    }
}
