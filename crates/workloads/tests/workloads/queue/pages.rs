use berth_model::{
    forecast::Verdict,
    quantity::Quantity,
    template::Template,
    workload::{CheckState, PodState},
};
use berth_placement::pod_set::PodSet;
use berth_workloads::{
    kueue::check,
    render::{self, Rendered},
    why,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Kueue, causes, topology::hosts};
use crate::fixtures::{rule, yaml};

fn tried(kueue: &Kueue, template: Template, pods: u32) -> (Verdict, Option<u32>) {
    let (snapshot, resources) = (kueue.snapshot(), [("cpu".to_owned(), Quantity::units(1))].into());
    let pod = render::probe(&Template { resources, ..template }, "team", &snapshot).unwrap();
    let rendered = Rendered::of_probe(PodSet::new("t", pods, pod), &snapshot);
    (rendered.outlook(&snapshot).verdict, rendered.headroom())
}

#[test]
fn a_template_is_judged_with_its_queue_and_its_topology() {
    let node = "{kind: Node, metadata: {name: a, labels: {pool: a, kubernetes.io/os: linux}}, \
                spec: {taints: [{key: gpu, effect: NoSchedule}]}, status: {allocatable: {cpu: 8, pods: 9}}}";
    let flavor = "{kind: ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: {pool: a}, tolerations: [{key: gpu, operator: Exists}]}}";
    let kueue = Kueue::default().queue("q", "3", "").with(node).with(flavor);
    let on_a = |queue: &str| Template {
        queue: queue.to_owned(),
        node_selector: [("pool".into(), "a".into())].into(),
        ..Template::default()
    };
    let expected = [(Verdict::Fits, Some(3)), (Verdict::Unschedulable, Some(0)), (Verdict::Unschedulable, None)];
    assert_eq!(["q", "typo", ""].map(|queue| tried(&kueue, on_a(queue), 1)), expected);

    let within = |level: &str| Template { queue: "q".to_owned(), topology: level.to_owned(), ..Template::default() };
    let verdicts = ["", "example.com/rack"].map(|level| tried(&hosts(&[("x1", 2), ("y1", 2)]), within(level), 3).0);
    assert_eq!(verdicts, [Verdict::Fits, Verdict::Unschedulable]);
}

#[test]
fn why_explains_a_job_that_has_no_pods() {
    let snapshot = Kueue::default().queue("q", "4", "").running("old", "q", 3, 0).waiting("new", "q", 2, 0).snapshot();
    let PodState::Waiting(forecast) = why::queued("team", "job", "new", &snapshot).unwrap().state else { panic!() };
    assert_eq!(causes(&forecast), "No flavor takes main now: a has 1 CPU left, and it needs 2 CPU.");
    assert!(why::queued("team", "job", "old", &snapshot).is_none());
}

/// Berth's answer to the last workload, with a rule of this spec.
fn answer(kueue: Kueue, spec: &str) -> Value {
    let parameters = "parameters: {apiGroup: berth.dev, kind: PlacementRule, name: r}";
    let check = format!(
        "{{kind: AdmissionCheck, metadata: {{name: c}}, spec: {{controllerName: berth.dev/placement, {parameters}}}}}"
    );
    let mut kueue = kueue.with(&check).with(&rule("r", &format!("when: Admission, {spec}")));
    kueue.workloads.iter_mut().for_each(|one| one["status"]["admissionChecks"] = yaml("[{name: c, state: Ready}]"));
    let mut asked = kueue.workloads.last().unwrap().clone();
    asked["status"]["admissionChecks"][0]["state"] = "Pending".into();
    check::answer(&asked, || kueue.workloads.clone(), &kueue.snapshot(), Timestamp::UNIX_EPOCH)["admissionChecks"][0]
        .take()
}

#[test]
fn a_rule_that_excludes_the_nodes_which_kueue_picked_is_rejected() {
    let seated = || hosts(&[("x1", 2), ("y1", 2)]).running("new", "q", 1, 0).on("x1");
    let states = ["x", "y"].map(|rack| {
        answer(seated(), &format!("updates: {{nodeSelector: {{example.com/rack: '{rack}'}}}}"))["state"].take()
    });
    assert_eq!(states, ["Ready", "Rejected"]);
}

#[test]
fn no_room_is_kept_for_pods_that_have_finished() {
    let state = |reclaimed: u32| {
        let mut kueue = Kueue::default().queue("q", "99", "").running("old", "q", 8, 0).running("new", "q", 1, 0);
        kueue.workloads[0]["status"]["reclaimablePods"] = json!([{"name": "main", "count": reclaimed}]);
        answer(kueue, "requireRoom: true")["state"].take()
    };
    assert_eq!([0, 1].map(state), ["Retry", "Ready"]);
}

#[test]
fn a_rule_may_not_set_what_kueue_sets() {
    let entry = answer(
        Kueue::default().queue("q", "4", "").running("new", "q", 1, 0),
        "updates: {labels: {kueue.x-k8s.io/podset: x}}",
    );
    assert!(entry["message"].as_str().unwrap().contains("Kueue sets this itself"), "{entry}");
}

#[test]
fn a_rejection_outlasts_kueues_reset() {
    let workload: berth_k8s::kueue::Workload = berth_k8s::read(yaml(
        "{spec: {active: false}, status: {conditions: [{type: Evicted, status: 'True', message: Because}],
          admissionChecks: [{name: c, state: Pending, message: 'Reset to Pending after eviction. Previously: Rejected'}]}}",
    ))
    .unwrap();
    assert_eq!(workload.answer_of(&workload.status.admission_checks[0]), (CheckState::Rejected, "Because"));
}
