//! Forecasts, shaped for pages.

use berth_k8s::Pod;
use berth_model::{
    StringMap,
    accelerator::AcceleratorSupply,
    forecast::{ScaleUp, Verdict},
    launch::{LaunchPreview, PodSetView, WorkloadPreview},
    layers::{Field, Layer, Resolved, Source, SourceRow, Sourced},
    node_map::NodeMap,
    paging::Sample,
    problem::Problem,
    resources::{self, Resources},
    taints::Toleration,
    template::{Availability, Template},
};
use berth_placement::{
    forecast::{self, Detail, Outlook, SetOutlook},
    hardware::Stock,
    pod_set::PodSet,
    snapshot::{NodeSet, Nodes, Snapshot},
};
use berth_workloads::{
    batch::Batch,
    render::{self, Rendered},
    secrets, yaml,
};
use itertools::Itertools;

pub(crate) fn of_batch(batch: &Batch) -> Result<LaunchPreview, Problem> {
    let documents = batch.items.iter().map(|item| yaml::print(&secrets::masked(item.object())));
    let workloads = batch.judge(Detail::Counts, |rendered, outlook, forecast| WorkloadPreview {
        forecast,
        pod_sets: pod_sets(rendered, outlook, &batch.snapshot),
    });
    let unread =
        batch.unread.iter().map(|forecast| WorkloadPreview { forecast: forecast.clone(), pod_sets: Vec::new() });
    Ok(LaunchPreview {
        has_usual_queue: false,
        workloads: workloads.into_iter().chain(unread).collect(),
        yaml: documents.collect::<Result<Vec<_>, _>>()?.join("---\n"),
    })
}

pub(crate) fn of_workload(rendered: &Rendered, snapshot: &Snapshot) -> WorkloadPreview {
    let outlook = rendered.outlook(snapshot);
    WorkloadPreview {
        forecast: rendered.report(&outlook, snapshot, Detail::Counts),
        pod_sets: pod_sets(rendered, &outlook, snapshot),
    }
}

fn pod_sets(rendered: &Rendered, outlook: &Outlook, snapshot: &Snapshot) -> Vec<PodSetView> {
    let pod_sets = outlook.sets.iter().zip(&rendered.resolved).map(|(set, resolved)| {
        let map = set.map(snapshot, &outlook.scale_up);
        let new_nodes = map.growing.iter().map(|pool| pool.new_nodes).sum();
        let sources = source_rows(resolved, set.feasible.len(), &snapshot.nodes).into_iter();
        let sources = sources.map(|row| SourceRow { new_nodes, ..row }).collect();
        PodSetView {
            map,
            notes: set.landing_note(&snapshot.nodes).into_iter().chain(set.room.notes()).collect(),
            sources,
        }
    });
    pod_sets.collect()
}

/// What pods of one template could expect in a namespace.
pub(crate) struct Reach {
    pub availability: Availability,
    pub one_pod: Option<SetOutlook>,
    pub scale_up: Vec<ScaleUp>,
    pod: Option<Pod>,
}

impl Reach {
    pub fn of(template: &Template, namespace: &str, snapshot: &Snapshot) -> Self {
        let pod = render::probe(template, namespace, snapshot);
        pod.map_or_else(Self::blocked, |pod| Self::of_pod(&template.name, pod, snapshot))
    }

    /// For the probe of the template with this name.
    pub fn of_pod(name: &str, pod: Pod, snapshot: &Snapshot) -> Self {
        // As a group that starts with one pod and may grow without end, it tells both things in one forecast.
        let mut rendered =
            Rendered::of_template(PodSet { most: Some(u32::MAX), ..PodSet::new(name, 1, pod) }, snapshot);
        let mut outlook = rendered.outlook(snapshot);
        let mut one_pod = outlook.sets.pop();
        let shortage = one_pod.as_ref().and_then(|set| set.shortage.clone());
        let errors = outlook.errors.into_iter().map(|error| error.message);
        let why = rendered.conflicts.iter().map(ToString::to_string).chain(errors).chain(shortage).join(" ");
        let availability = match outlook.verdict {
            Verdict::Fits => {
                let on_nodes = one_pod.as_ref().and_then(|set| set.room.growth).map_or(0, |growth| growth.fits);
                Availability::Room(on_nodes.min(rendered.headroom().unwrap_or(u32::MAX)))
            }
            Verdict::Scales => {
                Availability::Scales(format!("A pod would start once {}.", ScaleUp::describe(&outlook.scale_up)))
            }
            Verdict::Preempts => Availability::Full("A pod would start only by evicting other work.".to_owned()),
            Verdict::Waits => Availability::Full(why),
            Verdict::Unknown => Availability::Unknown(why),
            Verdict::Unschedulable => Availability::Nowhere(why),
            Verdict::Rejected | Verdict::Conflict => Availability::Blocked(why),
        };
        one_pod.iter_mut().for_each(|set| set.withdraw(outlook.verdict));
        Self { availability, one_pod, scale_up: outlook.scale_up, pod: rendered.pod_sets.pop().map(|set| set.pod) }
    }

    pub fn blocked(why: String) -> Self {
        Self { availability: Availability::Blocked(why), one_pod: None, scale_up: Vec::new(), pod: None }
    }

    pub fn map(&self, snapshot: &Snapshot) -> NodeMap {
        self.one_pod.as_ref().map(|set| set.map(snapshot, &self.scale_up)).unwrap_or_default()
    }

    pub fn accelerators(&self, stock: &Stock, snapshot: &Snapshot) -> Vec<AcceleratorSupply> {
        let judged = self.pod.as_ref().zip(self.one_pod.as_ref());
        judged.map(|(pod, set)| forecast::accelerators_for(pod, &set.possible(), stock, snapshot)).unwrap_or_default()
    }

    pub fn openings(&self, snapshot: &Snapshot) -> Openings {
        Openings {
            nodes: self.one_pod.as_ref().map(SetOutlook::possible).unwrap_or_default(),
            pools: self.pod.as_ref().map(|pod| forecast::usable_pools(snapshot, pod)).unwrap_or_default(),
        }
    }
}

/// Where a pod may run, whether or not there is room now.
#[derive(Default)]
pub(crate) struct Openings {
    pub nodes: NodeSet,
    /// Those whose new nodes would take it.
    pub pools: Vec<String>,
}

impl Openings {
    /// For a pod that asks for nothing else.
    pub fn for_placement(
        selector: &StringMap,
        tolerations: &[Toleration],
        namespace: &str,
        snapshot: &Snapshot,
    ) -> Self {
        let mut pod = Pod::default();
        namespace.clone_into(&mut pod.metadata.namespace);
        (pod.spec.node_selector, pod.spec.tolerations) = (selector.clone(), tolerations.to_vec());
        Self { nodes: snapshot.nodes.allowed(selector, tolerations), pools: forecast::usable_pools(snapshot, &pod) }
    }

    /// Names those that `other` lacks.
    pub fn beyond(&self, other: &Self, nodes: &Nodes) -> Sample<String> {
        let pools =
            self.pools.iter().filter(|pool| !other.pools.contains(pool)).map(|pool| format!("new nodes of {pool}"));
        pools.chain(nodes.names(&(&self.nodes - &other.nodes)).iter().map(ToString::to_string)).collect()
    }
}

/// From the broadest layer to the narrowest, so that the nodes left count down to those that are `feasible`.
pub(crate) fn source_rows(resolved: &Resolved, feasible: usize, nodes: &Nodes) -> Vec<SourceRow> {
    let row =
        |field, value, from: &Source| SourceRow { field, value, from: from.clone(), nodes_left: None, new_nodes: 0 };
    let entry = |field, (key, one): (&String, &Sourced<String>)| row(field, format!("{key}={}", one.value), &one.from);

    let mut left = nodes.all().clone();
    let selector = resolved.node_selector.iter().sorted_by_key(|(_, one)| std::cmp::Reverse(one.from.layer));
    let selector = selector.map(|(key, one)| {
        left = nodes.with_label(&left, key, &one.value);
        SourceRow { nodes_left: Some(left.len()), ..entry(Field::NodeSelector, (key, one)) }
    });
    let tolerations = resolved.tolerations.iter().map(|one| row(Field::Tolerations, one.value.to_string(), &one.from));

    let requests = resolved.resources.requests.iter();
    let requests = requests.into_group_map_by(|(_, one)| &one.from).into_iter().sorted_by_key(|(from, _)| *from);
    let requests = requests.map(|(from, amounts)| {
        let amounts: Resources = amounts.into_iter().map(|(name, one)| (name.clone(), one.value)).collect();
        SourceRow { nodes_left: Some(feasible), ..row(Field::Resources, resources::describe_all(&amounts), from) }
    });

    let added = |(_, one): &(&String, &Sourced<String>)| one.from.layer != Layer::Workload;
    let labels = resolved.labels.iter().filter(added).map(|label| entry(Field::Labels, label));
    let annotations = resolved.annotations.iter().filter(added).map(|annotation| entry(Field::Annotations, annotation));
    let env = resolved.env.iter().map(|(key, one)| {
        let (container, variable) = key.rsplit_once('/').unwrap_or_default();
        row(Field::Env, format!("{variable}={} in {container}", one.value), &one.from)
    });
    let affinity = resolved.node_affinity.iter().map(|one| row(Field::NodeAffinity, one.value.to_string(), &one.from));
    let classes = resolved.classes.iter().filter(added).map(|class| entry(Field::Classes, class));
    let claims = resolved.claims.iter().filter(added).map(|claim| entry(Field::Claims, claim));
    let shared = resolved.workload_labels.iter().filter(added).map(|label| entry(Field::WorkloadLabels, label));
    selector
        .chain(affinity)
        .chain(tolerations)
        .chain(requests)
        .chain(claims)
        .chain(classes)
        .chain(shared)
        .chain(labels)
        .chain(annotations)
        .chain(env)
        .collect()
}
