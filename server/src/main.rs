//! The `berth` binary: the command line, and the web server behind `serve` and `sandbox`.

mod cli;
mod web;

use std::{io::IsTerminal, process::ExitCode};

use tracing_subscriber::EnvFilter;

/// The exit status of a command that could not answer.
const TROUBLE: u8 = 2;

/// Rendering a page nests deeply, and in a debug build each frame is large.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let filter = EnvFilter::try_from_env("BERTH_LOG").unwrap_or_else(|_| EnvFilter::new("berth=info"));
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(std::io::stderr);
    logs.with_ansi(std::io::stderr().is_terminal()).init();

    let cli = cli::Cli::from_arguments();
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(cli.run())).unwrap_or_else(|error| {
        eprintln!("error: {}", one_line(&error));
        ExitCode::from(TROUBLE)
    })
}

/// An error and its causes, without those that an earlier message has already quoted.
fn one_line(error: &anyhow::Error) -> String {
    let add = |line: String, cause: String| if line.contains(&cause) { line } else { format!("{line}: {cause}") };
    error.chain().map(ToString::to_string).reduce(add).unwrap_or_default()
}
