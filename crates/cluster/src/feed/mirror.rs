//! The workloads of one kind as a list shows them, kept current by a watch.

use std::{collections::BTreeMap, mem, sync::Arc, time::Duration};

use berth_model::problem::Problem;
use berth_workloads::{kinds::KindSpec, listed::Listed};
use kube::{ResourceExt, runtime::watcher::Event};
use tokio::{sync::watch, time::timeout};

use crate::{Scope, packed::Packed, watch::Watched};

/// How long a reader waits for the first listing.
const LOAD_PATIENCE: Duration = Duration::from_secs(5);

/// By namespace and name.
type Workloads = BTreeMap<(String, String), Arc<Listed>>;

#[derive(Clone)]
pub(super) struct Mirror(watch::Receiver<Result<Workloads, Problem>>);

/// The writer's side of a [`Mirror`].
pub(super) struct Reflector {
    kind: KindSpec,
    listing: Workloads,
    published: watch::Sender<Result<Workloads, Problem>>,
}

impl Mirror {
    pub fn new(kind: KindSpec) -> (Self, Reflector) {
        let (published, workloads) = watch::channel(Err(Problem::Loading));
        (Self(workloads), Reflector { kind, listing: Workloads::new(), published })
    }

    pub fn is_not_installed(&self) -> bool {
        matches!(*self.0.borrow(), Err(Problem::NotInstalled(_)))
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<Arc<Listed>> {
        self.0.borrow().as_ref().ok()?.get(&(namespace.to_owned(), name.to_owned())).cloned()
    }

    /// Fails while the watch does, so it never gives what it knows to be out of date.
    pub async fn within(mut self, scope: Scope<&str>) -> Result<Vec<Arc<Listed>>, Problem> {
        _ = timeout(LOAD_PATIENCE, self.0.wait_for(|workloads| !matches!(workloads, Err(Problem::Loading)))).await;
        let workloads = self.0.borrow();
        let rest = workloads.as_ref().map_err(Clone::clone)?.range((scope.as_field().to_owned(), String::new())..);
        Ok(rest.take_while(|((namespace, _), _)| scope.contains(namespace)).map(|(_, one)| one.clone()).collect())
    }
}

impl Reflector {
    pub fn apply(&mut self, event: &Watched) {
        match event {
            Ok(Event::Init) => self.listing.clear(),
            Ok(Event::InitApply(object)) => {
                self.listing.extend(self.reduce(object).map(|listed| (key(object), listed)))
            }
            Ok(Event::InitDone) => _ = self.published.send_replace(Ok(mem::take(&mut self.listing))),
            Ok(Event::Apply(object)) => self.set(object, self.reduce(object)),
            Ok(Event::Delete(object)) => self.set(object, None),
            Err(problem) => _ = self.published.send_replace(Err(problem.clone())),
        }
    }

    /// Nearly every pod has a controller, and is then not even unpacked.
    fn reduce(&self, object: &Packed) -> Option<Arc<Listed>> {
        let controller = object.owner_references().iter().find(|owner| owner.controller == Some(true));
        let controller = controller.map(|owner| berth_k8s::qualified(&owner.kind, &owner.api_version));
        Listed::may_stand_alone(&self.kind, controller.as_deref())
            .then(|| Listed::of(&self.kind, object.unpack()))?
            .map(Arc::new)
    }

    fn set(&self, object: &Packed, listed: Option<Arc<Listed>>) {
        self.published.send_modify(|workloads| match (workloads, listed) {
            (Ok(workloads), Some(listed)) => _ = workloads.insert(key(object), listed),
            (Ok(workloads), None) => _ = workloads.remove(&key(object)),
            (Err(_), _) => {}
        });
    }
}

fn key(object: &Packed) -> (String, String) {
    (object.namespace().unwrap_or_default(), object.name_any())
}
