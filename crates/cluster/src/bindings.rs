//! Where a person might have rights. To ask the API server about each of thousands of namespaces would take too long.

use std::{future::ready, time::Duration};

use futures::StreamExt;
use itertools::Itertools;
use k8s_openapi::api::rbac::v1::{RoleBinding, Subject};
use kube::{
    ResourceExt,
    runtime::{
        WatchStreamExt,
        reflector::{self, Store},
        watcher,
    },
};
use tokio::{task::JoinSet, time::timeout};

use crate::{Api, Identity, watch::watch_config};

const LOAD_PATIENCE: Duration = Duration::from_secs(3);

/// The cluster's RoleBindings, watched until this is dropped.
pub struct Bindings {
    store: Store<RoleBinding>,
    _watch: JoinSet<()>,
}

impl Bindings {
    pub fn watch(api: &Api) -> Self {
        let (store, writer) = reflector::store();
        let events = watcher(kube::Api::<RoleBinding>::all(api.client.clone()), watch_config()).default_backoff();
        let events =
            events.modify(|binding| (binding.metadata.managed_fields, binding.metadata.annotations) = (None, None));
        let mut watch = JoinSet::new();
        watch.spawn(events.reflect(writer).for_each(|event| {
            event.err().into_iter().for_each(|error| tracing::warn!("cannot watch rolebindings: {error}"));
            ready(())
        }));
        Self { store, _watch: watch }
    }

    /// The namespaces with a binding for this person: by name, but last those that only bind a group of Kubernetes'
    /// own. It is a hint, and grants nothing. `None` if the bindings cannot be read.
    pub async fn namespaces_of(&self, person: &Identity) -> Option<Vec<String>> {
        timeout(LOAD_PATIENCE, self.store.wait_until_ready()).await.ok()?.ok()?;
        let bindings = self.store.state();
        let found = bindings.iter().filter_map(|binding| {
            let namespace = binding.namespace()?;
            let own = binding.subjects.iter().flatten().filter(|subject| names(subject, &namespace, person));
            Some((own.map(|subject| subject.kind == "Group" && subject.name.starts_with("system:")).min()?, namespace))
        });
        Some(found.sorted().map(|(_, namespace)| namespace).unique().collect())
    }
}

fn names(subject: &Subject, bound_in: &str, person: &Identity) -> bool {
    match subject.kind.as_str() {
        "Group" => person.is_in(&subject.name),
        "ServiceAccount" => {
            let account = person.user().strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
            account == Some((subject.namespace.as_deref().unwrap_or(bound_in), &subject.name))
        }
        _ => subject.name == person.user(),
    }
}
