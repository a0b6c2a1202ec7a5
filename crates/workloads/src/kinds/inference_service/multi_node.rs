//! A model that is served across nodes. KServe works out the workers, and overwrites everyone's GPUs.

use berth_k8s::{BadField, Container, Pod, kserve::WorkerSpec};
use berth_model::{quantity::Quantity, resources::NVIDIA_GPU};
use berth_placement::pod_set::Pace;
use serde_json::Value;

use super::{AUTOSCALER, PREDICTOR, WORKER, runtime::Runtime};
use crate::{
    json,
    kinds::{Form, Patch, Slot, name_of, patch},
};

const AT: &str = "/spec/predictor/workerSpec";
const GPUS: [&str; 4] = [NVIDIA_GPU, "amd.com/gpu", "intel.com/gpu", "habana.ai/gaudi"];

/// Gives `head` its GPUs, too. Neither takes a template's size, since that would change the number of workers.
pub(super) fn workers(head: &mut Slot, object: &Value, runtime: Runtime) -> Result<Slot, BadField> {
    let (mut own, given): (WorkerSpec, _) =
        (json::read_at(object, AT)?, runtime.spec.worker_spec.clone().unwrap_or_default());
    let mut main = given.pod.containers.first().cloned().unwrap_or_default();
    patch::resize(&mut main, own.pod.containers.drain(..).next().unwrap_or_default());
    let [theirs, ours] = [given.pod, own.pod].map(|spec| Pod { spec, ..Pod::default() });
    let mut worker = patch::overlay(&theirs, ours)?;
    worker.spec.containers = vec![main];
    let mut leader = head.declared(object)?;

    let asked = |pod: &Pod| {
        let requests = &pod.spec.containers.first()?.resources.requests;
        GPUS.into_iter()
            .find_map(|name| Some((name, u32::try_from(requests.get(name)?.to_units()).ok()?)).filter(|it| it.1 > 0))
    };
    let [of_head, of_worker] = [&leader, &worker].map(asked);
    let tensors = own.tensor_parallel_size.or(given.tensor_parallel_size).unwrap_or(1);
    let stages = own.pipeline_parallel_size.or(given.pipeline_parallel_size).unwrap_or(1);
    let (nodes, head_gpus, worker_gpus) = if runtime.spec.annotations.executor_backend == "mp" {
        (stages, tensors, tensors)
    } else {
        divide(tensors.saturating_mul(stages), of_head.map(|it| it.1), of_worker.map(|it| it.1))
    };
    for (pod, asked, count) in [(&mut leader, of_head, head_gpus), (&mut worker, of_worker, worker_gpus)] {
        let gpus = [(asked.map_or(NVIDIA_GPU, |it| it.0).to_owned(), Quantity::units(count.into()))].into();
        pod.spec
            .containers
            .first_mut()
            .into_iter()
            .for_each(|main| patch::resize(main, Container::sized("", Clone::clone(&gpus))));
    }

    let runtime = &runtime.metadata.name;
    let form = |base| Form::Patch(Patch { base, runtime: runtime.clone(), is_inline: true, ..Patch::default() }.into());
    (head.form, head.default_size) = (form(leader), None);
    let mut selector = head.selector.clone();
    selector.insert("app".to_owned(), format!("isvc.{}-predictor-worker", name_of(object)));
    Ok(Slot {
        name: WORKER.to_owned(),
        count: nodes.saturating_sub(1),
        replicas: None,
        replicas_at: None,
        most: None,
        pace: Pace::Beside,
        extra_containers: Vec::new(),
        extra_init_containers: Vec::new(),
        template: AT.to_owned(),
        form: form(worker),
        selector,
        ..head.clone()
    })
}

/// What is wrong with a predictor that has workers.
pub(super) fn fault(object: &Value) -> Option<&'static str> {
    let workers = object.pointer(AT)?;
    let uri = object["spec"][PREDICTOR]["model"]["storageUri"].as_str().unwrap_or_default();
    let class = &object["metadata"]["annotations"][AUTOSCALER];
    let rules = [
        (
            !uri.starts_with("pvc://") && !uri.starts_with("oci://"),
            "has workers, which need a pvc:// or oci:// storageUri",
        ),
        (class.is_string() && class != "none", "has workers, which need the autoscaler class none"),
        (workers["tensorParallelSize"] == 0 || workers["pipelineParallelSize"] == 0, "has a parallel size of 0"),
    ];
    rules.into_iter().find_map(|(is_broken, cause)| is_broken.then_some(cause))
}

/// The number of nodes, the head's GPUs and each worker's, from what each of the two asks for.
fn divide(total: u32, head: Option<u32>, worker: Option<u32>) -> (u32, u32, u32) {
    match (head, worker) {
        (_, Some(each)) if each >= total || head >= Some(total) => (1, total, 0),
        (_, Some(each)) => {
            let nodes = total.div_ceil(each);
            (nodes, head.unwrap_or(total - each * (nodes - 1)), each)
        }
        (Some(head), None) => (total.saturating_sub(head) + 1, head, 1),
        (None, None) => (total, 1, 1),
    }
}
