use berth_model::{
    layers::{Layer, Source},
    quantity::Quantity,
};
use berth_placement::layers::{Contribution, merge};
use itertools::Itertools;
use proptest::prelude::*;

use crate::fixtures::seeded;

fn layers() -> impl Strategy<Value = Vec<Contribution>> {
    let layer = (prop::collection::btree_map("[a-d]", "[xy]", 0..3), prop::collection::vec("[st](:NoSchedule)?", 0..3));
    prop::collection::vec(layer, 0..4).prop_map(|layers| {
        let named = layers.into_iter().enumerate().map(|(number, (node_selector, tolerations))| Contribution {
            node_selector,
            tolerations: tolerations.iter().map(|text| text.parse().unwrap()).collect(),
            ..Contribution::empty(Source::new(Layer::Check, number.to_string()))
        });
        named.collect()
    })
}

#[test]
fn two_spellings_of_one_quantity_are_no_conflict() {
    let asking = |layer, cpu: &str| Contribution {
        resources: berth_k8s::Requirements {
            requests: [("cpu".to_owned(), cpu.parse::<Quantity>().unwrap())].into(),
            ..Default::default()
        },
        ..Contribution::empty(Source::new(layer, "x"))
    };
    let (resolved, conflicts) = merge("main", &[asking(Layer::Workload, "2000m"), asking(Layer::Template, "2")]);
    assert_eq!((resolved.resources.requests["cpu"].from.layer, conflicts), (Layer::Workload, Vec::new()));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_value_is_kept_or_named_in_a_conflict_with_its_source(layers in layers()) {
        let (resolved, conflicts) = merge("main", &layers);
        for layer in &layers {
            for (key, value) in &layer.node_selector {
                match conflicts.iter().find(|conflict| conflict.key == *key) {
                    Some(conflict) => prop_assert!(conflict.values.contains(&layer.from.gives(value.clone()))),
                    None => prop_assert_eq!(&resolved.node_selector[key].value, value),
                }
            }
        }
    }

    #[test]
    fn the_order_of_layers_does_not_change_which_keys_conflict(layers in layers()) {
        let keys = |layers: &[Contribution]| merge("main", layers).1.into_iter().map(|conflict| conflict.key).collect_vec();
        prop_assert_eq!(keys(&layers), keys(&layers.iter().rev().cloned().collect_vec()));
    }

    #[test]
    fn repeating_the_layers_adds_nothing(layers in layers()) {
        prop_assert_eq!(merge("main", &layers).0, merge("main", &[layers.clone(), layers].concat()).0);
    }

    #[test]
    fn tolerations_are_a_union_without_duplicates(layers in layers()) {
        let merged = merge("main", &layers).0.tolerations.into_iter().map(|one| one.value).sorted().collect_vec();
        prop_assert_eq!(merged, layers.iter().flat_map(|layer| layer.tolerations.clone()).sorted().dedup().collect_vec());
    }
}
