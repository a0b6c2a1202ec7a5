//! The API server's rules for the fields that placement reads. A dry run at submission covers the rest.

use berth_k8s::{LabelSelector, PodSpec, Relation, Requirement, Requirements};
use berth_model::{
    names,
    quantity::Quantity,
    resources::{self, CPU, EPHEMERAL_STORAGE, MEMORY},
};
use itertools::Itertools;

pub(super) fn faults(spec: &PodSpec) -> Vec<String> {
    let mut faults = Faults::default();
    for container in spec.all_containers() {
        faults.check_resources(&format!("container {}", container.name), &container.resources);
    }
    faults.check_pod_resources(spec);
    faults.check_device_claims(spec);
    faults.check_ports(spec);
    faults.check_nodes(spec);
    faults.check_neighbours(spec);
    faults.0
}

#[derive(Default)]
struct Faults(Vec<String>);

impl Faults {
    fn unless(&mut self, holds: bool, fault: impl FnOnce() -> String) {
        self.0.extend((!holds).then(fault));
    }

    fn advise(&mut self, checked: names::Checked, subject: impl FnOnce() -> String) {
        self.0.extend(
            checked.err().map(|advice| format!("{} is not valid ({})", subject(), advice.trim_end_matches('.'))),
        );
    }

    fn check_resources(&mut self, subject: &str, Requirements { requests, limits }: &Requirements) {
        let amounts = || requests.iter().chain(limits).unique();
        for (name, amount) in amounts() {
            let is_known = [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&name.as_str()) || resources::is_huge_pages(name);
            self.unless(is_known || name.contains('/'), || {
                format!("{subject} asks for {name}, which is no resource; a device has a domain, like nvidia.com/gpu")
            });
            self.unless(*amount >= Quantity::ZERO, || format!("{subject} asks for a negative amount of {name}"));
            self.unless(amount.is_whole() || !resources::is_extended(name), || {
                format!("{subject} asks for {amount} {name}, which comes only in whole numbers")
            });
            if let Some(size) = name.strip_prefix("hugepages-") {
                let rest =
                    size.parse::<Quantity>().ok().and_then(|size| amount.to_units().checked_rem(size.to_units()));
                self.unless(rest == Some(0), || {
                    format!("{subject} asks for {amount} of {name}, which is no whole number of pages")
                });
                self.unless(amounts().any(|(name, _)| name == CPU || name == MEMORY), || {
                    format!("{subject} asks for {name} without CPU or memory")
                });
            }
        }
        for (name, request) in requests {
            let is_exact = resources::is_extended(name) || resources::is_huge_pages(name);
            match limits.get(name) {
                None if is_exact => {
                    self.0.push(format!("{subject} requests {request} {name} and needs an equal limit"))
                }
                Some(limit) if is_exact && limit != request => {
                    self.0.push(format!("{subject} requests {request} {name}, which must equal its limit of {limit}"))
                }
                Some(limit) if request > limit => {
                    self.0.push(format!("{subject} requests {request} {name}, more than its limit of {limit}"))
                }
                _ => {}
            }
        }
    }

    fn check_pod_resources(&mut self, spec: &PodSpec) {
        let Requirements { requests, limits } = &spec.resources;
        if spec.resources.is_empty() {
            return;
        }
        self.unless(spec.os.as_ref().is_none_or(|os| os.name != "windows"), || {
            "a Windows pod cannot have resources of its own".to_owned()
        });
        self.check_resources("the pod", &spec.resources);
        for name in requests.keys().chain(limits.keys()).unique() {
            self.unless(name == CPU || name == MEMORY || resources::is_huge_pages(name), || {
                format!("{name} can be set only on containers")
            });
        }
        for (name, sum) in spec.peak(|container| container.resources.requests.clone()) {
            self.unless(requests.get(&name).is_none_or(|own| sum <= *own), || {
                format!("the containers request {sum} {name}, more than the pod")
            });
        }
        for container in &spec.containers {
            for (name, limit) in &container.resources.limits {
                self.unless(limits.get(name).is_none_or(|own| limit <= own), || {
                    format!("container {} has a higher {name} limit than the pod", container.name)
                });
            }
        }
    }

    fn check_device_claims(&mut self, spec: &PodSpec) {
        for claim in &spec.resource_claims {
            self.unless(claim.resource_claim_name.is_empty() != claim.resource_claim_template_name.is_empty(), || {
                format!("{} in resourceClaims needs either resourceClaimName or resourceClaimTemplateName", claim.name)
            });
        }
        let repeated = spec.resource_claims.iter().map(|claim| &claim.name).duplicates();
        self.0.extend(repeated.map(|name| format!("{name} is listed twice in resourceClaims")));
    }

    fn check_ports(&mut self, spec: &PodSpec) {
        // Init containers run one at a time, so each is checked by itself.
        for together in spec.init_containers.chunks(1).chain([spec.containers.as_slice()]) {
            let ports = together.iter().flat_map(|container| &container.ports);
            let held = ports.filter_map(|port| Some((port.on_host(spec.host_network)?, &port.host_ip)));
            self.0.extend(held.duplicates().map(|(held, _)| format!("the host port {} is listed twice", held.port)));
        }
        for port in spec.containers.iter().flat_map(|container| &container.ports).filter(|_| spec.host_network) {
            self.unless([0, port.container_port].contains(&port.host_port), || {
                format!("on the host's network the host port {} must equal its container port", port.host_port)
            });
        }
    }

    fn check_nodes(&mut self, spec: &PodSpec) {
        for (key, value) in &spec.node_selector {
            self.advise(names::label_key(key).and_then(|()| names::label_value(value)), || {
                format!("the node selector {key}={value}")
            });
        }
        for toleration in &spec.tolerations {
            self.advise(toleration.check(), || format!("the toleration {toleration}"));
        }
        let Some(affinity) = spec.node_affinity() else { return };
        self.unless(!affinity.node_selector_terms.is_empty(), || "the required node affinity has no term".to_owned());
        for term in &affinity.node_selector_terms {
            term.match_expressions.iter().for_each(|requirement| self.check_requirement(requirement));
            for field in &term.match_fields {
                let is_valid = field.key == "metadata.name"
                    && field.values.len() == 1
                    && matches!(field.operator, Relation::In | Relation::NotIn);
                self.unless(is_valid, || {
                    format!("matchFields has {field}, but takes only metadata.name with In or NotIn and one value")
                });
            }
        }
    }

    fn check_neighbours(&mut self, spec: &PodSpec) {
        for term in spec.pod_affinity().iter().chain(spec.anti_affinity()) {
            let has_keys = !term.match_label_keys.is_empty() || !term.mismatch_label_keys.is_empty();
            self.check_term(&term.topology_key, term.label_selector.as_ref(), has_keys);
        }
        for spread in &spec.topology_spread_constraints {
            let key = &spread.topology_key;
            self.check_term(key, spread.label_selector.as_ref(), !spread.match_label_keys.is_empty());
            self.unless(spread.max_skew > 0, || format!("the spread over {key} needs a maxSkew above 0"));
            self.unless(spread.is_hard() || spread.when_unsatisfiable == "ScheduleAnyway", || {
                format!("the spread over {key} needs whenUnsatisfiable: DoNotSchedule or ScheduleAnyway")
            });
            self.unless(spread.min_domains.is_none_or(|least| least > 0 && spread.is_hard()), || {
                format!("the spread over {key} can have minDomains only above 0 and with DoNotSchedule")
            });
        }
        let spreads =
            spec.topology_spread_constraints.iter().map(|spread| (&spread.topology_key, &spread.when_unsatisfiable));
        self.0.extend(spreads.duplicates().map(|(key, _)| format!("the spread over {key} is listed twice")));
    }

    fn check_term(&mut self, topology_key: &str, selector: Option<&LabelSelector>, has_label_keys: bool) {
        self.unless(!topology_key.is_empty(), || "an affinity term or a spread has no topologyKey".to_owned());
        self.unless(selector.is_some() || !has_label_keys, || {
            "matchLabelKeys and mismatchLabelKeys need a labelSelector".to_owned()
        });
        for requirement in selector.iter().flat_map(|selector| &selector.match_expressions) {
            self.check_requirement(requirement);
            self.unless(!matches!(requirement.operator, Relation::Gt | Relation::Lt), || {
                format!("{requirement} can select only nodes")
            });
        }
    }

    fn check_requirement(&mut self, requirement @ Requirement { key, operator, values }: &Requirement) {
        let (holds, needs) = match operator {
            Relation::In | Relation::NotIn => (!values.is_empty(), "at least one value"),
            Relation::Exists | Relation::DoesNotExist => (values.is_empty(), "no values"),
            Relation::Gt | Relation::Lt => (values.len() == 1, "exactly one value"),
        };
        self.unless(holds, || format!("the operator {operator:?} on {key} takes {needs}"));
        let checked =
            names::label_key(key).and_then(|()| values.iter().try_for_each(|value| names::label_value(value)));
        self.advise(checked, || format!("the requirement {requirement}"));
    }
}
