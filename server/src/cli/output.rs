//! Writing to standard output.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
    process::ExitCode,
};

use berth_model::{
    forecast::Forecast,
    workload::{PodState, Why},
};
use berth_workloads::yaml;
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::{
    outcome::ranking,
    report::{Report, WhyReport},
};
use crate::web::Placements;

#[derive(Args)]
pub struct ForecastOutput {
    /// How to print each forecast
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: ReportFormat,
}

#[derive(Args)]
pub struct ReportOutput {
    /// How to print the report
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: ReportFormat,
}

#[derive(Args)]
pub struct ObjectOutput {
    /// How to print each object
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: ObjectFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReportFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum ObjectFormat {
    Yaml,
    Json,
}

impl ForecastOutput {
    pub fn print(&self, forecasts: &[Forecast]) -> anyhow::Result<()> {
        for (index, forecast) in forecasts.iter().enumerate() {
            match self.output {
                ReportFormat::Text => print(format_args!("{}{}", if index > 0 { "\n" } else { "" }, Report(forecast)))?,
                ReportFormat::Json => print_json(forecast)?,
            }
        }
        Ok(())
    }

    /// As text, only the best cluster has its forecasts.
    pub fn print_placements(&self, placements: &Placements) -> anyhow::Result<()> {
        let ReportFormat::Text = self.output else { return print_json(placements) };
        print(format_args!("{}\n", ranking(&placements.items)))?;
        placements.items.first().map_or(Ok(()), |best| self.print(&best.forecasts))
    }

    /// The status is success unless the pod would go on waiting.
    pub fn print_why(&self, why: &Why) -> anyhow::Result<ExitCode> {
        match self.output {
            ReportFormat::Text => print(WhyReport(why))?,
            ReportFormat::Json => print_json(why)?,
        }
        Ok(match &why.state {
            PodState::Waiting(forecast) if !forecast.verdict.starts() => ExitCode::FAILURE,
            _ => ExitCode::SUCCESS,
        })
    }
}

impl ReportOutput {
    pub fn print(&self, report: &(impl Display + Serialize)) -> anyhow::Result<()> {
        match self.output {
            ReportFormat::Text => print(report),
            ReportFormat::Json => print_json(report),
        }
    }
}

impl ObjectOutput {
    pub fn print(&self, object: &impl Serialize) -> anyhow::Result<()> {
        match self.output {
            ObjectFormat::Yaml => print(format_args!("---\n{}", yaml::print(object)?)),
            ObjectFormat::Json => print_json(object),
        }
    }
}

fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

/// Colours are dropped unless it is a terminal. A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match anstream::stdout().write_all(text.to_string().as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
