//! Changes to the nodes, tried on a copy of the snapshot.

use berth_model::{
    access::Ability,
    fleet::{Outcome, Scenario, WhatIf},
    problem::Problem,
};
use berth_placement::forecast;
use berth_workloads::running;

use crate::{Member, compute};

impl Member {
    /// Every namespace's pods compete for room and are counted. Only those that the caller may read are named.
    pub async fn what_if(&self, scenario: Scenario) -> Result<WhatIf, Problem> {
        let snapshot = self.snapshot().await?;
        let readable = self.wherever(Ability::ReadPods).await?;
        compute(move || {
            let mut answer = forecast::what_if(&snapshot, &scenario, forecast::allowance(&snapshot))?;
            for Outcome { workloads, .. } in &mut answer.outcomes {
                workloads.retain(|one| readable.has(&one.namespace));
                workloads
                    .iter_mut()
                    .for_each(|one| one.controller = running::maker_of(&one.namespace, &one.pod, &snapshot));
            }
            Ok(answer)
        })
        .await
    }
}
