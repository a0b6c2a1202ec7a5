//! When a workload that waits will start.

use berth_model::{
    forecast::{Start, Verdict},
    usage::{Estimate, Outcome, PastRun, Sort},
    workload::WorkloadName,
};
use berth_placement::snapshot::{Experience, Snapshot};
use berth_workloads::why;
use itertools::Itertools;
use proptest::{collection::vec, prelude::*};
use serde_json::{Value, json};

use crate::{fixtures::seeded, timeline::*};

fn start(manifest: Value, snapshot: &Snapshot) -> Start {
    let forecast = forecast(&[manifest], snapshot);
    assert_eq!(forecast.verdict, Verdict::Waits, "{forecast:?}");
    forecast.start.unwrap()
}

fn stored(name: &str, snapshot: &Snapshot) -> Start {
    why::start("team", &WorkloadName { kind: "Job".to_owned(), name: name.to_owned() }, snapshot).unwrap()
}

/// Its position, the minutes until its latest start, and the names of what it waits for.
fn gist(mut start: Start) -> (usize, Option<i64>, String) {
    start.awaited.reveal(|_| true);
    let names = start.awaited.revealed().iter().map(|one| &one.workload.name).sorted().join(" ");
    (start.position, start.latest.map(|latest| latest.duration_since(now()).as_mins()), names)
}

#[track_caller]
fn check(start: Start, position: usize, minutes: Option<i64>, names: &str) {
    assert_eq!(gist(start.clone()), (position, minutes, names.to_owned()), "{}", start.summary);
}

fn two_busy_nodes() -> Vec<Value> {
    [vec![node("a"), node("b")], job("early", &["a"], 8, -30, Some(60)), job("other/late", &["b"], 8, -30, Some(180))]
        .concat()
}

/// A quota of so many GPUs, which these Jobs hold on `a` and `b`. Each has its GPUs and its minutes left.
pub fn queue(strategy: &str, quota: u32, holders: &[(&str, u32, Option<i64>)]) -> Vec<Value> {
    let lines = |field: &str, gpus: u32, rest: u32| {
        let amounts = [("cpu", rest.to_string()), ("memory", format!("{}Gi", 2 * rest)), (GPU, gpus.to_string())];
        json!([{"name": "gpu", "resources": amounts.map(|(name, amount)| json!({"name": name, field: amount}))}])
    };
    let groups = json!([{"coveredResources": ["cpu", "memory", GPU], "flavors": lines("nominalQuota", quota, 100)}]);
    let used = lines("total", holders.iter().map(|(_, gpus, _)| gpus).sum(), holders.len() as u32);
    let spec = json!({"namespaceSelector": {}, "queueingStrategy": strategy, "resourceGroups": groups});
    let admitted = holders.iter().enumerate().flat_map(|(number, &(name, gpus, left))| {
        let usage = json!({"cpu": 1, "memory": "2Gi", GPU: gpus});
        let set =
            json!({"name": "main", "flavors": {"cpu": "gpu", "memory": "gpu", GPU: "gpu"}, "resourceUsage": usage});
        let condition = json!({"type": "Admitted", "status": "True", "lastTransitionTime": at(-10)});
        let status =
            json!({"admission": {"clusterQueue": "main", "podSetAssignments": [set]}, "conditions": [condition]});
        let held = merged(workload(name, gpus, -10, left.map(|left| left + 10)), json!({"status": status}));
        [job(name, &[["a", "b"][number % 2]], gpus, -10, None), vec![held]].concat()
    });
    let setup = [
        json!({"apiVersion": KUEUE, "kind": "ResourceFlavor", "metadata": {"name": "gpu"}, "spec": {"nodeLabels": {"pool": "gpu"}}}),
        json!({"apiVersion": KUEUE, "kind": "ClusterQueue", "metadata": {"name": "main"}, "spec": spec, "status": {"flavorsReservation": used}}),
        json!({"apiVersion": KUEUE, "kind": "LocalQueue", "metadata": meta("main"), "spec": {"clusterQueue": "main"}}),
    ];
    admitted.chain(setup).chain([node("a"), node("b")]).collect()
}

pub fn queued(name: &str, gpus: u32) -> Value {
    let own = json!({"metadata": {"labels": {"kueue.x-k8s.io/queue-name": "main"}}, "spec": {"suspend": true}});
    merged(manifest(name, 1, gpus), own)
}

fn experienced(mut snapshot: Snapshot, limit: Option<i64>, minutes: &[i64]) -> Snapshot {
    let sort = Sort { namespace: "team", kind: "Job", limit: limit.map(|limit| limit * 60), gpus: 8 }.into_owned();
    let runs = minutes.iter().map(|minutes| PastRun { sort: sort.clone(), seconds: minutes * 60 }).collect_vec();
    snapshot.experience = Experience::of(&runs, &[]).into();
    snapshot
}

#[test]
fn it_starts_when_the_last_holder_that_it_needs_reaches_its_deadline() {
    let cluster = snapshot(&[two_busy_nodes(), job("beside", &["a"], 0, -5, Some(20))]);
    check(start(manifest("new", 1, 8), &cluster), 1, Some(60), "early");
    check(start(manifest("new", 2, 8), &cluster), 1, Some(180), "early late");
    let said = start(manifest("new", 1, 8), &cluster);
    assert_eq!((said.likely, &*said.summary), (None, "It starts by 13:00 UTC at the latest, if nothing overtakes it."));
}

#[test]
fn what_has_no_end_gives_no_time_and_is_named() {
    let mut service = pod("other/web", 0, "b", 1, -5);
    service["metadata"]["ownerReferences"] = owned_by("ReplicaSet", "web");
    let cluster = snapshot(&[
        vec![node("a"), node("b"), service],
        job("open", &["a"], 8, -5, None),
        job("cpu", &["a"], 0, -5, None),
    ]);
    let said = start(manifest("new", 1, 8), &cluster);
    assert!(said.summary.contains("has no time limit") && said.likely.is_none(), "{said:?}");
    check(said, 1, None, "open web");
}

#[test]
fn it_does_not_wait_for_what_runs_where_only_its_head_could() {
    let part = |name, gpus| json!({"name": name, "template": {"spec": manifest("", 1, gpus)["spec"]}});
    let spec = json!({"replicatedJobs": [part("head", 0), part("workers", 8)]});
    let both =
        json!({"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": {"name": "new"}, "spec": spec});
    let small = merged(node("small"), json!({"status": {"allocatable": {"cpu": 1, GPU: 0}}}));
    let cluster =
        snapshot(&[vec![node("a"), small], job("open", &["a"], 8, -5, None), job("web", &["small"], 0, -5, None)]);
    check(start(both, &cluster), 1, None, "open");
}

#[test]
fn no_name_is_given_until_it_is_revealed() {
    let mut forecast = forecast(&[manifest("new", 2, 8)], &snapshot(&[two_busy_nodes()]));
    assert!(!json!(forecast).to_string().contains("early"));
    forecast.reveal(|namespace| namespace == "team");
    let start = &json!(forecast)["start"];
    assert_eq!(start["waitsFor"], json!([{"namespace": "team", "kind": "Job", "name": "early"}]));
    assert_eq!((&start["hiddenWaitsFor"], &start["latest"]), (&json!(1), &json!("2027-03-01T15:00:00Z")));
    assert!(
        !json!(forecast).to_string().contains("\"late\"")
            && !forecast.start.unwrap().sentences().join(" ").contains("other/")
    );
}

#[test]
fn pods_that_wait_already_go_first_and_their_own_limit_runs_meanwhile() {
    let cluster =
        snapshot(&[two_busy_nodes(), job("first", &[""], 8, -20, Some(100)), job("second", &[""], 8, -10, None)]);
    check(stored("first", &cluster), 1, Some(60), "early");
    check(stored("second", &cluster), 2, Some(100), "early first");
    check(start(manifest("new", 1, 8), &cluster), 3, Some(180), "late");
}

#[test]
fn a_workload_whose_own_limit_ends_it_first_has_no_latest_start() {
    let hasty = merged(manifest("new", 1, 8), json!({"spec": {"activeDeadlineSeconds": 1800}}));
    let said = start(hasty, &snapshot(&[two_busy_nodes()]));
    assert!(said.latest.is_none() && said.summary.contains("may end it at 12:30 UTC"), "{said:?}");
}

#[test]
fn each_kind_of_limit_counts_by_its_own_clock() {
    let held_by = |kind: &str, more: Vec<Value>, patch: Value| {
        let owners = if kind.is_empty() { Value::Null } else { owned_by(kind, "x") };
        let pod = merged(pod("x", 0, "a", 8, -10), merged(json!({"metadata": {"ownerReferences": owners}}), patch));
        gist(start(manifest("new", 1, 8), &snapshot(&[vec![node("a"), pod], more]))).1
    };
    assert_eq!(held_by("", Vec::new(), json!({"spec": {"activeDeadlineSeconds": 3600}})), Some(50));
    assert_eq!(held_by("Job", Vec::new(), json!({"metadata": {"deletionTimestamp": at(0)}})), Some(0));
    assert_eq!(held_by("Job", job("x", &[], 8, -90, Some(-30)), json!({})), Some(0), "an overdue one ends now");

    let ray = |shuts_down: bool| {
        let spec = json!({"activeDeadlineSeconds": 3600, "shutdownAfterJobFinishes": shuts_down, "ttlSecondsAfterFinished": 300});
        let owned = merged(meta("x"), json!({"ownerReferences": owned_by("RayJob", "x")}));
        vec![
            json!({"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": owned}),
            json!({"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": meta("x"), "spec": spec, "status": {"startTime": at(-20)}}),
        ]
    };
    assert_eq!([true, false].map(|it| held_by("RayCluster", ray(it), json!({}))), [Some(45), None]);
    let mut retrying = ray(true);
    (retrying[1]["spec"]["backoffLimit"], retrying[1]["status"]["failed"]) = (json!(3), json!(1));
    assert_eq!(held_by("RayCluster", retrying, json!({})), Some(165));

    let resumed = json!([{"type": "Suspended", "status": "False", "lastTransitionTime": at(-15)}]);
    let train = json!({
        "apiVersion": "trainer.kubeflow.org/v1alpha1", "kind": "TrainJob",
        "metadata": merged(meta("x"), json!({"creationTimestamp": at(-500)})),
        "spec": {"activeDeadlineSeconds": 3600}, "status": {"conditions": resumed},
    });
    let owner = json!([{"apiVersion": train["apiVersion"], "kind": "TrainJob", "name": "x", "controller": true}]);
    let job = merged(job("x", &[], 8, -10, None).remove(0), json!({"metadata": {"ownerReferences": owner}}));
    assert_eq!(held_by("Job", vec![train, job], json!({})), Some(45));
}

#[test]
fn the_filters_hold_in_the_future_too() {
    let on_b = merged(
        manifest("new", 1, 8),
        json!({"spec": {"template": {"spec": {"nodeSelector": {"kubernetes.io/hostname": "b"}}}}}),
    );
    check(start(on_b, &snapshot(&[two_busy_nodes()])), 1, Some(180), "late");

    let with_port = |mut spec: Value| {
        spec["containers"][0]["ports"] = json!([{"containerPort": 80, "hostPort": 80}]);
        spec
    };
    let (mut listener, mut new) = (job("listener", &["a"], 0, -5, Some(90)), manifest("new", 1, 8));
    (listener[0]["spec"], new["spec"]["template"]["spec"]) =
        (with_port(listener[0]["spec"].take()), with_port(pod_spec(8)));
    check(start(new, &snapshot(&[two_busy_nodes(), listener])), 1, Some(90), "early listener");
}

#[test]
fn a_namespaces_quota_comes_free_as_its_own_pods_end() {
    let limits = json!({"hard": {"requests.nvidia.com/gpu": 8}, "used": {"requests.nvidia.com/gpu": 8}});
    let quota = json!({"kind": "ResourceQuota", "metadata": meta("gpus"), "spec": limits, "status": limits});
    let others = job("other/short", &["c"], 1, -5, Some(10));
    let cluster =
        snapshot(&[vec![node("a"), node("b"), node("c"), quota], job("own", &["a"], 8, -5, Some(45)), others]);
    check(start(manifest("new", 1, 4), &cluster), 1, Some(45), "own");
}

#[test]
fn a_strict_queue_keeps_its_order_and_another_lets_a_small_workload_pass() {
    let holders = [("short", 4, Some(30)), ("long", 4, Some(120))];
    let with = |strategy| snapshot(&[queue(strategy, 8, &holders), vec![workload("large", 8, -5, Some(60))]]);
    check(start(queued("new", 4), &with("StrictFIFO")), 2, Some(180), "large long short");
    check(stored("large", &with("StrictFIFO")), 1, Some(120), "long short");

    let passing = start(queued("new", 4), &with("BestEffortFIFO"));
    // If `long` ends early, `large` gets its quota first after all.
    assert_eq!(passing.likely, Some(at(30)));
    check(passing, 2, Some(180), "short");

    let too_large = snapshot(&[queue("BestEffortFIFO", 8, &holders), vec![workload("large", 16, -5, Some(60))]]);
    let passing = start(queued("new", 4), &too_large);
    assert!(passing.summary.ends_with("That counts on passing 1 larger workload ahead of it."), "{passing:?}");
    check(passing, 2, Some(30), "short");
}

#[test]
fn in_a_queue_a_higher_priority_goes_first_and_a_limit_starts_with_the_admission() {
    let urgent = merged(workload("urgent", 8, -1, Some(20)), json!({"spec": {"priority": 10}}));
    let cluster =
        snapshot(&[queue("StrictFIFO", 8, &[("held", 8, Some(30))]), vec![workload("old", 8, -9, None), urgent]]);
    check(stored("urgent", &cluster), 1, Some(30), "held");
    check(stored("old", &cluster), 2, Some(50), "held urgent");
    check(start(queued("new", 8), &cluster), 3, None, "old");
}

#[test]
fn quota_is_not_enough_without_nodes() {
    let cluster =
        snapshot(&[queue("BestEffortFIFO", 8, &[("held", 8, Some(30))]), job("outside", &["b"], 8, -5, None)]);
    check(start(queued("new", 8), &cluster), 1, Some(30), "held");
    let crowded =
        snapshot(&[queue("BestEffortFIFO", 8, &[("held", 4, Some(30))]), job("outside", &["a", "b"], 4, -5, Some(75))]);
    check(start(queued("new", 8), &crowded), 1, Some(75), "held outside");
}

#[test]
fn small_pods_ahead_may_land_so_that_each_blocks_a_node() {
    let with = |until| {
        let holders = [("a", 30), ("a", 60), ("b", 90), ("b", 120)];
        let holders = holders.map(|(node, until)| job(&format!("until-{until}"), &[node], 4, -5, Some(until))).concat();
        let ahead = [job("one", &[""], 4, -2, until), job("two", &[""], 4, -1, until)].concat();
        start(manifest("new", 1, 8), &snapshot(&[vec![node("a"), node("b")], holders, ahead]))
    };
    assert_eq!(
        [None, Some(500)].map(with).map(|it| (it.likely, it.latest)),
        [(Some(at(120)), None), (Some(at(120)), Some(at(500)))]
    );
}

#[test]
fn each_workload_of_one_owner_has_its_place() {
    let group = |name: &str| merged(workload("groups", 8, -5, Some(60)), json!({"metadata": {"name": name}}));
    let cluster = snapshot(&[queue("StrictFIFO", 8, &[("held", 8, Some(30))]), vec![group("a"), group("b")]]);
    let (position, latest, _) = gist(start(queued("new", 8), &cluster));
    assert_eq!((position, latest), (3, Some(150)));
}

#[test]
fn another_controllers_admission_check_may_take_any_time() {
    let with = |controller: &str| {
        let mut objects = queue("StrictFIFO", 8, &[("held", 8, Some(30))]);
        let queues = objects.iter_mut().filter(|it| it["kind"] == "ClusterQueue");
        queues.for_each(|it| it["spec"]["admissionChecks"] = json!(["check"]));
        let spec = json!({"controllerName": controller});
        objects
            .push(json!({"apiVersion": KUEUE, "kind": "AdmissionCheck", "metadata": {"name": "check"}, "spec": spec}));
        let said = start(queued("new", 8), &snapshot(&[objects]));
        (said.likely, said.latest)
    };
    assert_eq!(with("kueue.x-k8s.io/provisioning-request"), (Some(at(30)), None));
}

#[test]
fn a_start_that_is_far_off_has_its_year() {
    let cluster = snapshot(&[vec![node("a")], job("long", &["a"], 8, 0, Some(367 * 24 * 60))]);
    assert!(start(manifest("new", 1, 8), &cluster).summary.contains("by Mar 2, 2028, 12:00 UTC"));
}

#[test]
fn a_stopped_queue_gives_no_time() {
    let mut objects = queue("StrictFIFO", 8, &[("held", 8, Some(30))]);
    objects
        .iter_mut()
        .filter(|it| it["kind"] == "ClusterQueue")
        .for_each(|it| it["spec"]["stopPolicy"] = "Hold".into());
    check(start(queued("new", 8), &snapshot(&[objects])), 1, None, "");
}

#[test]
fn the_earlier_workloads_of_a_file_go_first() {
    let limited = |name| merged(manifest(name, 1, 8), json!({"spec": {"activeDeadlineSeconds": 7200}}));
    let last = |file: &[Value], cluster| forecast(file, cluster).start.unwrap();
    let (empty, busy) = (snapshot(&[vec![node("a")]]), snapshot(&[two_busy_nodes()]));
    check(last(&[limited("first"), manifest("second", 1, 8)], &empty), 2, Some(120), "first");
    check(last(&[limited("first"), manifest("second", 1, 8)], &busy), 2, Some(120), "early first");
}

#[test]
fn the_likely_start_goes_by_like_runs_that_lasted_longer_than_this_one_has() {
    let cluster = || snapshot(&[vec![node("a")], job("running", &["a"], 8, -30, Some(210))]);
    let likely = |cluster| start(manifest("new", 1, 8), &cluster).likely.map(|it| it.duration_since(now()).as_mins());
    assert_eq!(likely(experienced(cluster(), Some(240), &[1, 2, 5, 40, 50, 200])), Some(20));
    assert_eq!(likely(experienced(cluster(), Some(240), &[500])), Some(210), "never after the latest");
    assert_eq!(likely(experienced(cluster(), Some(240), &[10, 20])), None, "it has outlasted them all");
    assert_eq!(likely(experienced(cluster(), Some(60), &[50])), None, "those had another limit");
    let endless = experienced(snapshot(&[vec![node("a")], job("running", &["a"], 8, -30, None)]), None, &[50]);
    let said = start(manifest("new", 1, 8), &endless);
    assert_eq!((said.likely, said.latest), (Some(at(20)), None));
}

#[test]
fn a_pool_that_has_been_seen_to_grow_gives_a_likely_start() {
    let spec = json!({"labels": {"pool": "more"}, "allocatable": node("")["status"]["allocatable"], "maxNodes": 1});
    let pool =
        json!({"apiVersion": "berth.dev/v1alpha1", "kind": "DeclaredPool", "metadata": {"name": "more"}, "spec": spec});
    let mut cluster = snapshot(&[two_busy_nodes(), vec![pool]]);
    assert_eq!(forecast(&[manifest("new", 1, 8)], &cluster).start, None);

    let estimate = Estimate { made: at(-100), likely: None, latest: None, pool: Some("more".to_owned()) };
    cluster.experience = Experience::of([], &[Outcome { estimate, started: at(-93) }]).into();
    let times = |pods| forecast(&[manifest("new", pods, 8)], &cluster).start.map(|it| (it.likely, it.latest));
    assert_eq!(times(1), Some((Some(at(7)), None)));
    assert_eq!(
        times(2),
        Some((Some(at(60)), Some(at(180)))),
        "one pod on the new node, and one after the first deadline"
    );
}

#[test]
fn a_suggestion_compares_by_time() {
    let cluster = snapshot(&[vec![node("a"), node("b")], job("running", &["a"], 8, -30, Some(150))]);
    let forecast = forecast(&[manifest("new", 2, 8)], &experienced(cluster, Some(180), &[180]));
    let comparison = forecast.suggestions[0].comparison.as_deref();
    assert_eq!(comparison, Some("With 8 GPUs it starts now; with 16, at about 14:30 UTC."));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    /// Against a queue that is played minute by minute, with runs that end at their limit and with ones that end early.
    #[test]
    fn in_a_strict_queue_the_latest_start_is_met_exactly_at_the_limits_and_never_passed(
        held in vec((1..=4_u32, 1..50_i64, 0..=100_i64), 2),
        waiting in vec((1..=8_u32, 1..50_i64, 0..=100_i64), 0..5),
        gpus in 7..=8_u32,
    ) {
        let names = ["h0", "h1"];
        let holders = held.iter().zip(names).map(|(&(gpus, left, _), name)| (name, gpus, Some(left))).collect_vec();
        let ahead = waiting.iter().zip(-9..).map(|(&(gpus, limit, _), since)| workload(&format!("w{}", -since), gpus, since, Some(limit)));
        // More nodes than the quota could ever fragment.
        let spare = (0..8).map(|number| node(&format!("spare-{number}"))).collect();
        let cluster = snapshot(&[queue("StrictFIFO", 8, &holders), ahead.collect(), spare]);
        let (position, latest, _) = gist(start(queued("new", gpus), &cluster));

        let played = |length: fn(i64, i64) -> i64| {
            let mut running = held.iter().map(|&(gpus, left, share)| (gpus, length(left, share))).collect_vec();
            let mut minute = 0;
            for &(gpus, limit, share) in waiting.iter().chain(&[(gpus, 0, 0)]) {
                while running.iter().filter(|(_, end)| *end > minute).map(|(gpus, _)| gpus).sum::<u32>() + gpus > 8 {
                    minute += 1;
                }
                running.push((gpus, minute + length(limit, share)));
            }
            minute
        };
        prop_assert_eq!((position, latest), (waiting.len() + 1, Some(played(|limit, _| limit))));
        prop_assert!(Some(played(|limit, share| limit * share / 100)) <= latest);
    }
}
