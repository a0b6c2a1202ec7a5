//! A mirror for each kind of workload. No kind is watched twice.

use std::{
    collections::HashMap,
    future::ready,
    sync::{Mutex, PoisonError},
};

use berth_k8s::Resource;
use berth_workloads::kinds::{self, KindSpec};
use futures::StreamExt;
use tokio::task::JoinSet;

use super::mirror::{Mirror, Reflector};
use crate::{Api, watch::watch_forever};

pub(super) struct Workloads {
    api: Api,
    /// The mirrors, and the watches that only they need.
    mirrors: Mutex<(HashMap<Resource, Mirror>, JoinSet<()>)>,
}

impl Workloads {
    pub fn new(api: &Api) -> Self {
        Self { api: api.clone(), mirrors: Mutex::default() }
    }

    /// For a resource that the snapshot watches: what to show its events to, if it is a kind of workload.
    pub fn share(&self, resource: &Resource) -> Option<Reflector> {
        let (mirror, reflector) = Mirror::new(kinds::ALL.iter().find(|kind| kind.resource == *resource)?);
        self.mirrors.lock().unwrap_or_else(PoisonError::into_inner).0.insert(resource.clone(), mirror);
        Some(reflector)
    }

    /// Any other kind is watched from the moment that someone first lists it.
    pub fn of(&self, kind: &'static KindSpec) -> Mirror {
        let (mirrors, watches) = &mut *self.mirrors.lock().unwrap_or_else(PoisonError::into_inner);
        let watch = || {
            let (mirror, mut reflector) = Mirror::new(kind);
            watches.spawn(watch_forever(self.api.clone(), &kind.resource, None).for_each(move |event| {
                reflector.apply(&event);
                ready(())
            }));
            mirror
        };
        mirrors.entry(kind.resource.clone()).or_insert_with(watch).clone()
    }
}
