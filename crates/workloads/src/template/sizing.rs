//! What a template's defaults, ranges and limits make of a container's own amounts.

use berth_k8s::Requirements;
use berth_model::{
    layers::{Conflict, Field, Layer, ResourceKey},
    quantity::Quantity,
    resources::Resources,
    template::Template,
};

/// The size that the template asks for: the container's own amount where that is in range, and the default elsewhere.
pub(crate) fn asked_by(template: &Template, own: &Requirements) -> Requirements {
    let (mut size, requests) = (Requirements::default(), requests_of(own, Some(template)));
    for name in template.resource_names() {
        let (range, asked) = (template.ranges.get(name), requests.get(name).copied());
        let request = asked.filter(|asked| range.is_some_and(|range| range.contains(*asked)));
        let request = request.unwrap_or(template.default_of(name));
        if request.is_zero() && asked.is_none() {
            continue;
        }
        let usual = template.limits.get(name).map_or(request, |limit| request.max(*limit));
        let limit = own.limits.get(name).copied();
        let limit = limit
            .filter(|limit| *limit >= request && range.is_some_and(|range| range.contains(*limit) || *limit <= usual));
        size.requests.insert(name.to_owned(), request);
        size.limits.insert(name.to_owned(), limit.unwrap_or(usual));
    }
    size
}

/// A limit stands for a missing request, unless it is the one that the template gives beside a request.
pub(crate) fn requests_of(own: &Requirements, template: Option<&Template>) -> Resources {
    let is_templates =
        |name: &String| template.is_some_and(|template| template.limits.get(name) == own.limits.get(name));
    let mut requests = own.effective_requests();
    requests.retain(|name, _| own.requests.contains_key(name) || !is_templates(name));
    requests
}

/// Forgets each resource that the template does not accept as it is, so that the template's is written over it.
/// Gives zeros for those, which hold where the template's default is none.
pub(crate) fn give_way(own: &mut Requirements, template: &Template) -> Resources {
    let (asked, requests) = (asked_by(template, own), requests_of(own, Some(template)));
    let mut zeros = Resources::new();
    for (name, request) in &asked.requests {
        let differs = |own: Option<_>, asked| own.is_some_and(|own| Some(own) != asked);
        if differs(requests.get(name), Some(request)) || differs(own.limits.get(name), asked.limits.get(name)) {
            own.requests.remove(name);
            own.limits.remove(name);
            zeros.insert(name.clone(), Quantity::ZERO);
        }
    }
    zeros
}

/// What conflicts with a ranged resource is the range, and not its default.
pub(crate) fn name_ranges(conflicts: &mut [Conflict], template: &Template) {
    for conflict in conflicts.iter_mut().filter(|conflict| conflict.field == Field::Resources) {
        let range = template.ranges.get(ResourceKey::parse(&conflict.key).resource());
        if let Some((range, value)) =
            range.zip(conflict.values.iter_mut().find(|one| one.from.layer == Layer::Template))
        {
            value.value = range.to_string();
        }
    }
}
