//! Who is calling, and where. Nothing has been checked yet.

use std::sync::{Arc, OnceLock};

use berth_cluster::{Api, Identity, Scope};
use berth_model::{history::EntryPoint, problem::Problem};

use super::{Portal, Sending, Settings, Site};
use crate::Domain;

/// One caller's use of a [`Portal`].
pub struct Session {
    pub(super) portal: Portal,
    via: EntryPoint,
    /// Who they are on the first cluster. Without one, every use case answers [`Problem::SignedOut`].
    pub(super) identity: Option<Identity>,
    /// The first of its writes whose outcome is unknown.
    pub(super) doubt: OnceLock<Problem>,
}

/// A caller on one cluster.
#[derive(Clone)]
pub struct ClusterHandle {
    pub(super) session: Arc<Session>,
    pub(super) site: Arc<Site>,
    /// Who they are on this cluster.
    pub(super) identity: Option<Arc<Identity>>,
    pub(super) api: Arc<Api>,
    /// The entry of the history that its writes undo.
    pub(super) rolls_back: Option<i64>,
    /// Set once this cluster has been chosen for a submission, which has counted ever since.
    pub(super) sending: Option<Arc<Sending>>,
}

/// A caller in one namespace, which may not exist.
#[derive(Clone)]
pub struct NamespaceHandle {
    pub(crate) cluster: ClusterHandle,
    pub(crate) name: String,
}

impl Portal {
    pub fn session(&self, via: EntryPoint, identity: Option<Identity>) -> Arc<Session> {
        Arc::new(Session { portal: self.clone(), via, identity, doubt: OnceLock::new() })
    }
}

impl Session {
    /// The one for requests that name none.
    pub fn first_cluster(self: &Arc<Self>) -> ClusterHandle {
        self.on(&self.portal.first, self.identity.clone())
    }

    pub fn has_several(&self) -> bool {
        self.portal.has_several()
    }

    pub(super) fn on(self: &Arc<Self>, site: &Arc<Site>, identity: Option<Identity>) -> ClusterHandle {
        ClusterHandle {
            session: self.clone(),
            site: site.clone(),
            api: site.api.acting_as(identity.as_ref()).into(),
            identity: identity.map(Arc::new),
            rolls_back: None,
            sending: None,
        }
    }
}

impl ClusterHandle {
    pub fn name(&self) -> &str {
        &self.site.name
    }

    /// Its name, where there are several.
    pub fn label(&self) -> Option<&str> {
        self.site.label()
    }

    /// The same caller, for the other clusters.
    pub fn session(&self) -> &Arc<Session> {
        &self.session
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
        &self.site().settings
    }

    pub(crate) fn open_domain(&self) -> Option<&Domain> {
        self.session.portal.open_domain()
    }

    /// The same, but its writes are recorded as undoing this entry.
    pub(crate) fn rolling_back(&self, entry: i64) -> Self {
        Self { rolls_back: Some(entry), ..self.clone() }
    }

    pub fn require_sign_in(&self) -> Result<(), Problem> {
        self.identity().map(drop)
    }

    pub(super) fn identity(&self) -> Result<&Identity, Problem> {
        self.identity.as_deref().ok_or_else(Problem::signed_out)
    }

    pub(super) fn site(&self) -> &Arc<Site> {
        &self.site
    }
}

impl NamespaceHandle {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Unlike its name, no other cluster's namespace has it.
    pub(crate) fn qualified_name(&self) -> String {
        self.cluster.site.qualified(&self.name)
    }

    pub fn scope(&self) -> Scope<&str> {
        Scope::Namespace(&self.name)
    }

    /// With the caller's rights.
    pub(crate) fn api(&self) -> &Api {
        self.cluster.api()
    }
}
