//! Queues: which flavor a workload gets, and what their statuses say.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    amounts::{self, Amounts},
    condition, conditions, entries, items, name, text, tolerates,
    workload::Workload,
};

/// By flavor and resource.
type Usage = BTreeMap<(String, String), i64>;

pub struct Queues {
    pub cluster_queues: Vec<Value>,
    pub local_queues: Vec<Value>,
    pub flavors: Vec<Value>,
    pub checks: Vec<Value>,
    pub workloads: Vec<Workload>,
}

impl Queues {
    /// A flavor's spec.
    pub fn flavor(&self, flavor: &str) -> Option<&Value> {
        named(&self.flavors, flavor).map(|flavor| &flavor["spec"])
    }

    /// A workload's `status.admission` and the names of its checks, or why it has to wait.
    pub fn admit(&self, workload: &Workload) -> Result<(Value, Vec<&str>), String> {
        let local = self.local_queues.iter().find(|queue| workload.is_in(queue));
        let local =
            local.ok_or_else(|| format!("LocalQueue {} doesn't exist", text(&workload.0["spec"]["queueName"])))?;
        let queue = self.behind(local)?;
        let mut used = usage(self.workloads_of(queue));
        let assignments = workload.pod_sets().map(|pod_set| self.assign(pod_set, queue, &mut used));
        let assignments = assignments.collect::<Result<Vec<_>, _>>()?;
        let assigned: Vec<_> =
            assignments.iter().flat_map(|one| entries(&one["flavors"])).map(|(_, own)| own).collect();
        let applies = |check: &&Value| {
            let only_on: Vec<_> = items(&check["onFlavors"]).collect();
            only_on.is_empty() || only_on.iter().any(|flavor| assigned.contains(flavor))
        };
        let checks = checks(queue).filter(applies).map(|check| text(&check["name"])).collect();
        Ok((json!({"clusterQueue": name(queue), "podSetAssignments": assignments}), checks))
    }

    /// For each resource group, the first flavor that suits the pods and has the quota.
    fn assign(&self, pod_set: &Value, queue: &Value, used: &mut Usage) -> Result<Value, String> {
        let mut left = amounts::requested(pod_set);
        let total: BTreeMap<_, _> = left.iter().map(|(name, sum)| (name.clone(), amounts::write(name, *sum))).collect();
        let refusal = |why: String| format!("couldn't assign flavors to pod set {}: {why}", text(&pod_set["name"]));
        let mut flavors = BTreeMap::new();
        for group in items(&queue["spec"]["resourceGroups"]) {
            let wanted: Amounts =
                items(&group["coveredResources"]).filter_map(|one| left.remove_entry(text(one))).collect();
            if wanted.is_empty() {
                continue;
            }
            let objection = |offer| self.objection(offer, &pod_set["template"]["spec"], &wanted, used);
            let Some(offer) = items(&group["flavors"]).find(|offer| objection(offer).is_none()) else {
                return Err(refusal(items(&group["flavors"]).filter_map(objection).collect::<Vec<_>>().join(", ")));
            };
            for (resource, amount) in wanted {
                count(used, text(&offer["name"]), &resource, amount);
                flavors.insert(resource, &offer["name"]);
            }
        }
        if let Some(resource) = left.keys().next() {
            return Err(refusal(format!("resource {resource} unavailable in ClusterQueue")));
        }
        Ok(json!({"name": pod_set["name"], "count": pod_set["count"], "flavors": flavors, "resourceUsage": total}))
    }

    fn objection(&self, offer: &Value, pod: &Value, wanted: &Amounts, used: &Usage) -> Option<String> {
        let flavor = text(&offer["name"]);
        let spec = self.flavor(flavor).unwrap_or(&Value::Null);
        let tolerations = || items(&pod["tolerations"]).chain(items(&spec["tolerations"]));
        let mut taints = items(&spec["nodeTaints"]).filter(|taint| taint["effect"] != "PreferNoSchedule");
        if let Some(taint) = taints.find(|taint| !tolerations().any(|toleration| tolerates(toleration, taint))) {
            return Some(format!("untolerated taint {} in flavor {flavor}", text(&taint["key"])));
        }
        if entries(&spec["nodeLabels"]).any(|(key, value)| pod["nodeSelector"].get(key).is_some_and(|own| own != value))
        {
            return Some(format!("flavor {flavor} doesn't match node affinity"));
        }
        let (resource, _) = wanted.iter().find(|&(resource, amount)| {
            let quota = items(&offer["resources"]).find(|quota| quota["name"] == *resource);
            let taken = used.get(&(flavor.to_owned(), resource.clone())).copied().unwrap_or_default();
            taken.saturating_add(*amount) > quota.map_or(0, |quota| amounts::read(&quota["nominalQuota"]))
        })?;
        Some(format!("insufficient unused quota for {resource} in flavor {flavor}"))
    }

    /// The ClusterQueue of a LocalQueue, if both are active.
    fn behind(&self, local: &Value) -> Result<&Value, String> {
        let wanted = text(&local["spec"]["clusterQueue"]);
        let queue =
            named(&self.cluster_queues, wanted).ok_or_else(|| format!("ClusterQueue {wanted} doesn't exist"))?;
        running(local).and_then(|()| self.active(queue)).map(|()| queue)
    }

    fn active(&self, queue: &Value) -> Result<(), String> {
        let inactive = |why: String| Err(format!("ClusterQueue {} is inactive: {why}", name(queue)));
        if let Some(flavor) = offers(queue).map(|offer| text(&offer["name"])).find(|one| self.flavor(one).is_none()) {
            return inactive(format!("flavor {flavor} doesn't exist"));
        }
        let is_active = |check: &str| named(&self.checks, check).and_then(|check| condition(check, "Active")).is_some();
        match checks(queue).map(|check| text(&check["name"])).find(|check| !is_active(check)) {
            Some(check) => inactive(format!("admission check {check} is not active")),
            None => running(queue),
        }
    }

    fn workloads_of<'a>(&'a self, queue: &'a Value) -> impl Iterator<Item = &'a Workload> + Clone {
        let feeders = self.local_queues.iter().filter(|local| local["spec"]["clusterQueue"] == name(queue));
        self.workloads.iter().filter(move |workload| feeders.clone().any(|local| workload.is_in(local)))
    }

    /// Each queue with its kind, and a merge patch for its status.
    pub fn statuses(&self) -> Vec<(&'static str, &Value, Value)> {
        let shared = self
            .cluster_queues
            .iter()
            .map(|queue| ("ClusterQueue", queue, status(queue, self.active(queue), queue, self.workloads_of(queue))));
        let local = self.local_queues.iter().map(|local| {
            let queue = named(&self.cluster_queues, text(&local["spec"]["clusterQueue"])).unwrap_or(&Value::Null);
            let workloads = self.workloads.iter().filter(|workload| workload.is_in(local));
            ("LocalQueue", local, status(local, self.behind(local).map(drop), queue, workloads))
        });
        shared.chain(local).collect()
    }
}

fn status<'a>(
    queue: &Value,
    active: Result<(), String>,
    cluster_queue: &Value,
    workloads: impl Iterator<Item = &'a Workload> + Clone,
) -> Value {
    let by_flavor = |used: Usage| -> Value {
        let total = |flavor: &str, resource: &str| {
            let amount = used.get(&(flavor.to_owned(), resource.to_owned())).copied().unwrap_or_default();
            json!({"name": resource, "total": amounts::write(resource, amount)})
        };
        let totals = |offer: &Value| -> Value {
            items(&offer["resources"]).map(|quota| total(text(&offer["name"]), text(&quota["name"]))).collect()
        };
        offers(cluster_queue).map(|offer| json!({"name": offer["name"], "resources": totals(offer)})).collect()
    };
    let active = match &active {
        Ok(()) => ("Active", true, "Ready", "The simulated Kueue can admit new workloads"),
        Err(cause) => ("Active", false, "Inactive", cause.as_str()),
    };
    let reserving = workloads.clone().filter(|workload| workload.holds_quota());
    let admitted = reserving.clone().filter(|workload| workload.is("Admitted"));
    json!({
        "conditions": conditions(queue, &[active]),
        "flavorsReservation": by_flavor(usage(reserving.clone())),
        "flavorsUsage": by_flavor(usage(admitted.clone())),
        "pendingWorkloads": workloads.filter(|workload| workload.is_pending()).count(),
        "reservingWorkloads": reserving.count(),
        "admittedWorkloads": admitted.count(),
    })
}

fn usage<'a>(workloads: impl Iterator<Item = &'a Workload>) -> Usage {
    let mut used = Usage::new();
    for assignment in workloads.filter(|workload| workload.holds_quota()).flat_map(Workload::assignments) {
        for (resource, flavor) in entries(&assignment["flavors"]) {
            count(&mut used, text(flavor), resource, amounts::read(&assignment["resourceUsage"][resource]));
        }
    }
    used
}

fn count(used: &mut Usage, flavor: &str, resource: &str, amount: i64) {
    let sum = used.entry((flavor.to_owned(), resource.to_owned())).or_default();
    *sum = sum.saturating_add(amount);
}

fn running(queue: &Value) -> Result<(), String> {
    match text(&queue["spec"]["stopPolicy"]) {
        "" | "None" => Ok(()),
        _ => Err(format!("{} {} is stopped", text(&queue["kind"]), name(queue))),
    }
}

fn named<'a>(objects: &'a [Value], wanted: &str) -> Option<&'a Value> {
    objects.iter().find(|object| name(object) == wanted)
}

fn offers(queue: &Value) -> impl Iterator<Item = &Value> {
    items(&queue["spec"]["resourceGroups"]).flat_map(|group| items(&group["flavors"]))
}

fn checks(queue: &Value) -> impl Iterator<Item = &Value> {
    items(&queue["spec"]["admissionChecksStrategy"]["admissionChecks"])
}
