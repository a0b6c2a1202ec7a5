//! What the targets share: a small cluster, and the laws of rendering in it.

use std::sync::LazyLock;

use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::Batch,
    documents,
    render::Options,
    render::{self, Rendered, Treatment},
    snapshot_file, yaml,
};
use serde_json::Value;

pub const NAMESPACE: &str = "team";

pub static CLUSTER: LazyLock<Snapshot> =
    LazyLock::new(|| snapshot_file::read(include_str!("cluster.yaml")).expect("the cluster is well formed"));

/// Renders and forecasts a file, unless it is refused.
pub fn check_manifest(text: &str) {
    let Ok(batch) = Batch::render(text, &Options::new(NAMESPACE), &CLUSTER) else { return };
    for forecast in batch.forecasts(Detail::Names) {
        serde_json::to_string(&forecast).expect("a forecast can be sent");
    }
    for rendered in batch.workloads() {
        check_printing(&rendered.object);
        check_rendering_again(rendered, &batch.snapshot);
    }
}

pub fn check_printing(object: &Value) {
    let printed = yaml::print(object).expect("an object can be printed");
    let read = documents::read(&printed).expect("what is printed can be read");
    assert!(read.iter().map(|document| &document.value).eq([object]), "printing changed it:\n{object}\n{printed}");
}

pub fn check_rendering_again(once: &Rendered, snapshot: &Snapshot) {
    // Such a workload is merged only in part, and is never written.
    if once.has_conflict() || !once.rejections.is_empty() {
        return;
    }
    let twice = render::render(&once.kind, once.object.clone(), NAMESPACE, Treatment::Layered, snapshot)
        .expect("what was rendered can be rendered");
    assert!(twice.object == once.object, "rendering twice changed it:\n{}\n{}", once.object, twice.object);
    assert_eq!(render::drift(&once.object, &twice, snapshot).expect("Berth's own record can be read"), []);
}
