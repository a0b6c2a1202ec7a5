//! The `berth` binary: the command line, and the web server behind `serve` and `sandbox`.

mod cli;
mod logs;
mod web;

use std::process::ExitCode;

use self::logs::LogFormat;

/// The exit status of a command that could not answer.
const TROUBLE: u8 = 2;

/// Rendering a page nests deeply, and in a debug build each frame is large.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let cli = cli::Cli::from_arguments();
    let log_format = cli.log_format;
    logs::start(log_format);
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(cli.run())).unwrap_or_else(|error| {
        match log_format {
            LogFormat::Text => eprintln!("error: {}", cli::Plain(one_line(&error))),
            LogFormat::Json => tracing::error!("{}", one_line(&error)),
        }
        ExitCode::from(TROUBLE)
    })
}

/// An error and its causes, without those that an earlier message has already quoted.
fn one_line(error: &anyhow::Error) -> String {
    let add = |line: String, cause: String| if line.contains(&cause) { line } else { format!("{line}: {cause}") };
    error.chain().map(ToString::to_string).reduce(add).unwrap_or_default()
}
