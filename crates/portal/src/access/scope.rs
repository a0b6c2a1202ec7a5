//! The namespaces that a page about the whole cluster may name.

use std::collections::BTreeSet;

use berth_model::{access::Ability, problem::Problem};
use futures::future::try_join_all;

use crate::Session;

#[derive(Clone)]
pub(crate) enum Scope {
    All,
    /// `is_cut` if the caller has more namespaces than were asked about.
    Only {
        names: BTreeSet<String>,
        is_cut: bool,
    },
}

impl Scope {
    pub fn has(&self, namespace: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only { names, .. } => names.contains(namespace),
        }
    }
}

impl Session {
    /// Where the caller has an ability. `current` is always asked about.
    pub(crate) async fn scope(&self, ability: Ability, current: &str) -> Result<Scope, Problem> {
        if self.can(ability, "").await? {
            return Ok(Scope::All);
        }
        let own = self.namespaces("").await?;
        let review = async |name: String| Ok::<_, Problem>(self.can(ability, &name).await?.then_some(name));
        let reviews: Vec<_> = own.names.into_iter().chain([current.to_owned()]).map(review).collect();
        Ok(Scope::Only { names: try_join_all(reviews).await?.into_iter().flatten().collect(), is_cut: own.has_more })
    }
}
