//! The workloads that use a template.

use std::{collections::HashSet, sync::Arc};

use berth_model::{paging::Sample, problem::Problem, template::TemplateUser};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{listed::Listed, render, template::catalog};

use crate::{Member, compute};

pub(super) struct Users {
    pub visible: Vec<TemplateUser>,
    /// How many more there are that the caller may not list.
    pub hidden: usize,
}

impl Users {
    pub fn sample(self) -> Sample<TemplateUser> {
        let Sample { first, more } = self.visible.into_iter().collect();
        Sample { first, more: more + self.hidden }
    }
}

impl Member {
    /// In the catalog's namespace, those of every namespace.
    pub(super) async fn template_users(&self, name: &str, snapshot: &Snapshot) -> Result<Users, Problem> {
        let (listed, mut all) = if catalog::namespace(snapshot) == Some(self.name()) {
            let (_, readable) = self.readable_pods().await?;
            (self.cluster.workloads_among(&readable).await, self.cluster.workloads_to_count().await)
        } else {
            (self.cluster.stored_workloads(self.scope()).await, Vec::new())
        };
        let mut listed = match listed {
            Err(Problem::Forbidden(_)) => Vec::new(),
            listed => listed?,
        };
        let (home, name, snapshot) = (self.name.clone(), name.to_owned(), snapshot.clone());
        compute(move || {
            for workloads in [&mut listed, &mut all] {
                workloads.retain(|workload| workload.mentions(&name));
            }
            let shown = catalog::named(&home, &name, &snapshot).pop().map(|offer| offer.config_map);
            let user = |listed: &Arc<Listed>| {
                // A namespace that is no longer offered it has none of this name.
                let found = catalog::find(&listed.namespace, &name, &snapshot);
                found.is_none_or(|found| Some(found) == shown).then_some(())?;
                let uses =
                    render::template_uses(&listed.kind, &listed.object(), &listed.namespace, &snapshot).into_iter();
                let standing = uses.filter(|one| one.template == name).map(|one| one.standing).max()?;
                Some(TemplateUser { namespace: listed.namespace.clone(), workload: listed.name.clone(), standing })
            };
            let seen: HashSet<_> = listed.iter().map(|it| (&it.namespace, &it.name.kind, &it.name.name)).collect();
            let unseen = all.iter().filter(|it| !seen.contains(&(&it.namespace, &it.name.kind, &it.name.name)));
            Ok(Users { visible: listed.iter().filter_map(user).collect(), hidden: unseen.filter_map(user).count() })
        })
        .await
    }
}
