//! Changes to the nodes, tried on a copy of the snapshot.

use berth_model::{
    access::Ability,
    fleet::{Outcome, Scenario, WhatIf},
    problem::{FieldErrors, Problem},
};
use berth_placement::{forecast, snapshot::Snapshot};
use berth_workloads::running;

use crate::{Member, Pace};

impl Member {
    /// Every namespace's pods compete for room and are counted. Only those that the caller may read are named.
    pub async fn what_if(&self, scenario: Scenario) -> Result<WhatIf, Problem> {
        let Scenario { cordon, remove, add, count } = scenario.clone();
        let whole =
            self.shared(Pace::OnRequest, vec![cordon, remove, add, count], move |snapshot| whole(&scenario, snapshot));
        let (whole, readable) = tokio::try_join!(whole, self.wherever(Ability::ReadPods))?;
        let mut answer = Result::clone(&whole)?;
        for Outcome { workloads, .. } in &mut answer.outcomes {
            workloads.retain(|one| readable.has(&one.namespace));
        }
        Ok(answer)
    }
}

fn whole(scenario: &Scenario, snapshot: &Snapshot) -> Result<WhatIf, FieldErrors> {
    let mut answer = forecast::what_if(snapshot, scenario)?;
    for one in answer.outcomes.iter_mut().flat_map(|outcome| &mut outcome.workloads) {
        one.controller = running::maker_of(&one.namespace, &one.pod, snapshot);
    }
    Ok(answer)
}
