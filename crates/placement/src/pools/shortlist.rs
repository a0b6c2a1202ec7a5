//! The instance types among which Karpenter would choose for a pod, beyond those that have been seen.

use std::borrow::Cow;

use berth_k8s::Pod;
use berth_model::{
    pool::PoolSource,
    quantity::Quantity,
    resources::{self, CPU, EPHEMERAL_STORAGE, MEMORY, Resources},
    selector::{Relation, Requirement},
    words,
};
use itertools::Itertools;

use super::{Pool, Provider, Size, labelling::Wishes};
use crate::well_known::{self, INSTANCE_TYPE};

#[derive(Default)]
pub(super) struct Shortlist {
    /// The smallest that holds the pod, and a few larger ones. If none does, the one that comes nearest.
    pub sizes: Vec<Size>,
    /// As `name=amount`: what these were given because the pod asks for it, though their names do not tell.
    pub assumed: Vec<String>,
    /// Whether the pod or the pool names a type whose size Berth cannot tell.
    pub is_partial: bool,
    /// Why `minValues` is not met, as a clause that follows the pool's name.
    pub veto: Option<String>,
}

impl Pool {
    /// Whether Karpenter may launch a node for it that is larger than any that Berth knows.
    pub fn has_unknown_sizes(&self) -> bool {
        let is_known = |name: &String| {
            self.sizes.iter().any(|size| size.labels.get(INSTANCE_TYPE) == Some(name))
                || self.provider.is_some_and(|provider| provider.size(name).is_some())
        };
        let types = named(self.choices.iter(), INSTANCE_TYPE);
        let are_known = types.map_or(self.provider.is_some(), |types| types.iter().all(is_known));
        self.source == PoolSource::Karpenter && !are_known
    }

    pub(super) fn has_known_size(&self) -> bool {
        !self.sizes.is_empty() || self.provider.is_some()
    }

    /// The instance types that it may launch, if it is meant for accelerators: every one of them has some.
    pub(super) fn accelerated_types(&self) -> Vec<Size> {
        let Some(provider) = self.provider else { return Vec::new() };
        let (keys, (all, _)) = (provider.keys(), self.named_types(provider, &[]));
        let allowed = all.iter().filter(|size| passes(size, &keys, &|key, value| self.allows(key, value)));
        let is_accelerated = |size: &Size| size.allocatable.keys().any(|name| resources::is_accelerator(name));
        allowed.map(|size| is_accelerated(size).then(|| size.clone())).collect::<Option<_>>().unwrap_or_default()
    }

    /// The types that it or a pod names, or else the usual ones. Also whether one is named that Berth cannot tell.
    fn named_types(&self, provider: &Provider, wishes: &[Requirement]) -> (Cow<'static, [Size]>, bool) {
        let named = |key: &str| named(self.choices.iter().chain(wishes), key);
        let listed = match (named(INSTANCE_TYPE), named(&provider.family_label())) {
            (Some(types), _) => Some(types.iter().map(|name| Vec::from_iter(provider.size(name))).collect_vec()),
            (_, families) => families.map(|families| families.iter().map(|name| provider.sizes_in(name)).collect()),
        };
        listed.map_or((provider.usual().into(), false), |listed| {
            (listed.concat().into(), listed.iter().any(Vec::is_empty))
        })
    }

    pub(super) fn shortlist(&self, pod: &Pod, wishes: &Wishes) -> Shortlist {
        let Some(provider) = self.provider else {
            return Shortlist { veto: self.veto(wishes, None), ..Shortlist::default() };
        };
        let (keys, (all, is_partial)) = (provider.keys(), self.named_types(provider, wishes.requirements()));
        let passes = |size: &Size, test: &dyn Fn(&str, Option<&str>) -> bool| passes(size, &keys, test);
        let allowed = all.iter().filter(|size| passes(size, &|key, value| self.allows(key, value))).collect_vec();
        let wanted =
            allowed.iter().copied().filter(|size| passes(size, &|key, value| wishes.accept(key, value))).collect_vec();

        let (given, needs): (Resources, Resources) =
            pod.requests().into_iter().partition(|(name, amount)| is_untold(name, *amount));
        let lacks = |size: &Size| needs.iter().filter(|(name, needs)| amount(size, name) < **needs).count();
        let (fitting, mut small): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|size| lacks(size) == 0);
        let veto = self.veto(wishes, Some(fitting.as_slice()).filter(|_| !is_partial));
        if fitting.is_empty() && small.is_empty() && !is_partial {
            // The filters then say which of its wishes none of the pool's types meets.
            small = allowed
                .into_iter()
                .chain(provider.usual().iter().filter(|size| passes(size, &|key, value| self.allows(key, value))))
                .take(1)
                .collect();
        }
        let nearest = small.into_iter().filter(|_| fitting.is_empty()).max_by_key(|size| {
            (std::cmp::Reverse(lacks(size)), needs.keys().rev().map(|name| amount(size, name)).collect_vec())
        });
        let mut sizes = ladder(fitting).chain(nearest).cloned().collect_vec();
        sizes.iter_mut().for_each(|size| size.allocatable.extend(given.clone()));
        Shortlist {
            sizes,
            assumed: given.iter().map(|(name, amount)| format!("{name}={amount}")).collect(),
            is_partial,
            veto,
        }
    }

    /// `fitting` are the types that hold the pod, if all are known. Where no list bounds a key, there are values enough.
    fn veto(&self, wishes: &Wishes, fitting: Option<&[&Size]>) -> Option<String> {
        let named = |key: &str| named(self.choices.iter().chain(wishes.requirements()), key);
        self.min_values.iter().filter(|(key, _)| well_known::is_of_instance(key)).find_map(|(key, least)| {
            let offered =
                fitting.filter(|sizes| !sizes.is_empty() && sizes.iter().all(|size| size.labels.contains_key(key)));
            let values = match (offered, named(key)) {
                (Some(sizes), own) if own.is_some() || named(INSTANCE_TYPE).is_some() => {
                    sizes.iter().filter_map(|size| size.labels.get(key)).unique().count()
                }
                (_, own) => {
                    own?.iter().filter(|value| self.allows(key, Some(value)) && wishes.accept(key, Some(value))).count()
                }
            };
            (values < *least).then(|| {
                format!("has minValues {least} for {key}, and these pods leave it {}", words::count(values, "value"))
            })
        })
    }
}

fn passes(size: &Size, keys: &[String], test: &dyn Fn(&str, Option<&str>) -> bool) -> bool {
    keys.iter().all(|key| test(key, size.labels.get(key).map(String::as_str)))
}

/// The values of the shortest list for a key.
fn named<'a>(requirements: impl Iterator<Item = &'a Requirement>, key: &str) -> Option<&'a [String]> {
    let lists = requirements.filter(|one| one.operator == Relation::In && well_known::canonical(&one.key) == key);
    lists.map(|one| one.values.as_slice()).min_by_key(|values| values.len())
}

/// A node class sets the disk, and no name tells the network cards.
fn is_untold(resource: &str, amount: Quantity) -> bool {
    resource.starts_with("vpc.amazonaws.com/")
        || (resource == EPHEMERAL_STORAGE && amount > Quantity::mebibytes(17 << 10))
}

fn amount(size: &Size, resource: &str) -> Quantity {
    size.allocatable.get(resource).copied().unwrap_or_default()
}

/// From the smallest up, each at least twice the one before in CPU and memory. DaemonSets may crowd the first.
fn ladder(mut sizes: Vec<&Size>) -> impl Iterator<Item = &Size> {
    let devices = |size: &Size| size.allocatable.keys().filter(|name| resources::is_extended(name)).count();
    let fewest = sizes.iter().map(|size| devices(size)).min();
    sizes.retain(|size| Some(devices(size)) == fewest);
    sizes.sort_by_key(|size| (amount(size, CPU), amount(size, MEMORY)));
    let (largest, mut below) = (sizes.last().copied(), None::<&Size>);
    sizes.retain(|size| {
        let is_step =
            below.is_none_or(|below| [CPU, MEMORY].iter().all(|name| amount(size, name) >= amount(below, name) * 2));
        below = if is_step { Some(size) } else { below };
        is_step
    });
    sizes.into_iter().take(3).chain(largest).dedup_by(|a, b| std::ptr::eq(*a, *b))
}
