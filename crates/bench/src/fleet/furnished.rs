//! A fleet with all else that a real one has: tenants, workloads' own objects, volumes, devices and pods that wait.

use std::fmt;

use anyhow::Result;
use berth_k8s::{Catalog, Kind};
use berth_placement::snapshot::{Index, Snapshot};
use serde_json::{Value, json};

use super::{
    EPOCH, Fleet, NAMESPACES, Size, devices, namespace, object,
    pools::{COMPUTE, GENERAL, POOLS, Pool, SPOT, ZONE},
    tenants::{self, CATALOG},
    workload::{Controller, Workload},
};
use crate::dice::Dice;

const SEED: u64 = 3;
const WORKLOADS_PER_NODE: usize = 4;
const NODES_PER_PENDING_JOB: usize = 10;
const PODS_PER_PENDING_JOB: usize = 10;

pub struct Furnished {
    pub fleet: Fleet,
    tenants: usize,
}

impl Furnished {
    pub fn new(nodes: usize, tenants: usize) -> Self {
        let mut fleet = Fleet::new(nodes);
        fleet.workloads.iter_mut().for_each(Workload::give_volumes);
        Self { fleet, tenants }
    }

    pub fn objects(&self) -> impl Iterator<Item = (Kind, Value)> {
        let fleet = &self.fleet;
        let members = |pool: &Pool| fleet.nodes.iter().filter(|node| node.pool.name == pool.name).count();
        tenants::all(self.tenants, members, fleet.size())
            .chain(fleet.objects().filter(|(kind, _)| *kind != Kind::Namespace))
            .chain(fleet.workloads.iter().flat_map(Workload::objects))
            .chain(self.finished_jobs())
            .chain(self.volumes())
            .chain(self.devices())
            .chain(self.pending())
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut index = Index::default();
        index.apply(Catalog::at(CATALOG));
        for (kind, object) in self.objects() {
            index.apply(kind.read(object)?);
        }
        Ok(index.snapshot())
    }

    fn pending_jobs(&self) -> usize {
        self.fleet.size() / NODES_PER_PENDING_JOB
    }

    /// They make up the number of workloads.
    fn finished_jobs(&self) -> impl Iterator<Item = (Kind, Value)> {
        let (fleet, mut dice) = (&self.fleet, Dice::new(SEED));
        let count = (fleet.size() * WORKLOADS_PER_NODE).saturating_sub(fleet.workloads.len() + self.pending_jobs());
        (0..count).flat_map(move |number| {
            job(format!("done-{number}"), &GENERAL, &mut dice).objects().map(|(kind, mut job)| {
                job["status"] = json!({"succeeded": 1, "conditions": [{"type": "Complete", "status": "True"}]});
                (kind, job)
            })
        })
    }

    /// Each is in the zone of its pod's node.
    fn volumes(&self) -> impl Iterator<Item = (Kind, Value)> {
        let class = json!({"provisioner": "disk.example.com", "volumeBindingMode": "WaitForFirstConsumer"});
        let claims = self.fleet.workloads.iter().flat_map(|workload| {
            let claims = workload.seats.iter().enumerate();
            claims.filter_map(|(ordinal, seat)| Some((&workload.namespace, workload.claim(ordinal)?, *seat)))
        });
        let pairs = claims.flat_map(|(namespace, name, seat)| {
            let (disk, size) = (format!("{namespace}-{name}"), json!({"storage": "100Gi"}));
            let zone = json!({"key": ZONE, "operator": "In", "values": [self.fleet.nodes[seat].zone()]});
            let spec = json!({
                "capacity": size, "accessModes": ["ReadWriteOnce"], "storageClassName": "disk",
                "claimRef": {"namespace": namespace, "name": name},
                "csi": {"driver": "disk.example.com", "volumeHandle": disk},
                "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [zone]}]}},
            });
            let volume = object(Kind::PersistentVolume, "", &disk, json!({"spec": spec, "status": {"phase": "Bound"}}));
            let spec = json!({
                "accessModes": ["ReadWriteOnce"], "storageClassName": "disk", "volumeName": disk,
                "resources": {"requests": size},
            });
            let fields = json!({"spec": spec, "status": {"phase": "Bound"}});
            let (kind, mut claim) = object(Kind::PersistentVolumeClaim, namespace, &name, fields);
            claim["metadata"]["annotations"] = json!({"pv.kubernetes.io/bind-completed": "yes"});
            [volume, (kind, claim)]
        });
        pairs.chain([object(Kind::StorageClass, "", "disk", class)])
    }

    /// One in five nodes of the pool `compute` has GPUs that take a claim.
    fn devices(&self) -> impl Iterator<Item = (Kind, Value)> {
        let hosts: Vec<_> = self.fleet.nodes.iter().filter(|node| node.pool.name == COMPUTE.name).step_by(5).collect();
        let (count, mut hosts) = (hosts.len(), hosts.into_iter());
        let slices = devices::slices(count).map(move |(kind, mut slice)| {
            if let Some(host) = (kind == Kind::ResourceSlice).then(|| hosts.next()).flatten() {
                slice["spec"]["nodeName"] = json!(host.name);
            }
            (kind, slice)
        });
        slices.chain(devices::held_claims(count))
    }

    /// Most want a whole node's GPUs. The others are too large, wait for a pool to grow, or have a mistake.
    fn pending(&self) -> impl Iterator<Item = (Kind, Value)> {
        let mut dice = Dice::new(SEED + 1);
        (0..self.pending_jobs()).flat_map(move |number| {
            let (cause, gpus) = (dice.weighted(&[65, 15, 10, 10]), &POOLS[dice.pick(&[3, 5])]);
            let mut job = job(format!("pending-{number}"), [gpus, &GENERAL, &SPOT, &COMPUTE][cause], &mut dice);
            let millicpus = [4_000, 20_000, 15_000, 1_000][cause] + 100 * dice.below(5) as u32;
            job.size = Size { millicpus, gpus: if cause == 0 { gpus.size.gpus } else { 0 }, ..job.size };
            (job.host_port, job.seats) = (None, vec![0; PODS_PER_PENDING_JOB]);
            let pods = job.pods(&self.fleet.nodes).map(|mut pod| {
                let refusal = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable"});
                (pod["spec"]["nodeName"], pod["metadata"]["creationTimestamp"]) = (json!(""), json!(EPOCH));
                pod["status"] = json!({"phase": "Pending", "conditions": [refusal]});
                if cause == 3 {
                    pod["spec"]["nodeSelector"]["kubernetes.io/arch"] = json!("amd");
                }
                (Kind::Pod, pod)
            });
            pods.chain(job.objects()).collect::<Vec<_>>()
        })
    }
}

fn job(name: String, pool: &'static Pool, dice: &mut Dice) -> Workload {
    let mut job = Workload::new(namespace(dice.skewed_below(NAMESPACES)), name, pool, dice);
    (job.controller, job.keeps_apart, job.spreads) = (Controller::Job, false, false);
    job
}

impl fmt::Display for Furnished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (jobs, slices) = (self.pending_jobs(), self.devices().filter(|(kind, _)| *kind == Kind::ResourceSlice));
        write!(
            f,
            "{} It is furnished with {} namespaces, {} templates, {} rules, {} volumes, {} devices, \
             and {} workloads, of which {jobs} have {} pending pods.",
            self.fleet,
            self.tenants,
            tenants::TEMPLATES,
            tenants::RULES,
            self.volumes().count() / 2,
            slices.count() * devices::GPUS_PER_NODE,
            self.fleet.workloads.len() + self.finished_jobs().count() + jobs,
            jobs * PODS_PER_PENDING_JOB,
        )
    }
}
