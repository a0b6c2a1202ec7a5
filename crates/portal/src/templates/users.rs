//! The workloads that use a template.

use berth_model::{problem::Problem, template::TemplateUser};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{render, template::catalog};

use crate::{Member, Scope, compute};

impl Member {
    /// In the catalog's namespace, those of every namespace.
    pub(super) async fn template_users(&self, name: &str, snapshot: &Snapshot) -> Result<Vec<TemplateUser>, Problem> {
        let namespace = self.name();
        let is_shared = catalog::namespace(snapshot) == Some(namespace);
        let workloads = match self.cluster.stored_workloads(if is_shared { Scope::Cluster } else { self.scope() }).await
        {
            Err(Problem::Forbidden(_)) => Vec::new(),
            listed => listed?,
        };
        let (home, name, snapshot) = (namespace.to_owned(), name.to_owned(), snapshot.clone());
        compute(move || {
            let shown = catalog::named(&home, &name, &snapshot).pop().map(|offer| offer.config_map);
            let users = workloads.iter().filter_map(|listed| {
                let object = listed.object();
                let namespace = object["metadata"]["namespace"]
                    .as_str()
                    .filter(|at| catalog::find(at, &name, &snapshot) == shown)?;
                let uses = render::template_uses(listed.kind, &object, namespace, &snapshot).into_iter();
                let standing = uses.filter(|one| one.template == name).map(|one| one.standing).max()?;
                Some(TemplateUser { namespace: namespace.to_owned(), workload: listed.name.clone(), standing })
            });
            Ok(users.collect())
        })
        .await
    }
}
