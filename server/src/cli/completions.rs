use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, output::print};

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics when a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "berth", &mut script);
        print(String::from_utf8(script)?)
    }
}
