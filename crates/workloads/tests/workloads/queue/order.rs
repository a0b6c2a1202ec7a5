use berth_model::forecast::{Code, Verdict};
use berth_workloads::{batch::Batch, render::Options};

use super::{Kueue, causes, marked, queued, urgent};
use crate::fixtures::job;

const STRICT: &str = "queueingStrategy: StrictFIFO";

#[test]
fn only_a_higher_priority_passes_the_head_of_a_strict_queue() {
    let behind = |spec| Kueue::default().queue("q", "4", spec).waiting("head", "q", 5, 0);
    assert_eq!([queued(1), urgent(1)].map(|job| behind(STRICT).outcome(job)), ["waits", "fits"]);
    let loose = behind("").forecast(queued(1));
    assert_eq!((loose.verdict, loose.warnings[0].code), (Verdict::Fits, Code::QueuedAhead));
    let first = Kueue::default().queue("q", "4", STRICT).waiting("j", "q", 1, 0).waiting("later", "q", 1, 0);
    assert_eq!(first.outcome(queued(1)), "fits");
}

#[test]
fn quota_is_kept_for_the_head_of_a_strict_sibling_that_could_not_take_it_back() {
    let outcome = |sibling: &str| {
        let kueue =
            Kueue::default().queue("q", "0", "cohortName: all").queue("r", "4", &format!("cohortName: all, {sibling}"));
        kueue.running("small", "r", 1, 0).waiting("head", "r", 4, 0).outcome(queued(2))
    };
    let reclaiming = format!("{STRICT}, preemption: {{reclaimWithinCohort: Any}}");
    assert_eq!(["", STRICT, &reclaiming].map(outcome), ["fits", "waits", "fits"]);
}

#[test]
fn a_gate_holds_it_and_a_missing_class_keeps_it_out() {
    let kueue = Kueue::default().queue("q", "4", "");
    assert_eq!(
        kueue.outcome(marked(queued(1), "/metadata", "annotations", "admission-gated-by: example.com/a")),
        "waits"
    );
    assert_eq!(kueue.outcome(marked(queued(1), "/metadata", "labels", "priority-class: typo")), "unschedulable");
}

#[test]
fn what_kueues_webhook_refuses_is_rejected() {
    const POD: &str = "/spec/template/metadata";
    for (at, field, marks, cause) in [
        ("/metadata", "labels", "queue-name: Team_A", "no queue's name"),
        ("/metadata", "labels", "max-exec-time-seconds: 0", "above 0"),
        ("/metadata", "annotations", "admission-gated-by: approval", "example.com/approval"),
        ("/metadata", "annotations", "job-min-parallelism: 1, elastic-job: true", "in part"),
        ("/metadata", "annotations", "job-completions-equal-parallelism: true", "Indexed"),
        (POD, "annotations", "podset-required-topology: a, podset-preferred-topology: a", "required, preferred or"),
        (POD, "annotations", "podset-unconstrained-topology: maybe", "true or false"),
        (POD, "annotations", "podset-slice-size: 2", "both a topology and a size"),
        (POD, "annotations", "podset-slice-size: 5, podset-slice-required-topology: a", "to all of them"),
        (
            POD,
            "annotations",
            "podset-slice-required-topology-constraints: [{topology: a, size: 4}, {topology: b, size: 3}]",
            "divide",
        ),
        (POD, "annotations", "podset-group-name: g, podset-required-topology: a", "two pod sets"),
    ] {
        let forecast = Kueue::default().queue("q", "4", "").forecast(marked(queued(4), at, field, marks));
        assert!(
            forecast.verdict == Verdict::Rejected && causes(&forecast).contains(cause),
            "{marks}: {}",
            causes(&forecast)
        );
    }
}

#[test]
fn a_chosen_queue_goes_only_to_a_workload_that_names_none() {
    let (snapshot, options) =
        (Kueue::default().snapshot(), Options { queue: Some("chosen".to_owned()), ..Options::new("team") });
    for (manifest, queue) in [(job("", 1, ""), "chosen"), (queued(1), "q")] {
        let batch = Batch::render(&manifest.to_string(), &options, &snapshot).unwrap();
        assert_eq!(batch.items[0].object()["metadata"]["labels"]["kueue.x-k8s.io/queue-name"], queue);
    }
}
