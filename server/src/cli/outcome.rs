//! What a command says of a plan.

use std::process::ExitCode;

use berth_model::{
    cluster::ClusterForecast,
    forecast::{Forecast, Verdict},
    plan::{ConsequenceCode, Effect, Plan},
    problem::Problem,
};

use super::{
    output::print,
    report::{Plain, Report},
    table::Table,
};

pub fn ranking(clusters: &[ClusterForecast]) -> Table {
    let rows = clusters.iter().map(|it| [it.cluster.clone(), it.verdict.to_string(), it.reason.clone()]);
    Table::new(["CLUSTER", "VERDICT", "WHY"], rows)
}

pub fn print_changes(plan: &Plan) -> anyhow::Result<()> {
    let changes = plan.items.iter().filter_map(|step| Some(format!("{}\n{}\n", step.warning()?, step.diff)));
    print(Plain(changes.collect::<String>()))
}

/// `is_shown` if [`print_changes`] has told what follows from the changes.
pub fn print_done(plan: &Plan, mood: &str, is_shown: bool) -> anyhow::Result<()> {
    let runs = |forecast: &&Forecast| {
        !plan.leading_to(ConsequenceCode::NothingRuns).any(|it| it.kind == forecast.kind && it.name == forecast.name)
    };
    if !plan.ranking.is_empty() {
        print(format_args!("{}\n", ranking(&plan.ranking)))?;
    }
    let place = plan.cluster.as_ref().map(|cluster| format!(" on {cluster}")).unwrap_or_default();
    plan.forecasts.iter().filter(runs).try_for_each(|forecast| print(format_args!("{}\n", Report(forecast))))?;
    for step in &plan.items {
        print(Plain(format_args!("{step} {mood}{}{place}\n", step.effect.done())))?;
        // The forecast above has said what becomes of a new workload.
        let is_told = step.effect == Effect::Create || (is_shown && step.warning().is_some());
        let mut untold = step.consequences.iter().filter(|_| !is_told);
        untold.try_for_each(|consequence| print(Plain(format_args!("  {}\n", consequence.message))))?;
    }
    Ok(())
}

/// A forecast that stands in the way is an answer, and any other problem an error.
pub fn print_refusal(problem: Problem) -> anyhow::Result<ExitCode> {
    let Problem::Refused(forecast) = problem else { return Err(problem.into()) };
    let can_force = forecast.verdict == Verdict::Unschedulable || forecast.is_presumed_rejected();
    let hint = if can_force { " With --force it is submitted all the same." } else { "" };
    print(format_args!("{}\nNothing was written.{hint}\n", Report(&forecast))).map(|()| ExitCode::FAILURE)
}
