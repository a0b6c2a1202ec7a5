use berth_model::forecast::{Code, Forecast, Verdict};
use berth_placement::forecast::Detail;
use serde_json::{Value, json};

use crate::fixtures::{cluster, job, ray_cluster, rendered_in, rule, yaml};

const QUEUED: &str = "kueue.x-k8s.io/queue-name: q";

/// A ClusterQueue that has 4 CPUs of the flavor `a`, and 16 of `b`. `quota` has more fields of the first.
fn cluster_queue(name: &str, spec: &str, quota: &str, used_of_a: u32) -> String {
    let flavors = format!(
        "[{{name: a, resources: [{{name: cpu, nominalQuota: 4, {quota}}}]}}, {{name: b, resources: [{{name: cpu, nominalQuota: 16}}]}}]"
    );
    format!(
        "{{kind: ClusterQueue, metadata: {{name: {name}}}, status: {{flavorsReservation: [{{name: a, resources: [{{name: cpu, total: {used_of_a}}}]}}]}},
          spec: {{namespaceSelector: {{}}, resourceGroups: [{{coveredResources: [cpu], flavors: {flavors}}}], {spec}}}}}"
    )
}

fn forecast_with(manifest: Value, objects: &[&str]) -> (Forecast, Value) {
    let given = [
        "{kind: LocalQueue, metadata: {name: q, namespace: team}, spec: {clusterQueue: c}}",
        "{kind: ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: {pool: a}, tolerations: [{key: t, operator: Exists}]}}",
        "{kind: ResourceFlavor, metadata: {name: b}, spec: {nodeLabels: {pool: b}}}",
        &cluster_queue("c", "", "", 0),
    ];
    let snapshot = cluster(&[&given, objects].concat());
    let rendered = rendered_in("team", manifest, &snapshot);
    (rendered.forecast(&snapshot, Detail::Names), rendered.object)
}

/// The flavor, and the verdicts on quota and on nodes.
fn outcome(manifest: Value, objects: &[&str]) -> String {
    let queue = forecast_with(manifest, objects).0.queue.unwrap();
    let flavors = queue.flavors.iter().map(|one| {
        format!("{}{}", one.flavor.as_deref().unwrap_or("none"), if one.borrows { " borrowed" } else { "" })
    });
    format!("{}: {}, {}", flavors.collect::<String>(), queue.quota.verdict, queue.nodes.verdict)
}

#[test]
fn the_first_flavor_that_suits_and_has_quota_is_taken_and_nodes_are_judged_apart() {
    let affinity = |terms| {
        format!(
            "affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{terms}]}}}}}}"
        )
    };
    let not_a = "{matchExpressions: [{key: pool, operator: NotIn, values: [a]}]}";
    let tainted = "{kind: ResourceFlavor, metadata: {name: a}, spec: {nodeTaints: [{key: spot, effect: NoSchedule}]}}";
    for (pods, pod, object, expected) in [
        (4, "", "", "a: fits, fits"),
        (5, "", "", "b: fits, fits"),
        (9, "", "", "b: fits, waits"),
        (17, "", "", "none: unschedulable, waits"),
        (1, "nodeSelector: {pool: b}", "", "b: fits, fits"),
        (1, "nodeSelector: {zone: x}", "", "a: fits, unschedulable"),
        (1, &affinity(not_a.to_owned()), "", "b: fits, fits"),
        (
            1,
            &affinity(format!("{not_a}, {{matchExpressions: [{{key: zone, operator: Exists}}]}}")),
            "",
            "a: fits, unschedulable",
        ),
        (1, "", tainted, "b: fits, fits"),
        (2, "nodeSelector: {pool: a}", &cluster_queue("c", "", "", 3), "a: waits, fits"),
        (1, "", &cluster_queue("c", "stopPolicy: Hold", "", 0), "a: waits, fits"),
        (1, "", &cluster_queue("c", "", "", 0).replace("namespaceSelector: {},", ""), ": unschedulable, fits"),
        (1, "initContainers: [{name: i, resources: {requests: {memory: 1Mi}}}]", "", "a: unschedulable, unschedulable"),
    ] {
        assert_eq!(outcome(job(QUEUED, pods, pod), &[object]), expected, "{pods} {pod} {object}");
    }
}

#[test]
fn a_queue_borrows_within_its_cohort_as_far_as_the_limits_allow() {
    const COHORT: &str = "cohortName: all";
    let tries_next = "cohortName: all, flavorFungibility: {whenCanBorrow: TryNextFlavor}";
    for (pods, spec, own, lenders, used_by_lender, expected) in [
        (8, COHORT, "", "", 0, "a borrowed"),
        (8, "cohort: all", "", "", 0, "a borrowed"),
        (8, COHORT, "", "", 1, "b"),
        (6, COHORT, "borrowingLimit: 1", "", 0, "b"),
        (5, COHORT, "borrowingLimit: 1", "", 0, "a borrowed"),
        (7, COHORT, "", "lendingLimit: 2", 0, "b"),
        (6, COHORT, "", "lendingLimit: 2", 2, "a borrowed"),
        (4, COHORT, "", "", 5, "b"),
        (3, COHORT, "lendingLimit: 1", "", 5, "a"),
        (5, tries_next, "", "", 0, "b"),
    ] {
        let queues = [cluster_queue("c", spec, own, 0), cluster_queue("lender", COHORT, lenders, used_by_lender)];
        assert_eq!(
            outcome(job(QUEUED, pods, ""), &[&queues[0], &queues[1]]),
            format!("{expected}: fits, fits"),
            "{pods} {spec} {own} {lenders}"
        );
    }
}

#[test]
fn what_flavors_and_checks_add_is_shown_and_never_written() {
    let objects = [
        &*cluster_queue(
            "c",
            "admissionChecksStrategy: {admissionChecks: [{name: ours}, {name: theirs, onFlavors: [b]}]}",
            "",
            0,
        ),
        "{kind: AdmissionCheck, metadata: {name: ours}, spec: {controllerName: berth.dev/placement, parameters: {apiGroup: berth.dev, kind: PlacementRule, name: r}}}",
        &rule("r", "when: Admission, updates: {labels: {cost: x}, annotations: {note: ours}}"),
    ];
    let (forecast, object) = forecast_with(job(QUEUED, 1, ""), &objects);
    let set = json!(forecast.pod_sets[0]);
    assert_eq!(set["nodeSelector"]["pool"]["from"], json!({ "layer": "check", "name": "a", "atAdmission": "flavor" }));
    assert_eq!(
        [&set["labels"]["cost"]["from"]["atAdmission"], &set["tolerations"][0]["from"]["name"], &set["feasible"][0]],
        ["rule", "a", "a"]
    );
    assert_eq!((forecast.queue.unwrap().checks, forecast.warnings), (vec!["ours".to_owned()], vec![]));
    assert_eq!(object, rendered_in("team", job(QUEUED, 1, ""), &cluster(&[])).object);

    let mut clashing = job(QUEUED, 5, "");
    clashing["spec"]["template"]["metadata"] = json!({ "annotations": { "note": "mine" } });
    let (forecast, _) = forecast_with(clashing, &objects);
    assert_eq!(
        forecast.conflicts[0].to_string(),
        r#"For main, the annotation note is "mine" in the manifest and "ours" in rule r."#
    );
    assert_eq!((forecast.verdict, forecast.warnings[0].code), (Verdict::Conflict, Code::ForeignCheck));
}

#[test]
fn a_job_without_a_label_joins_the_default_queue_if_there_is_one() {
    assert_eq!(forecast_with(job("", 1, ""), &[]).0.queue, None);
    let default = "{kind: LocalQueue, metadata: {name: default, namespace: team}, spec: {clusterQueue: c}}";
    assert_eq!(outcome(job("", 1, ""), &[default]), "a: fits, fits");
    let (forecast, _) = forecast_with(job("kueue.x-k8s.io/queue-name: typo", 1, ""), &[default]);
    assert_eq!(
        (&*forecast.summary, forecast.errors[0].code),
        ("It would never leave the queue typo", Code::QueueNotFound)
    );
}

#[test]
fn a_queued_ray_cluster_that_autoscales_is_rejected_unless_it_is_elastic() {
    let mut manifest = ray_cluster("containers: [{name: ray}]");
    manifest["metadata"]["labels"] = json!({ "kueue.x-k8s.io/queue-name": "q" });
    manifest["spec"]["enableInTreeAutoscaling"] = true.into();
    let is_refused = |manifest: &Value| {
        forecast_with(manifest.clone(), &[]).0.errors.iter().any(|error| error.code == Code::NotQueueable)
    };
    assert!(is_refused(&manifest));
    manifest["metadata"]["annotations"] = json!({ "kueue.x-k8s.io/elastic-job": "true" });
    assert!(!is_refused(&manifest));
}

/// A queued RayCluster whose pods ask for one CPU, with a worker group for each of `groups`.
fn queued_ray(groups: &[&str]) -> Value {
    let template = "template: {spec: {containers: [{name: ray, resources: {requests: {cpu: 1}}}]}}";
    let groups =
        groups.iter().enumerate().map(|(name, fields)| format!("{{groupName: w{name}, {template}, {fields}}}"));
    let spec = format!("headGroupSpec: {{{template}}}, workerGroupSpecs: [{}]", groups.collect::<Vec<_>>().join(","));
    yaml(&format!("{{kind: RayCluster, metadata: {{name: r, labels: {{{QUEUED}}}}}, spec: {{{spec}}}}}"))
}

fn flavors(manifest: Value) -> (String, Verdict) {
    let queue = forecast_with(manifest, &[]).0.queue.unwrap();
    (queue.flavors.into_iter().filter_map(|one| one.flavor).collect(), queue.quota.verdict)
}

/// The queue has no quota for memory, which the operator's init container asks for.
#[test]
fn ray_workers_take_quota_by_their_replicas_alone_and_not_for_the_operators_init_container() {
    for (group, expected) in [
        ("replicas: 3", "aa"),
        ("replicas: 2, numOfHosts: 2", "ab"),
        ("replicas: 4, maxReplicas: 1", "ab"),
        ("replicas: 4, suspend: true", "ab"),
        ("replicas: 1, minReplicas: 4", "aa"),
    ] {
        assert_eq!(flavors(queued_ray(&[group])), (expected.to_owned(), Verdict::Fits), "{group}");
    }
}

#[test]
fn a_queued_ray_cluster_is_judged_as_kueue_would_resume_it() {
    let mut manifest = queued_ray(&["replicas: 4"]);
    manifest["spec"]["suspend"] = true.into();
    let counts = rendered_in("team", manifest, &cluster(&[])).pod_sets.into_iter().map(|set| set.count);
    assert_eq!(counts.collect::<Vec<_>>(), [1, 4]);
}

#[test]
fn none_of_a_resource_needs_no_quota_but_gets_a_flavor_if_there_is_one() {
    let mut manifest = queued_ray(&["replicas: 0"]);
    manifest["spec"]["workerGroupSpecs"][0]["template"]["spec"]["containers"][0]["resources"] =
        yaml("{requests: {cpu: 0}, limits: {nvidia.com/gpu: 1}}");
    assert_eq!(flavors(manifest), ("aa".to_owned(), Verdict::Fits));
}

#[test]
fn kueue_refuses_more_than_18_pod_sets_and_a_ray_job_with_two_clusters() {
    let refusal = |manifest| {
        let mut errors = forecast_with(manifest, &[]).0.errors.into_iter();
        errors.find(|error| error.code == Code::NotQueueable).map(|error| error.message).unwrap_or_default()
    };
    assert_eq!(refusal(queued_ray(&[""; 17])), "");
    assert!(refusal(queued_ray(&[""; 18])).contains("at most 18 pod sets"));

    let mut job = queued_ray(&[]);
    job["kind"] = "RayJob".into();
    job["spec"] = json!({ "rayClusterSpec": job["spec"], "shutdownAfterJobFinishes": true });
    assert_eq!(refusal(job.clone()), "");
    job["spec"]["clusterSelector"] = json!({ "ray.io/cluster": "other" });
    assert!(refusal(job).contains("both a clusterSelector and a rayClusterSpec"));
}
