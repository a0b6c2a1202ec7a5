//! The pod sets of an object whose kind is declared.

use berth_k8s::{
    BadField, Expression, PodSpec, Scope, WorkloadKind,
    workload_kind::{Declaration, DeclaredSet, NAME, POD_SET},
};
use berth_model::{StringMap, limits::MOST_POD_SETS, words};
use berth_placement::pod_set::Pace;
use itertools::Itertools;
use serde_json::Value;

use super::holds;
use crate::{
    json,
    kinds::{MAIN, Maker, Role, Slot, exclusive::Exclusive, name_of},
};

/// One pod template that a pointer leads to.
#[derive(Clone)]
struct Found<'a> {
    value: &'a Value,
    /// For each `*`, the key or index that it stands for, and the entry there.
    entries: Vec<(String, &'a Value)>,
}

pub(in crate::kinds) fn slots(declared: &WorkloadKind, object: &Value) -> Result<Vec<Slot>, BadField> {
    let (spec, scope) = (&declared.spec, Scope::of(object));
    let sets = spec.pod_sets.iter().flat_map(|set| find(object, &set.template).into_iter().map(move |it| (set, it)));
    let slots = sets.filter_map(|(set, found)| {
        let scope = scope.with_entry(found.entries.last().map_or(&Value::Null, |(_, entry)| entry));
        holds(&set.when, &scope, true).then(|| slot(spec, set, &found, object, &scope))
    });
    let mut slots: Vec<_> = slots.take(MOST_POD_SETS + 1).try_collect()?;
    if slots.is_empty() {
        let places = words::list(spec.pod_sets.iter().map(|set| json::dotted(&set.template)).unique(), 3);
        return Err(json::bad_field("/spec", format!("it has no pod template. A {} has them at {places}", spec.kind)));
    }
    if slots.len() > 1 {
        // Without labels of the operator's, only those of the templates tell the sets apart.
        for slot in slots.iter_mut().filter(|slot| slot.selector.is_empty()) {
            slot.selector = json::read_at(object, &slot.metadata("labels"))?;
        }
    }
    group(spec, object, &scope, &mut slots)?;
    Ok(slots)
}

fn slot(spec: &Declaration, set: &DeclaredSet, found: &Found, object: &Value, scope: &Scope) -> Result<Slot, BadField> {
    let (name, workload, template) = (found.name(&set.name), name_of(object), found.fill(&set.template));
    let optional = |pointer: &String| (!pointer.is_empty()).then(|| found.fill(pointer));
    let replicas_at = optional(&set.replicas);
    let replicas = replicas_at.as_ref().map(|at| object.pointer(at).map_or(Ok(1), |_| json::read_at(object, at)));
    let replicas = replicas.transpose()?;
    let count = set.count.as_ref().map(|count| number(count, scope, &format!("the count of {name}"))).transpose()?;
    let selector: StringMap = (spec.pod_labels.iter().chain(&set.pod_labels))
        .map(|(key, value)| (key.clone(), value.replace(NAME, &workload).replace(POD_SET, &name)))
        .collect();
    let is_stopped = object.pointer(&spec.stop.field).is_some_and(|stop| stop == true)
        || !object["metadata"]["annotations"][&spec.stop.annotation].is_null()
        || holds(&spec.state.stopped, scope, false);

    let adds = set.adds.as_ref().map(|adds| evaluate(adds, scope, &format!("what is added to {name}"))).transpose()?;
    let adds = adds.unwrap_or_default();
    let added: PodSpec = json::read_at(&adds, "")?;
    let names_scheduler = found.value["spec"]["schedulerName"].as_str().is_some_and(|name| !name.is_empty());
    let claims = optional(&spec.volume_claim_templates).and_then(|at| object.pointer(&at).map(|_| at));
    let claims = claims.map(|at| json::read_at(object, &at)).transpose()?;
    let slot = Slot {
        role: if holds(&set.helper, scope, false) { Role::Helper } else { Role::Worker },
        count: count.or(replicas).unwrap_or(1),
        is_suspended: is_stopped,
        pace: if holds(&spec.gang, scope, true) { Pace::Together } else { Pace::Waves },
        main_container: json::items(&found.value["spec"]["containers"])
            .iter()
            .position(|one| one["name"] == set.container)
            .unwrap_or(0),
        metadata_at: optional(&set.metadata),
        maker: if selector.is_empty() { Maker::Any } else { Maker::Labelled },
        extra_containers: added.containers,
        extra_init_containers: added.init_containers,
        extra_volumes: added.volumes,
        supplied_volumes: json::items(&adds["volumes"]).to_vec(),
        extra_tolerations: added.tolerations,
        scheduler: Some(added.scheduler_name).filter(|name| !name.is_empty() && !names_scheduler),
        default_priority_class: added.priority_class_name,
        name,
        replicas,
        replicas_at,
        template,
        selector,
        ..Slot::default()
    };
    Ok(slot.with_own_claims(claims.unwrap_or_default(), &workload))
}

/// Divides each set among the groups that keep a domain to themselves.
fn group(spec: &Declaration, object: &Value, scope: &Scope, slots: &mut [Slot]) -> Result<(), BadField> {
    let Some(declared) = &spec.exclusive else { return Ok(()) };
    let key = declared.topology_key.as_ref().and_then(|key| key.evaluate(scope).ok()).unwrap_or_default();
    let Some((topology_key, groups)) = key.as_str().zip(declared.groups.as_ref()) else { return Ok(()) };
    let groups = number(groups, scope, "the number of groups")?;
    let exclusive = Exclusive { topology_key, label: &declared.label, spans_namespaces: false };
    for slot in slots.iter_mut().filter(|slot| groups > 0 && slot.count >= groups) {
        slot.parts = exclusive.parts(&format!("{:.50}", name_of(object)), groups, slot.count / groups);
    }
    Ok(())
}

fn evaluate(expression: &Expression, scope: &Scope, what: &str) -> Result<Value, BadField> {
    let fault = |cause| json::bad_field("/spec", format!("{what} is {expression:?}, which fails: {cause}"));
    expression.evaluate(scope).map_err(fault)
}

fn number(expression: &Expression, scope: &Scope, what: &str) -> Result<u32, BadField> {
    let value = evaluate(expression, scope, what)?;
    let number = value.as_u64().map(|number| number.try_into().unwrap_or(u32::MAX));
    number.ok_or_else(|| {
        json::bad_field("/spec", format!("{what} is {expression:?}, which gives no whole number from 0 up"))
    })
}

fn find<'a>(object: &'a Value, pointer: &str) -> Vec<Found<'a>> {
    let start = Found { value: object, entries: Vec::new() };
    let all =
        pointer.split('/').skip(1).fold(vec![start], |all, step| all.iter().flat_map(|it| it.step(step)).collect());
    all.into_iter().filter(|found| !found.value.is_null()).collect()
}

impl<'a> Found<'a> {
    fn step(&self, step: &str) -> Vec<Self> {
        if step != "*" {
            let value = self.value.pointer(&format!("/{step}"));
            return value.map(|value| Self { value, ..self.clone() }).into_iter().collect();
        }
        let items = json::items(self.value).iter().enumerate().map(|(index, item)| (index.to_string(), item));
        let fields = self.value.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field));
        let enter =
            |entry: (String, &'a Value)| Self { value: entry.1, entries: [&self.entries[..], &[entry]].concat() };
        items.chain(fields).map(enter).collect()
    }

    /// A pointer with this template's keys for its `*`.
    fn fill(&self, pointer: &str) -> String {
        let mut keys = self.entries.iter().map(|(key, _)| key.replace('~', "~0").replace('/', "~1"));
        pointer
            .split('/')
            .map(|step| if step == "*" { keys.next().unwrap_or_default() } else { step.to_owned() })
            .join("/")
    }

    /// Keys are in lower case, as Kueue and the operators' labels have them.
    fn name(&self, declared: &str) -> String {
        let of_entry = |(key, entry): &(String, &Value)| match entry["name"].as_str().filter(|name| !name.is_empty()) {
            _ if key.parse::<usize>().is_err() => key.to_lowercase(),
            Some(name) => name.to_owned(),
            // As Volcano names a task.
            None if declared.is_empty() => format!("default{key}"),
            None => key.clone(),
        };
        let own = Some(declared.to_owned()).filter(|name| !name.is_empty());
        let name = own.into_iter().chain(self.entries.iter().map(of_entry)).join("-");
        if name.is_empty() { MAIN.to_owned() } else { name }
    }
}
