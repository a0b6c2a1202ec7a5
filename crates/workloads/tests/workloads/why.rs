//! Why a pod or a workload that exists is waiting.

use berth_model::{
    forecast::{Code, Forecast, Verdict},
    problem::Problem,
    workload::{PodState, WorkloadName},
};
use berth_workloads::why::{self, Subject};

use crate::fixtures::*;

/// A pod of the Job `x`.
fn pending(name: &str, cpu: u32, pool: &str) -> String {
    let pod = running(name, ("Job", "x"), "''", cpu, &format!("nodeSelector: {{pool: {pool}}}"));
    pod.replace("Running", "Pending")
}

fn ask(namespace: &str, kind: &str, name: &str, objects: &[String]) -> Result<Forecast, Problem> {
    let snapshot = cluster(&Vec::from_iter(objects.iter().map(String::as_str)));
    let workload = WorkloadName { kind: kind.to_owned(), name: name.to_owned() };
    let Subject::Pod(asked) = why::subject(namespace, &workload, &snapshot)? else { panic!("it has no queue") };
    match why::why(namespace, &asked, &snapshot, Ok(Vec::new()))?.state {
        PodState::Waiting(forecast) => Ok(*forecast),
        PodState::NotWaiting { message } => panic!("{message}"),
    }
}

fn counts(forecast: &Forecast) -> Vec<u32> {
    forecast.pod_sets.iter().map(|set| set.count).collect()
}

#[test]
fn a_workload_needs_nodes_for_all_its_waiting_pods_and_a_pod_for_itself() {
    let objects = [declared_pool("c", "pool: c", 8, 5), pending("x-0", 6, "c"), pending("x-1", 6, "c")];
    let [whole, one] = [("job", "x"), ("pod", "x-0")].map(|(kind, name)| ask("team", kind, name, &objects).unwrap());
    assert_eq!((&*whole.kind, counts(&whole), whole.scale_up[0].nodes), ("Job", vec![2], 2));
    assert_eq!((&*one.kind, counts(&one), one.scale_up[0].nodes), ("Pod", vec![1], 1));
}

#[test]
fn no_pod_of_a_workload_is_ahead_of_it() {
    let holder = running("old", ("Job", "other"), "a", 7, "");
    for (cpu, expected) in [(2, vec![2]), (3, vec![1, 1])] {
        let refusal = "Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]";
        let objects = [holder.clone(), pending("x-0", 2, "a"), pending("x-1", cpu, "a").replace("Pending", refusal)];
        let is_behind = |forecast: &Forecast| forecast.warnings.iter().any(|one| one.code == Code::PendingPodsAhead);
        let whole = ask("team", "job", "x", &objects).unwrap();
        assert_eq!((whole.verdict, counts(&whole), is_behind(&whole)), (Verdict::Waits, expected, false));
        assert!(is_behind(&ask("team", "pod", "x-0", &objects).unwrap()));
    }
}

#[test]
fn a_suggestion_holds_for_all_the_waiting_pods() {
    let objects = [running("old", ("Job", "other"), "a", 4, ""), pending("x-0", 5, "a"), pending("x-1", 5, "a")];
    assert!(said(&ask("team", "pod", "x-0", &objects).unwrap()).contains("Ask for 4 CPU"));
    assert!(!said(&ask("team", "job", "x", &objects).unwrap()).contains("Ask for 4 CPU"));
}

#[test]
fn a_misspelt_namespace_is_named_as_what_is_missing() {
    for (namespace, kind, expected) in [
        ("taem", "job", "Namespace taem does not exist."),
        ("taem", "pod", "Namespace taem does not exist."),
        ("team", "pod", "Pod x in namespace team does not exist."),
    ] {
        assert_eq!(ask(namespace, kind, "x", &[]).unwrap_err().to_string(), expected);
    }
}
