//! A pod's status in plain words.

use berth_k8s::Meta;
use berth_model::workload::{ContainerState, ContainerView, Health, PodDetail, PodPhase, PodSummary, WorkloadName};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::{created, workload_of};
use crate::json::{self, items, text};

pub fn pod_detail(pod: &Value, snapshot: &Snapshot) -> PodDetail {
    let (metadata, status) = (&pod["metadata"], &pod["status"]);
    let (name, own) = (text(&metadata["name"]), json::read_at::<Meta>(pod, "/metadata").unwrap_or_default());
    let label = |key: &str| own.labels.get(key).map(String::as_str);
    let (kind, workload) = workload_of((&own.namespace, &name), own.controller(), label, snapshot);
    let workload = WorkloadName { kind: kind.to_owned(), name: workload.to_owned() };
    let phase = match PodPhase::deserialize(&status["phase"]).unwrap_or_default() {
        ended @ (PodPhase::Succeeded | PodPhase::Failed) => ended,
        _ if metadata["deletionTimestamp"].is_string() => PodPhase::Terminating,
        phase => phase,
    };
    let lists = [("containers", "containerStatuses", false), ("initContainers", "initContainerStatuses", true)];
    let containers = lists.into_iter().flat_map(|(specs, statuses, is_init)| {
        items(&pod["spec"][specs]).iter().map(move |spec| {
            let own = items(&status[statuses]).iter().find(|one| one["name"] == spec["name"]);
            container(spec, own.unwrap_or(&Value::Null), is_init)
        })
    });
    PodDetail {
        summary: PodSummary { name, phase, node: pod["spec"]["nodeName"].as_str().map(str::to_owned) },
        created: created(pod),
        workload,
        fate: status["reason"].as_str().map(|reason| {
            status["message"].as_str().map_or_else(|| reason.to_owned(), |message| format!("{reason}: {message}"))
        }),
        containers: containers.collect(),
    }
}

fn container(spec: &Value, status: &Value, is_init: bool) -> ContainerView {
    let state = &status["state"];
    let running = || match status["ready"] == true || is_init {
        true => told(Health::Running, "Running", "", &Value::Null),
        false => told(
            Health::Starting,
            "Running, but not ready",
            "Its startup or readiness probe does not pass.",
            &Value::Null,
        ),
    };
    let now = state.get("terminated").map(|end| ended(end, spec)).or_else(|| state.get("running").map(|_| running()));
    ContainerView {
        name: text(&spec["name"]),
        image: text(&spec["image"]),
        is_init,
        restarts: status["restartCount"].as_u64().unwrap_or_default(),
        state: now.unwrap_or_else(|| waiting(&state["waiting"])),
        previous: status["lastState"].get("terminated").map(|end| ended(end, spec)),
    }
}

fn waiting(state: &Value) -> ContainerState {
    let (health, summary, advice) = match state["reason"].as_str().unwrap_or_default() {
        "ErrImagePull" | "ImagePullBackOff" | "ErrImageNeverPull" | "InvalidImageName" => (
            Health::Failing,
            "Cannot get its image",
            "Check the image's name and tag, and whether its registry needs a pull secret.",
        ),
        "CrashLoopBackOff" => (Health::Failing, "Keeps stopping", "The log of its previous run may say why."),
        "CreateContainerConfigError" => {
            (Health::Failing, "Cannot be set up", "Often a Secret or ConfigMap that it names is missing.")
        }
        reason if reason.contains("Err") => (Health::Failing, "Cannot start", ""),
        "ContainerCreating" => (Health::Starting, "Starting", ""),
        "PodInitializing" => (Health::Starting, "Waits for the init containers", ""),
        _ => (Health::Starting, "Not started", ""),
    };
    told(health, summary, advice, state)
}

fn ended(state: &Value, spec: &Value) -> ContainerState {
    let code = state["exitCode"].as_i64().unwrap_or_default();
    if state["reason"] == "OOMKilled" {
        let advice = match spec["resources"]["limits"]["memory"].as_str() {
            Some(limit) => format!("Its limit is {limit}. Give it more memory, or make it use less."),
            None => "It has no limit, so its node ran short. Request as much memory as it uses.".to_owned(),
        };
        return told(Health::Failing, "Ran out of memory", &advice, state);
    }
    // Above 128, the code is that plus the number of a signal.
    let advice = match code {
        0 => return told(Health::Finished, "Finished", "", state),
        126 => "A shell gives this code for a command that it cannot run.",
        127 => "A shell gives this code for a command that it cannot find.",
        128 => "Its command could probably not be started.",
        137 => "It was killed (SIGKILL), as happens when it does not stop in time.",
        139 => "It crashed (SIGSEGV).",
        143 => "It was told to stop (SIGTERM).",
        _ => "Its log may say why.",
    };
    told(Health::Failing, &format!("Failed with exit code {code}"), advice, state)
}

fn told(health: Health, summary: &str, advice: &str, state: &Value) -> ContainerState {
    let message = state["message"].as_str().unwrap_or_default().trim();
    let detail = [advice, message].into_iter().filter(|part| !part.is_empty()).join("\n");
    ContainerState { health, summary: summary.to_owned(), reason: text(&state["reason"]), detail }
}
