use serde::{Deserialize, Serialize};

use crate::{
    StringMap,
    cluster::TaintChoice,
    form::{Basis, Pair, PlacementForm, selector_rows, ticks_and_rows},
    pool::PoolGrant,
    problem::FieldErrors,
    taints::Toleration,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyForm {
    pub basis: Basis,
    pub node_selector: Vec<Pair>,
    pub tolerations: Vec<String>,
    pub ticked: Vec<String>,
}

impl PolicyForm {
    pub fn new(revision: String, selector: StringMap, tolerations: &[Toleration], offered: &[TaintChoice]) -> Self {
        let (ticked, tolerations) = ticks_and_rows(tolerations, offered);
        Self { basis: Basis::on(revision), node_selector: selector_rows(&selector), tolerations, ticked }
    }

    /// With a pool's labels in place of any of the same keys, and its taints tolerated too.
    #[must_use]
    pub fn granting(&self, grant: &PoolGrant, offered: &[TaintChoice]) -> Self {
        let (mut selector, mut tolerations) = self.read_placement(&mut FieldErrors::default());
        selector.extend(grant.selector.clone());
        let barring: Vec<_> =
            grant.taints.iter().filter(|taint| !tolerations.iter().any(|one| one.tolerates(taint))).collect();
        tolerations.extend(barring.into_iter().map(Toleration::from));
        Self { basis: self.basis.clone(), ..Self::new(String::new(), selector, &tolerations, offered) }
    }
}

impl PlacementForm for PolicyForm {
    fn node_selector(&self) -> &[Pair] {
        &self.node_selector
    }

    fn tolerations(&self) -> &[String] {
        &self.tolerations
    }

    fn ticked(&self) -> &[String] {
        &self.ticked
    }
}
