use serde::{Deserialize, Serialize};

use crate::{
    StringMap,
    cluster::TaintChoice,
    form::{Basis, Form, PlacementForm},
    pool::PoolGrant,
    problem::FieldErrors,
    taints::Toleration,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyForm {
    pub basis: Basis,
    #[serde(flatten)]
    pub placement: PlacementForm,
}

impl PolicyForm {
    pub fn new(revision: String, selector: StringMap, tolerations: &[Toleration], offered: &[TaintChoice]) -> Self {
        Self { basis: Basis::on(revision), placement: PlacementForm::of(&selector, tolerations, offered) }
    }

    /// With a pool's labels in place of any of the same keys, and its taints tolerated too.
    #[must_use]
    pub fn granting(&self, grant: &PoolGrant, offered: &[TaintChoice]) -> Self {
        let (mut selector, mut tolerations) = self.placement.read(&mut FieldErrors::default());
        selector.extend(grant.selector.clone());
        let barring: Vec<_> =
            grant.taints.iter().filter(|taint| !tolerations.iter().any(|one| one.tolerates(taint))).collect();
        tolerations.extend(barring.into_iter().map(Toleration::from));
        Self { basis: self.basis.clone(), placement: PlacementForm::of(&selector, &tolerations, offered) }
    }
}

impl Form for PolicyForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        let mut errors = FieldErrors::default();
        self.placement.read(&mut errors);
        errors
    }
}
