//! A JobSet: replicated Jobs, which may wait for each other, keep a topology domain to themselves, and share claims.

use berth_k8s::{BadField, Meta, PersistentVolumeClaim, Resource, api_structs};
use berth_model::{limits::MOST_POD_SETS, workload::Restart};
use berth_placement::pod_set::Steps;
use serde_json::Value;

use super::{
    Audience, Coded, Data, Ends, Hooks, KindSpec, Lineage, Maker, Queueing, ScaleLimit, Slot, Stop, Trace,
    claim_volume,
    exclusive::Exclusive,
    job::{self, JOB},
    labels, name_of,
};
use crate::json;

const SET_LABEL: &str = "jobset.sigs.k8s.io/jobset-name";
const REPLICATED_JOB_LABEL: &str = "jobset.sigs.k8s.io/replicatedjob-name";
const JOB_KEY_LABEL: &str = "jobset.sigs.k8s.io/job-key";
const EXCLUSIVE_TOPOLOGY: &str = "alpha.jobset.sigs.k8s.io/exclusive-topology";

pub static JOB_SET: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("jobset.x-k8s.io/v1alpha2", "JobSet", "jobsets"),
    audience: Audience::Users,
    slots: |object, _| job_set(object),
    lineage: Lineage::Through { children: &[&JOB], trace: Trace::Label(SET_LABEL) },
    pod_set_of: |labels| labels[REPLICATED_JOB_LABEL].as_str(),
    ends: Ends::Condition,
    restart: |_| Some(Restart::Anew),
    scale_limit: |_| ScaleLimit::None,
    queueing: |_| Some(Queueing::WHOLE),
    stop: Stop::SUSPEND,
    data: Data::Owned,
    hooks: &JobSetHooks,
});

api_structs! {
    struct Spec {
        suspend: bool,
        network: Network,
        replicated_jobs: Vec<ReplicatedJob>,
        volume_claim_policies: Vec<ClaimPolicy>,
    }

    struct Network {
        #[serde(rename = "enableDNSHostnames")]
        enable_dns_hostnames: Option<bool>,
    }

    struct ClaimPolicy {
        templates: Vec<PersistentVolumeClaim>,
    }

    struct ReplicatedJob {
        name: String,
        replicas: Option<u32>,
        depends_on: Vec<Dependency>,
    }

    struct Dependency {
        name: String,
        status: String,
    }
}

pub(super) fn job_set(object: &Value) -> Result<Vec<Slot>, BadField> {
    let (spec, set): (Spec, _) = (json::read_at(object, "/spec")?, name_of(object));
    let templates = || spec.volume_claim_policies.iter().flat_map(|policy| &policy.templates);
    let claim_name = |template: &PersistentVolumeClaim| format!("{}-{set}", template.metadata.name);
    let jobs = spec.replicated_jobs.iter().zip(steps(&spec.replicated_jobs)).enumerate();
    let slots = jobs.map(|(index, (ReplicatedJob { name, replicas, .. }, steps))| {
        let at = format!("/spec/replicatedJobs/{index}/template");
        let one = job::slot(object, &format!("{at}/spec"), &format!("{set}-{name}-0"))?;
        let (template, replicas) = (object.pointer(&at).unwrap_or(&Value::Null), replicas.unwrap_or(1));

        let mounted = templates().filter(|claim| mounts(&template["spec"]["template"]["spec"], &claim.metadata.name));
        let volumes: Vec<_> =
            mounted.clone().map(|claim| claim_volume(&claim.metadata.name, &claim_name(claim))).collect();
        let claims = mounted.map(|claim| PersistentVolumeClaim {
            metadata: Meta { name: claim_name(claim), ..claim.metadata.clone() },
            ..claim.clone()
        });
        let topology =
            [template, object].into_iter().find_map(|one| one["metadata"]["annotations"][EXCLUSIVE_TOPOLOGY].as_str());
        let parts = topology.map(|topology_key| {
            let exclusive = Exclusive { topology_key, label: JOB_KEY_LABEL, spans_namespaces: true };
            exclusive.parts(&format!("{set:.40}-{index}"), replicas, one.count)
        });
        let has_domain =
            spec.network.enable_dns_hostnames != Some(false) || job::has_subdomain(object, &format!("{at}/spec"));
        Ok(Slot {
            name: name.clone(),
            count: one.count.saturating_mul(replicas),
            replicas: None,
            replicas_at: None,
            is_suspended: spec.suspend,
            pace: job::pace(has_domain && template["spec"]["completionMode"] != "NonIndexed"),
            parts: parts.unwrap_or_default(),
            races: true,
            claims: claims.collect(),
            extra_volumes: berth_k8s::read(volumes.clone().into())?,
            supplied_volumes: volumes,
            selector: labels([(SET_LABEL, &set), (REPLICATED_JOB_LABEL, name)]),
            maker: Maker::Under(format!("{set}-{name}")),
            steps,
            ..one
        })
    });
    slots.collect()
}

/// A job may depend only on those before it. One that waits for another to be ready runs beside it.
fn steps(jobs: &[ReplicatedJob]) -> Vec<Steps> {
    let mut steps: Vec<Steps> = Vec::new();
    for job in jobs.iter().take(MOST_POD_SETS + 1) {
        let awaited = job.depends_on.iter().filter_map(|one| {
            Some((jobs[..steps.len()].iter().position(|earlier| earlier.name == one.name)?, one.status == "Complete"))
        });
        let awaited: Vec<_> = awaited.collect();
        let first =
            awaited.iter().map(|&(earlier, completes)| steps[earlier].first + u32::from(completes)).max().unwrap_or(0);
        for (earlier, _) in awaited.into_iter().filter(|(_, completes)| *completes) {
            steps[earlier].end = Some(steps[earlier].end.map_or(first, |end| end.min(first)));
        }
        steps.push(Steps { first, end: None });
    }
    steps
}

struct JobSetHooks;

impl Hooks for JobSetHooks {
    fn vocabulary(&self) -> &'static [&'static str] {
        &["replicatedJobs", "replicas", "template", "templates", "parallelism", "completions", "suspend", "dependsOn"]
    }
}

fn mounts(pod_spec: &Value, volume: &str) -> bool {
    let containers = ["containers", "initContainers"].into_iter().flat_map(|list| json::items(&pod_spec[list]));
    containers.flat_map(|container| json::items(&container["volumeMounts"])).any(|mount| mount["name"] == volume)
}
