//! Changes to the nodes, tried on a copy of the snapshot.

use berth_model::{
    access::Ability,
    problem::Problem,
    views::{Scenario, WhatIf},
};
use berth_placement::forecast;

use crate::{Session, compute};

impl Session {
    /// Every namespace's pods compete for room and are counted. Only those that the caller may read are named.
    pub async fn what_if(&self, namespace: &str, scenario: Scenario) -> Result<WhatIf, Problem> {
        let snapshot = self.snapshot_of(namespace).await?;
        let scope = self.scope(Ability::ReadPods, namespace).await?;
        compute(move || {
            let mut answer = forecast::what_if(&snapshot, &scenario, forecast::allowance(&snapshot))?;
            answer.outcomes.iter_mut().for_each(|outcome| outcome.workloads.retain(|one| scope.has(&one.namespace)));
            Ok(answer)
        })
        .await
    }
}
