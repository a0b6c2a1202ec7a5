use berth_model::forecast::{Forecast, Verdict};
use berth_placement::forecast::Detail;
use berth_workloads::{
    kinds::job::JOB,
    render::{self, Treatment},
    snapshot_file,
};

use crate::fixtures::yaml;

fn forecast(job: &str, pod: &str, more_objects: &str) -> Forecast {
    let node = "{kind: Node, metadata: {name: a, labels: {host: a}}, status: {allocatable: {pods: 9}}}";
    let snapshot = snapshot_file::read(&format!("{node}\n---\n{more_objects}")).unwrap();
    let job = yaml(&format!(
        "{{metadata: {{name: j}}, spec: {{{job}, template: {{spec: {{containers: [{{name: c}}], {pod}}}}}}}}}"
    ));
    render::render(&JOB, job, "default", Treatment::AsIs, &snapshot).unwrap().forecast(&snapshot, Detail::Counts)
}

#[test]
fn a_job_runs_no_more_pods_than_it_has_completions() {
    assert_eq!(forecast("parallelism: 5, completions: 2", "", "").pod_sets[0].count, 2);
}

#[test]
fn the_pods_of_an_indexed_job_have_its_index_label() {
    let selector = "{matchExpressions: [{key: batch.kubernetes.io/job-completion-index, operator: Exists}]}";
    let apart = format!(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: host, labelSelector: {selector}}}]}}}}"
    );
    assert_eq!(forecast("parallelism: 2, completionMode: Indexed", &apart, "").verdict, Verdict::Waits);
    assert_eq!(forecast("parallelism: 2", &apart, "").verdict, Verdict::Fits);
}

#[test]
fn the_headline_of_a_suspended_job_promises_no_start() {
    assert_eq!(
        forecast("suspend: true", "", "").summary,
        "It is suspended. If it were resumed, the pod would start now"
    );
}
