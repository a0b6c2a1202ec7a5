//! Claims, beside a scheduler that has taints, partitions and extended resources switched on.
//!
//! `BERTH_DIFFERENTIAL_FLEETS` sets the length of a run.

use std::{fs, path::Path};

use futures::{StreamExt, stream};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    forecast::explain,
    generate::{Ask, Fleet},
    setting,
    truth::{OFFERED, Truth},
};

const FLEETS: usize = 30;
const AT_ONCE: usize = 10;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn forecasts_agree_with_the_real_allocator() {
    let (first, fleets) = (setting("SEED").unwrap_or(1u64), setting("FLEETS").unwrap_or(FLEETS));
    let truth = Truth::with_device_gates().await;
    let played = stream::iter((first..).take(fleets)).map(|seed| play(&truth, Fleet::new(seed)));
    let (seen, faults): (Vec<_>, Vec<_>) =
        played.buffer_unordered(AT_ONCE).concat().await.into_iter().partition_result();
    println!("{:?}", seen.iter().counts());
    assert!(faults.is_empty(), "{} cases disagree:\n{}", faults.len(), faults.join("\n"));
    for outcome in ["all", "some", "none"] {
        assert!(fleets < FLEETS || seen.contains(&outcome), "the run never saw {outcome} pods bound");
    }
}

/// Each ask meets the devices that those before it have taken.
async fn play(truth: &Truth, fleet: Fleet) -> Vec<Result<&'static str, String>> {
    let (stored, mut cases) = (truth.create(&fleet.objects).await, Vec::new());
    for (turn, ask) in fleet.asks.iter().enumerate() {
        let name = format!("ask-{turn}");
        let mut items = [stored.clone(), vec![truth.facts()]].concat();
        for like in [claim(&fleet, ask, &name), pod(&fleet, ask, &name, json!({}))] {
            items.extend(truth.all_like(&like).await);
        }
        let (source, entry) = source(&fleet, ask, &name);
        items.push(source);
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}-{turn}.json", fleet.name));
        fs::write(&file, json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()).unwrap();
        let spec = json!({"parallelism": ask.pods, "template": {"spec": pod(&fleet, ask, &name, entry)["spec"]}});
        let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata(&fleet, &name), "spec": spec});
        let forecast = explain(&job, &file).await;

        let (feasible, bound) = observe(truth, &fleet, ask, &name).await;
        let pods = &forecast.pod_sets[0];
        if pods.feasible == feasible && (pods.placed == bound || !ask.has_one_outcome) {
            fs::remove_file(file).unwrap();
            cases.push(Ok(if bound == ask.pods {
                "all"
            } else if bound > 0 {
                "some"
            } else {
                "none"
            }));
        } else {
            cases.push(Err(format!(
                "{}: {pods:?}, but {bound} were bound, and {feasible:?} offered\n  {job}",
                file.display()
            )));
        }
    }
    cases
}

/// The nodes that the scheduler offers the first pod, and how many pods it binds. No controller makes their claims.
async fn observe(truth: &Truth, fleet: &Fleet, ask: &Ask, name: &str) -> (Vec<String>, usize) {
    let claim_of = |index: usize| if ask.is_shared { name.to_owned() } else { format!("{name}-{index}") };
    let claims = (0..ask.pods).map(claim_of).unique().filter(|_| ask.devices.is_some());
    truth.create(&claims.map(|name| claim(fleet, ask, &name)).collect_vec()).await;
    let member = |name: &str, index| pod(fleet, ask, name, json!({"resourceClaimName": claim_of(index)}));

    let probe = member(&format!("{name}-probe"), 0);
    let mut message = truth.probe(&probe).await;
    // The scheduler's caches may lag.
    for _ in 0..5 {
        let earlier = std::mem::replace(&mut message, truth.probe(&probe).await);
        if message == earlier && !message.contains("could not find") {
            break;
        }
    }
    let offered = message.split(OFFERED).skip(1).filter_map(|rest| rest.split([',', '.']).next());
    let mut bound = 0;
    while bound < ask.pods && truth.binds(&member(&format!("{name}-{bound}"), bound)).await {
        bound += 1;
    }
    (offered.map(str::to_owned).sorted().collect(), bound)
}

fn metadata(fleet: &Fleet, name: &str) -> Value {
    json!({"name": name, "namespace": fleet.name})
}

fn claim(fleet: &Fleet, ask: &Ask, name: &str) -> Value {
    let spec = json!({"devices": ask.devices});
    json!({"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim", "metadata": metadata(fleet, name), "spec": spec})
}

/// What a Job's pods get their claims from, and how they name it.
fn source(fleet: &Fleet, ask: &Ask, name: &str) -> (Value, Value) {
    let mut source = claim(fleet, ask, name);
    if ask.is_shared {
        return (source, json!({"resourceClaimName": name}));
    }
    (source["kind"], source["spec"]) = (json!("ResourceClaimTemplate"), json!({"spec": source["spec"]}));
    (source, json!({"resourceClaimTemplateName": name}))
}

fn pod(fleet: &Fleet, ask: &Ask, name: &str, mut entry: Value) -> Value {
    let mut spec = json!({"nodeSelector": {"fleet": fleet.name}, "restartPolicy": "Never", "containers": [{"name": "main", "image": "main"}]});
    if ask.devices.is_some() {
        entry["name"] = json!("devices");
        spec["resourceClaims"] = json!([entry]);
    } else {
        spec["containers"][0]["resources"] = json!({"limits": {format!("{}.io/gpu", fleet.name): "1"}});
    }
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata(fleet, name), "spec": spec})
}
