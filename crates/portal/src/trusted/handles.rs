//! Who is calling, and where. Nothing has been checked yet.

use std::sync::{Arc, OnceLock};

use berth_cluster::{Api, Identity, Scope};
use berth_model::{history::EntryPoint, problem::Problem};

use super::{Portal, Settings};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClusterId(Arc<str>);

/// One caller's use of a [`Portal`].
pub struct Session {
    portal: Portal,
    via: EntryPoint,
    /// Without one, every use case answers [`Problem::SignedOut`].
    identity: Option<Identity>,
    /// The first of its writes whose outcome is unknown.
    pub(super) doubt: OnceLock<Problem>,
}

/// A caller on one cluster.
#[derive(Clone)]
pub struct ClusterHandle {
    pub(super) session: Arc<Session>,
    id: ClusterId,
    api: Arc<Api>,
    /// The entry of the history that its writes undo.
    pub(super) rolls_back: Option<i64>,
}

/// A caller in one namespace, which may not exist.
#[derive(Clone)]
pub struct NamespaceHandle {
    pub(crate) cluster: ClusterHandle,
    pub(crate) name: String,
}

impl ClusterId {
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }
}

impl Portal {
    pub fn session(&self, via: EntryPoint, identity: Option<Identity>) -> Arc<Session> {
        Arc::new(Session { portal: self.clone(), via, identity, doubt: OnceLock::new() })
    }
}

impl Session {
    pub fn cluster(self: &Arc<Self>, id: &ClusterId) -> Result<ClusterHandle, Problem> {
        if *id != self.portal.cluster {
            return Err(Problem::NotFound(format!("Cluster {}", id.0)));
        }
        let api = self.portal.api.acting_as(self.identity.as_ref()).into();
        Ok(ClusterHandle { session: Arc::clone(self), id: id.clone(), api, rolls_back: None })
    }
}

impl ClusterHandle {
    pub fn id(&self) -> &ClusterId {
        &self.id
    }

    pub fn namespace(&self, name: &str) -> NamespaceHandle {
        NamespaceHandle { cluster: self.clone(), name: name.to_owned() }
    }

    /// With the caller's rights.
    pub(crate) fn api(&self) -> &Api {
        &self.api
    }

    pub(crate) fn via(&self) -> EntryPoint {
        self.session.via
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.portal().settings
    }

    /// The same, but its writes are recorded as undoing this entry.
    pub(crate) fn rolling_back(&self, entry: i64) -> Self {
        Self { rolls_back: Some(entry), ..self.clone() }
    }

    pub fn require_sign_in(&self) -> Result<(), Problem> {
        self.identity().map(drop)
    }

    pub(super) fn identity(&self) -> Result<&Identity, Problem> {
        self.session.identity.as_ref().ok_or_else(Problem::signed_out)
    }

    pub(super) fn portal(&self) -> &Portal {
        &self.session.portal
    }
}

impl NamespaceHandle {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn scope(&self) -> Scope<&str> {
        Scope::Namespace(&self.name)
    }

    /// With the caller's rights.
    pub(crate) fn api(&self) -> &Api {
        self.cluster.api()
    }
}
