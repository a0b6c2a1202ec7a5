//! A `scales` forecast names nodes that its pools may add, and on which the real scheduler binds every pod.
//!
//! `BERTH_DIFFERENTIAL_CLUSTERS` sets the length of a run.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};

use crate::{
    forecast::{ScaleUp, explain},
    generate::{Growing, Pool},
    setting,
    truth::{Truth, name},
};

const CLUSTERS: usize = 30;
const CHECKED: &str = "scales, and every pod is bound";

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn every_pod_is_bound_once_the_nodes_that_a_forecast_named_are_added() {
    let (first, clusters) = (setting("SEED").unwrap_or(1u64), setting("CLUSTERS").unwrap_or(CLUSTERS));
    let truth = Truth::start().await;
    let (mut seen, mut disagreements) = (BTreeMap::<String, usize>::new(), 0);

    for seed in (first..).take(clusters) {
        let Growing { pools, objects, daemon_sets, workloads } = Growing::new(seed);
        let stored = truth.create(&objects).await;
        let namespace = name(&stored[0]);
        let items: Value = stored.iter().chain(&daemon_sets).cloned().chain(pools.iter().map(Pool::manifest)).collect();
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("scaling-{seed}.json"));
        fs::write(&file, json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()).unwrap();

        for workload in &workloads {
            let forecast = explain(&workload.manifest, &file).await;
            let outcome = async {
                if forecast.verdict != "scales" {
                    return Ok(forecast.verdict.clone());
                }
                let nodes = named_nodes(&forecast.scale_up, &pools)?;
                // An autoscaler acts on pods that the scheduler has turned down.
                let running = truth.run(workload).await;
                running.bound().await;
                truth.add_nodes(&nodes, &daemon_sets, namespace).await;
                let bound = running.bound().await;
                running.delete().await;
                truth.remove_nodes(&nodes, namespace).await;
                if bound == workload.pods {
                    Ok(CHECKED.to_owned())
                } else {
                    Err(format!("{bound} of {} pods are bound", workload.pods))
                }
            };
            match outcome.await {
                Ok(outcome) => *seen.entry(outcome).or_default() += 1,
                Err(fault) => {
                    disagreements += 1;
                    println!(
                        "seed {seed}: {fault}\n  manifest: {}\n  cluster: {}\n  named: {:?}\n  \
                         again: BERTH_DIFFERENTIAL_SEED={seed} BERTH_DIFFERENTIAL_CLUSTERS=1 \
                         cargo test --workspace --test differential -- --ignored scaling\n",
                        workload.manifest,
                        file.display(),
                        forecast.scale_up,
                    );
                }
            }
        }
        truth.clear(&stored).await;
    }

    println!("{seen:#?}");
    assert_eq!(disagreements, 0, "the cases above disagree");
    let checked = seen.get(CHECKED).copied().unwrap_or_default();
    assert!(clusters < CLUSTERS || checked >= clusters / 3, "only {checked} forecasts were checked");
}

/// Their labels are the forecast's. Their taints and sizes are the pool's own.
fn named_nodes(scale_up: &[ScaleUp], pools: &[Pool]) -> Result<Vec<Value>, String> {
    let mut nodes = Vec::new();
    for pool in pools {
        let before = nodes.len();
        for ScaleUp { nodes: count, labels, taints, .. } in scale_up.iter().filter(|one| one.pool == pool.name) {
            let is_possible = pool.labels.as_object().unwrap().iter().all(|(key, value)| labels[key] == *value)
                && pool.choices.iter().all(|(key, values)| values.iter().any(|value| labels[key] == *value))
                && (labels["tier"] == pool.labels["tier"] || pool.choices.iter().any(|(key, _)| *key == "tier"))
                && *taints == pool.taints;
            if !is_possible {
                return Err(format!("{} has no such node", pool.name));
            }
            for _ in 0..*count {
                nodes.push(pool.node_with(&format!("new-{}", nodes.len()), labels.clone()));
            }
        }
        if nodes.len() - before > pool.room {
            return Err(format!("{} may add only {} nodes", pool.name, pool.room));
        }
    }
    if nodes.is_empty() { Err("no node is named".to_owned()) } else { Ok(nodes) }
}
