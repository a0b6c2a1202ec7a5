//! What is laid over the fleet's map: a pod that waits, a template, or a namespace.

use berth_k8s::Pod;
use berth_model::{
    fleet::{FleetQuery, OverlaySummary},
    forecast::{ScaleUp, Verdict},
    problem::Problem,
    template::{Availability, Template},
    words,
};
use berth_placement::{
    forecast::{self, Outlook, Paint, SetOutlook},
    pod_set::PodSet,
    snapshot::Snapshot,
};
use berth_workloads::{
    render::{self, Rendered},
    template::{self, catalog},
};
use itertools::Itertools;

use crate::previews::Reach;

const MOST_PODS: u32 = 10_000;

pub(super) struct Overlay {
    pub summary: OverlaySummary,
    marks: Marks,
}

enum Marks {
    /// The summary says why there are none.
    Missing,
    Outlook(SetOutlook, Vec<ScaleUp>),
    Allowance(SetOutlook),
}

impl Overlay {
    pub fn asked(query: &FleetQuery, namespace: &str, snapshot: &Snapshot) -> Result<Option<Self>, Problem> {
        if !query.pod.is_empty() {
            Self::of_pod(&query.pod, namespace, snapshot).map(Some)
        } else if !query.template.is_empty() {
            Self::of_template(&query.template, count(&query.pods)?, namespace, snapshot).map(Some)
        } else {
            Ok((!query.namespace.is_empty()).then(|| Self::of_namespace(namespace, snapshot)))
        }
    }

    pub fn paint(&self) -> Option<Paint<'_>> {
        match &self.marks {
            Marks::Missing => None,
            Marks::Outlook(set, scale_up) => Some(Paint::Outlook(set, scale_up)),
            Marks::Allowance(set) => Some(Paint::Allowance(set)),
        }
    }

    fn new(verdict: Option<Verdict>, headline: String, detail: String, marks: Marks) -> Self {
        Self { summary: OverlaySummary { verdict, headline, detail }, marks }
    }

    fn unusable(headline: String, why: String) -> Self {
        Self::new(Some(Verdict::Conflict), headline, why, Marks::Missing)
    }

    fn of_pod(name: &str, namespace: &str, snapshot: &Snapshot) -> Result<Self, Problem> {
        let info = snapshot.pods.get(namespace, name);
        let info = info.ok_or_else(|| Problem::NotFound(format!("Pod {name} in namespace {namespace}")))?;
        let Some(pod) = snapshot.waiting.get(namespace, name) else {
            let place = info.node_name(&snapshot.nodes).map(|node| format!(" on {node}")).unwrap_or_default();
            let detail = format!("It is {}{place}.", info.phase);
            return Ok(Self::new(None, format!("{name} is not waiting for a node"), detail, Marks::Missing));
        };
        let set = PodSet::stored(name, 1, Pod::clone(pod));
        Ok(Self::of_forecast(set, snapshot, |verdict, _| match verdict {
            Verdict::Fits => format!("A node has room for {name}"),
            Verdict::Scales => format!("{name} waits for a new node"),
            Verdict::Preempts => format!("{name} evicts pods of a lower priority"),
            Verdict::Waits => format!("{name} waits for room"),
            Verdict::Unknown => format!("Berth cannot tell what {name} waits for"),
            _ => format!("No node can take {name}"),
        }))
    }

    fn of_template(name: &str, pods: Option<u32>, namespace: &str, snapshot: &Snapshot) -> Result<Self, Problem> {
        let stored = catalog::find(namespace, name, snapshot);
        let stored = stored.ok_or_else(|| Problem::NotFound(format!("Template {name} in namespace {namespace}")))?;
        let pod = match template::read(stored) {
            Ok(template) if template.disabled => Err("It is disabled.".to_owned()),
            Ok(template) => render::probe(&template, namespace, snapshot),
            Err(broken) => Err(broken.to_string()),
        };
        Ok(match (pod, pods) {
            (Err(why), _) => Self::unusable(format!("{name} cannot be used in {namespace}"), why),
            (Ok(pod), Some(pods)) => Self::of_forecast(PodSet::new(name, pods, pod), snapshot, |_, placed| {
                format!("{placed} of {} of {name} would start now in {namespace}", words::count(pods, "pod"))
            }),
            (Ok(pod), None) => {
                let Reach { availability, one_pod, scale_up, .. } = Reach::of_pod(name, pod, snapshot);
                let headline = format!("{name} in {namespace}: {availability}");
                let (verdict, detail) = (one_pod.as_ref().map(|set| set.verdict), why(&availability, one_pod.as_ref()));
                Self::new(
                    verdict,
                    headline,
                    detail,
                    one_pod.map_or(Marks::Missing, |set| Marks::Outlook(set, scale_up)),
                )
            }
        })
    }

    /// For a pod that has nothing but what the namespace's policy and the rules give it.
    fn of_namespace(namespace: &str, snapshot: &Snapshot) -> Self {
        let pod = match render::probe(&Template::default(), namespace, snapshot) {
            Ok(pod) => pod,
            Err(why) => return Self::unusable(format!("Nothing can start in {namespace}"), why),
        };
        let pools = words::list(forecast::usable_pools(snapshot, &pod), 3);
        let set = forecast::forecast(snapshot, &[PodSet::new(namespace, 1, pod)]).sets.pop();
        let allowed = set.as_ref().map_or(0, |set| set.possible().len());
        let verdict = if allowed > 0 || !pools.is_empty() { Verdict::Fits } else { Verdict::Unschedulable };
        let growth = if pools.is_empty() { pools } else { format!(" They may also run on new nodes of {pools}.") };
        Self::new(
            Some(verdict),
            format!("{namespace} reaches {allowed} of {}", words::count(snapshot.nodes.all().len(), "node")),
            format!(
                "These are for pods with only what its policy and the rules give them.{growth} \
                 A template may tolerate more."
            ),
            set.map_or(Marks::Missing, Marks::Allowance),
        )
    }

    fn of_forecast(set: PodSet, snapshot: &Snapshot, headline: impl Fn(Verdict, u32) -> String) -> Self {
        let Outlook { verdict, mut sets, scale_up, errors, .. } = Rendered::of_probe(set, snapshot).outlook(snapshot);
        let set = sets.pop();
        let growth =
            (!scale_up.is_empty()).then(|| format!("There is more room once {}.", ScaleUp::describe(&scale_up)));
        let shortage = set.as_ref().and_then(|set| set.shortage.clone());
        let detail = errors.into_iter().map(|error| error.message).chain(shortage).chain(growth).join(" ");
        // Its queue may hold back pods that have room.
        let headline = headline(verdict, set.as_ref().filter(|set| set.verdict == verdict).map_or(0, |set| set.placed));
        Self::new(Some(verdict), headline, detail, set.map_or(Marks::Missing, |set| Marks::Outlook(set, scale_up)))
    }
}

fn why(availability: &Availability, set: Option<&SetOutlook>) -> String {
    let notes = || set.iter().flat_map(|set| set.room.notes()).join(" ");
    availability.why().map_or_else(notes, str::to_owned)
}

fn count(text: &str) -> Result<Option<u32>, Problem> {
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    let count = text.map(|text| text.parse().ok().filter(|pods| (1..=MOST_PODS).contains(pods)));
    count
        .map(|pods| pods.ok_or_else(|| Problem::at("pods", format!("Give a number from 1 to {MOST_PODS}."))))
        .transpose()
}
