//! The common reasons for which the API server refuses a workload or its pods. A dry run, where there is one, decides.

use berth_k8s::ResourceQuota;
use berth_model::{
    forecast::{Code, Finding},
    names,
};
use berth_placement::{pod_set::Origin, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::Value;

use super::proofread::{MOST_REMARKS, Remark};
use crate::{
    json::{self, items},
    kinds::{Check, Fault, Form, Slot, faults, name_fault},
    render::Rendered,
};

pub(super) fn remarks(Rendered { kind, object, slots, workload, .. }: &Rendered) -> Vec<Remark> {
    let remark = |code, pod_set: Option<&String>, (pointer, advice): Fault| Remark {
        pod_set: pod_set.cloned(),
        ..Remark::fatal(code, json::dotted(&pointer), format!("{advice}."))
    };
    let own =
        [name_fault(names::subdomain(&workload.name)), of_labels(object, ""), kind.hooks().faults(object)].concat();
    let own =
        own.into_iter().unique_by(|(pointer, _)| pointer.clone()).map(|fault| remark(Code::InvalidObject, None, fault));
    let pods = slots.iter().filter(|slot| matches!(slot.form, Form::Template)).flat_map(|slot| {
        of_pod(object, slot).into_iter().map(|fault| remark(Code::InvalidPod, Some(&slot.name), fault))
    });
    own.chain(pods).take(MOST_REMARKS).collect()
}

/// A workload that has pods exists, and takes no more of a quota on its kind. Pods are counted with their resources.
pub(super) fn full_quotas(Rendered { kind, pod_sets, namespace, .. }: &Rendered, snapshot: &Snapshot) -> Vec<Finding> {
    let (resource, is_new) = (kind.resource(), pod_sets.iter().all(|set| set.replaces.is_empty()));
    let line = format!("count/{}.{}", resource.plural, resource.group());
    let quotas = snapshot.within::<ResourceQuota>(namespace);
    let full = quotas.filter(|quota| is_new && quota.hard().get(&line).is_some_and(|hard| quota.used(&line) >= *hard));
    full.map(|quota| {
        Code::ObjectQuota.says(format!(
            "The quota {} has no {line} left, so a new {} will be refused.",
            quota.metadata.name, resource.kind
        ))
    })
    .collect()
}

fn of_labels(object: &Value, at: &str) -> Vec<Fault> {
    let at = format!("{at}/metadata/labels");
    let labels = object.pointer(&at).and_then(Value::as_object).into_iter().flatten();
    let faults = labels.filter_map(|(key, value)| {
        let advice =
            names::label_key(key).and_then(|()| names::label_value(value.as_str().unwrap_or_default())).err()?;
        Some((
            at.clone(),
            format!("has {key}={}, which is not valid. {}", json::text(value), advice.trim_end_matches('.')),
        ))
    });
    faults.collect()
}

fn of_pod(object: &Value, slot: &Slot) -> Vec<Fault> {
    let at = slot.spec("");
    let spec = object.pointer(&at).unwrap_or(&Value::Null);
    let listed = |lists: &'static [&str]| {
        let lists =
            lists.iter().flat_map(|list| (0..).zip(items(&spec[list])).map(move |(index, item)| (list, index, item)));
        lists.map(|(list, index, item): (_, usize, _)| (format!("{at}/{list}/{index}"), item)).collect_vec()
    };
    let (containers, volumes) = (listed(&["containers", "initContainers"]), listed(&["volumes"]));
    let mountable =
        items(&spec["volumes"]).iter().chain(&slot.supplied_volumes).map(|volume| &volume["name"]).collect_vec();
    let restarts = spec["restartPolicy"].as_str();
    let is_known = matches!(restarts, None | Some("" | "Always" | "OnFailure" | "Never"));

    let mut all = faults(&at, [(!is_known, "restartPolicy", "must be Always, OnFailure or Never")]);
    all.extend(of_labels(object, &slot.template).into_iter().filter(|_| slot.origin == Origin::Controller));
    for named in [&containers, &volumes] {
        let bad =
            named.iter().filter_map(|(at, item)| Some((at, names::dns_label(&json::text(&item["name"]), 63).err()?)));
        all.extend(
            bad.map(|(at, advice)| (format!("{at}/name"), format!("is not valid. {}", advice.trim_end_matches('.')))),
        );
        let twins = named.iter().duplicates_by(|(_, item)| item["name"].as_str());
        all.extend(twins.map(|(at, _)| (format!("{at}/name"), "comes twice".to_owned())));
    }
    all.extend(containers.iter().flat_map(|(at, container)| of_container(at, container, &mountable)));
    all
}

fn of_container(at: &str, container: &Value, volumes: &[&Value]) -> Vec<Fault> {
    let image = container["image"].as_str().unwrap_or_default();
    let pulls = matches!(container["imagePullPolicy"].as_str(), None | Some("" | "Always" | "IfNotPresent" | "Never"));
    let mounts = items(&container["volumeMounts"]);
    let rules = [
        (image.is_empty(), "image", "is required"),
        (image != image.trim(), "image", "has a space at its start or its end"),
        (!pulls, "imagePullPolicy", "must be Always, IfNotPresent or Never"),
        (
            !mounts.iter().map(|mount| mount["mountPath"].as_str()).all_unique(),
            "volumeMounts",
            "has one mountPath twice",
        ),
    ];
    let mut all = faults(at, rules);
    let mut check = |list: &str, rules: &dyn Fn(&Value) -> Vec<Check<'static>>| {
        for (index, item) in items(&container[list]).iter().enumerate() {
            all.extend(faults(&format!("{at}/{list}/{index}"), rules(item)));
        }
    };
    let is_blank = |value: &Value| value.is_null() || value == "";
    for (list, path) in [("volumeMounts", "mountPath"), ("volumeDevices", "devicePath")] {
        check(list, &|mount| {
            vec![
                (!volumes.contains(&&mount["name"]), "name", "names no volume of the pod"),
                (is_blank(&mount[path]), path, "is required"),
            ]
        });
    }
    check("env", &|variable| {
        let is_twice = !is_blank(&variable["value"]) && variable["valueFrom"].is_object();
        vec![(is_blank(&variable["name"]), "name", "is required"), (is_twice, "valueFrom", "does not go with a value")]
    });
    check("ports", &|port| {
        let is_name = is_blank(&port["name"]) || names::dns_label(&json::text(&port["name"]), 15).is_ok();
        vec![
            (
                port["containerPort"].as_u64().is_none_or(|number| number == 0),
                "containerPort",
                "must be from 1 to 65535",
            ),
            (!is_name, "name", "takes at most 15 lowercase letters, digits and '-'"),
        ]
    });
    for probe in
        ["livenessProbe", "readinessProbe", "startupProbe"].into_iter().filter(|probe| container[probe].is_object())
    {
        let ways = ["exec", "httpGet", "tcpSocket", "grpc"].into_iter().filter(|way| container[probe][way].is_object());
        all.extend(faults(at, [(ways.count() != 1, probe, "needs exactly one of exec, httpGet, tcpSocket and grpc")]));
    }
    all
}
