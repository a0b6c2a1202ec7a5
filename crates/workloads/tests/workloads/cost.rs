//! What a workload would cost.

use serde_json::{Value, json};

use crate::timeline::*;

pub fn prices(prices: Value) -> Value {
    let spec = json!({"currency": "USD", "prices": prices});
    json!({"apiVersion": "berth.dev/v1alpha1", "kind": "PriceList", "metadata": {"name": "main"}, "spec": spec})
}

fn labelled(name: &str, labels: Value) -> Value {
    merged(node(name), json!({"metadata": {"labels": labels}}))
}

fn cost(manifest: Value, objects: Vec<Value>) -> Value {
    json!(forecast(&[manifest], &snapshot(&[objects])))["cost"].take()
}

#[test]
fn a_gpu_is_priced_by_its_model_and_the_limit_bounds_the_whole() {
    let limited = merged(manifest("new", 2, 4), json!({"spec": {"activeDeadlineSeconds": 5400}}));
    let objects =
        || vec![node("a"), prices(json!([{"gpu": 1}, {"model": "h100", "gpu": 6.88}, {"model": "A100", "gpu": 3}]))];
    assert_eq!(cost(limited, objects()), json!({"perHour": 55.04, "atMost": 82.56, "currency": "USD"}));
    assert_eq!(cost(manifest("new", 1, 1), objects()), json!({"perHour": 6.88, "atMost": null, "currency": "USD"}));
}

#[test]
fn a_missing_price_is_unknown_and_never_zero() {
    let spot = labelled("a", json!({"karpenter.sh/capacity-type": "spot"}));
    let sliced = labelled("a", json!({"nvidia.com/gpu.product": "NVIDIA-H100-80GB-HBM3-MIG-1g.10gb"}));
    let list = || prices(json!([{"model": "H100", "gpu": 6}, {"gpu": 2}]));
    for (gpus, objects) in
        [(1, vec![node("a")]), (0, vec![node("a"), list()]), (1, vec![spot, list()]), (1, vec![sliced, list()])]
    {
        let forecast = json!(forecast(&[manifest("new", 1, gpus)], &snapshot(&[objects])));
        assert_eq!((&forecast["verdict"], forecast.get("cost")), (&json!("fits"), Some(&Value::Null)));
    }
}

#[test]
fn a_pools_price_comes_first_and_spot_has_its_own() {
    let list = || {
        prices(json!([
            {"model": "H100", "gpu": 6}, {"pool": "cheap", "gpu": 4}, {"model": "H100", "gpu": 2, "spot": true},
            {"cpu": 0.03, "memory": 0.005},
        ]))
    };
    let hourly = |gpus, node| cost(manifest("new", 1, gpus), vec![node, list()])["perHour"].take();
    assert_eq!(hourly(1, labelled("a", json!({"pool": "cheap"}))), 4.0);
    assert_eq!(hourly(1, labelled("a", json!({"cloud.google.com/gke-spot": "true"}))), 2.0);
    assert_eq!(hourly(0, node("a")), 0.04);
}

#[test]
fn what_waits_counts_on_the_dearest_node_and_each_suggestion_has_its_own_cost() {
    let list = prices(json!([{"gpu": 6}, {"pool": "cheap", "gpu": 4}]));
    let cluster =
        snapshot(&[vec![node("a"), labelled("b", json!({"pool": "cheap"})), list], job("x", &["a"], 8, -5, None)]);
    let forecast = forecast(&[manifest("new", 2, 8)], &cluster);
    assert_eq!(forecast.cost.unwrap().to_string(), "$80.00 an hour");
    assert_eq!(forecast.suggestions[0].cost.as_ref().unwrap().per_hour, 32.0);
}

#[test]
fn a_new_node_has_its_pools_price() {
    let spec = json!({"labels": node("")["metadata"]["labels"], "allocatable": node("")["status"]["allocatable"], "maxNodes": 2});
    let spec = merged(spec, json!({"labels": {"kubernetes.io/hostname": null}}));
    let pool =
        json!({"apiVersion": "berth.dev/v1alpha1", "kind": "DeclaredPool", "metadata": {"name": "gpu"}, "spec": spec});
    assert_eq!(cost(manifest("new", 2, 8), vec![pool, prices(json!([{"model": "H100", "gpu": 5}]))])["perHour"], 80.0);
}
