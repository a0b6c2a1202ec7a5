use berth_model::forecast::{Code, Verdict};
use berth_placement::forecast::Detail;
use berth_workloads::{batch::Batch, render::Options};
use proptest::prelude::*;
use serde_json::json;

use super::{Kueue, causes, marked, queued};
use crate::fixtures::{seeded, yaml};

fn cohort(name: &str, quota: &str, parent: &str) -> String {
    let flavors = format!("[{{name: a, resources: [{{name: cpu, nominalQuota: {quota}}}]}}]");
    format!(
        "{{kind: Cohort, metadata: {{name: {name}}}, spec: {{parentName: '{parent}', resourceGroups: [{{flavors: {flavors}}}]}}}}"
    )
}

#[test]
fn a_queue_borrows_through_a_tree_as_far_as_each_limit_allows() {
    for (left, right, used, pods, expected) in [
        ("0", "0", 0, 8, "fits"),
        ("0", "0", 0, 9, "unschedulable"),
        ("0", "0", 3, 6, "waits"),
        ("0, borrowingLimit: 2", "0", 0, 3, "fits"),
        ("0, borrowingLimit: 2", "0", 0, 4, "unschedulable"),
        ("0", "0, lendingLimit: 1", 3, 5, "fits"),
        ("0", "0, lendingLimit: 1", 0, 6, "unschedulable"),
    ] {
        let kueue = Kueue::default().queue("q", "1", "cohortName: left").queue("r", "4", "cohortName: right");
        let kueue =
            kueue.with(&cohort("left", left, "all")).with(&cohort("right", right, "all")).with(&cohort("all", "3", ""));
        assert_eq!(
            kueue.running("old", "r", used, 0).outcome(queued(pods)),
            expected,
            "{left}; {right}; {used}; {pods}"
        );
    }
}

#[test]
fn cohorts_in_a_circle_admit_nothing() {
    let kueue =
        Kueue::default().queue("q", "4", "cohortName: x").with(&cohort("x", "0", "z")).with(&cohort("z", "0", "x"));
    assert!(causes(&kueue.forecast(queued(1))).contains("each other's parents"));
}

#[test]
fn a_job_with_a_minimum_starts_with_what_there_is() {
    let kueue = Kueue::default().queue("q", "5", "").running("old", "q", 2, 0);
    let at_least =
        |fewest: u32| marked(queued(6), "/metadata", "annotations", &format!("job-min-parallelism: {fewest}"));
    let forecast = kueue.forecast(at_least(2));
    assert_eq!((forecast.verdict, &*forecast.summary), (Verdict::Fits, "The queue q admits 3 of its 6 pods now"));
    assert_eq!((json!(forecast.queue.unwrap().admits), forecast.pod_sets[0].count), (json!({"main": 3}), 3));
    assert_eq!(kueue.outcome(at_least(4)), "waits");
    assert_eq!(kueue.forecast(at_least(6)).verdict, Verdict::Rejected);
}

#[test]
fn a_deployments_pods_are_admitted_one_by_one_and_each_lands_on_its_own_flavor() {
    let flavors =
        "[{name: a, resources: [{name: cpu, nominalQuota: 2}]}, {name: b, resources: [{name: cpu, nominalQuota: 3}]}]";
    let spec =
        format!("{{namespaceSelector: {{}}, resourceGroups: [{{coveredResources: [cpu], flavors: {flavors}}}]}}");
    let kueue = Kueue::default()
        .queue("q", "0", "")
        .with(&format!("{{kind: ClusterQueue, metadata: {{name: q}}, spec: {spec}}}"));
    let kueue = kueue.with("{kind: ResourceFlavor, metadata: {name: b}, spec: {nodeLabels: {pool: b}}}");
    let deployment = |replicas: u32| {
        let mut template = queued(1)["spec"]["template"].take();
        (template["metadata"], template["spec"]["restartPolicy"]) = (yaml("labels: {app: d}"), "Always".into());
        let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"app": "d"}}, "template": template});
        json!({"kind": "Deployment", "metadata": queued(1)["metadata"], "spec": spec})
    };
    let forecast = kueue.forecast(deployment(5));
    assert_eq!(json!(forecast.pod_sets[0].landing), yaml("[{node: a, pods: 2}, {node: b, pods: 3}]"));
    let queue = kueue.forecast(deployment(6)).queue.unwrap();
    assert_eq!((queue.quota.verdict, json!(queue.admits)), (Verdict::Unschedulable, json!({"main": 5})));
}

#[test]
fn a_label_on_a_jobs_template_queues_each_pod() {
    let mut job = marked(queued(5), "/spec/template/metadata", "labels", "queue-name: q");
    job["metadata"]["labels"] = json!({});
    assert_eq!(Kueue::default().queue("q", "2", "").outcome(job), "waits");
}

#[test]
fn a_limit_ranges_default_comes_before_the_limit_and_a_pods_own_limit_before_its_containers() {
    let range = "{kind: LimitRange, metadata: {name: l, namespace: team}, spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}}";
    let mut limited = queued(1);
    limited["spec"]["template"]["spec"]["containers"][0]["resources"] = yaml("limits: {cpu: 6}");
    assert_eq!(Kueue::default().queue("q", "2", "").outcome(limited.clone()), "unschedulable");
    assert_eq!(Kueue::default().queue("q", "2", "").with(range).outcome(limited), "fits");
    let mut whole = queued(1);
    whole["spec"]["template"]["spec"]["resources"] = yaml("limits: {cpu: 6}");
    assert_eq!(Kueue::default().queue("q", "2", "").outcome(whole), "unschedulable");
}

#[test]
fn a_ray_head_with_redis_is_charged_for_its_cleanup() {
    let template = "template: {spec: {containers: [{name: ray, resources: {requests: {cpu: 100m}}}]}}";
    let mut ray = json!({"kind": "RayCluster", "metadata": queued(1)["metadata"], "spec": yaml(&format!("headGroupSpec: {{{template}}}"))});
    let kueue = Kueue::default().queue("q", "150m", "").configured(
        "{integrations: {frameworks: [ray.io/raycluster]}, resources: {excludeResourcePrefixes: [memory]}}",
    );
    assert_eq!(kueue.outcome(ray.clone()), "fits");
    ray["spec"]["gcsFaultToleranceOptions"] = yaml("redisAddress: redis");
    assert_eq!(kueue.outcome(ray), "unschedulable");
}

#[test]
fn a_job_does_not_compete_with_its_own_workload() {
    let holding = |name| Kueue::default().queue("q", "4", "").running(name, "q", 3, 0).outcome(queued(3));
    assert_eq!([holding("j"), holding("other")], ["fits", "waits"]);
}

#[test]
fn borrowed_quota_is_told_from_own_and_warned_of_where_it_can_be_taken_back() {
    let tenure = |pods, lender: &str| {
        let kueue =
            Kueue::default().queue("q", "2", "cohortName: all").queue("r", "4", &format!("cohortName: all, {lender}"));
        let forecast = kueue.forecast(queued(pods));
        (forecast.queue.unwrap().tenure.unwrap(), forecast.warnings.iter().any(|one| one.code == Code::Preemptible))
    };
    let reclaims = "preemption: {reclaimWithinCohort: Any}";
    assert_eq!(
        tenure(2, reclaims),
        ("Its quota is its queue's own. Nothing in its queue preempts it.".to_owned(), false)
    );
    assert_eq!(
        tenure(3, reclaims),
        ("Its quota is borrowed, and another queue may preempt it to take that back.".to_owned(), true)
    );
    assert!(matches!(tenure(3, ""), (text, false) if text.starts_with("Its quota is borrowed, but")));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn the_jobs_of_one_file_never_get_more_than_the_cohort_has(
        own in 0..4_u32, lent in 0..4_u32, sizes in prop::collection::vec(1..4_u32, 1..5),
    ) {
        let kueue = Kueue::default().queue("q", &own.to_string(), "cohortName: all").queue("r", &lent.to_string(), "cohortName: all");
        let jobs = sizes.iter().enumerate().map(|(number, pods)| {
            let mut job = queued(*pods);
            (job["apiVersion"], job["metadata"]["name"]) = ("batch/v1".into(), format!("j{number}").into());
            format!("---\n{job}\n")
        });
        let batch = Batch::render(&jobs.collect::<String>(), &Options::new("team"), &kueue.snapshot()).unwrap();
        let mut left = own + lent;
        for (forecast, pods) in batch.forecasts(Detail::Counts).into_iter().zip(sizes) {
            let is_admitted = forecast.queue.unwrap().quota.verdict == Verdict::Fits;
            prop_assert_eq!(is_admitted, pods <= left);
            left -= if is_admitted { pods } else { 0 };
        }
    }
}
