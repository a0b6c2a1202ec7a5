//! Berth as kubectl's plugin. The name that the binary is called by tells what kubectl wants.

use std::{env, ffi::OsString, path::Path, process};

use clap::{Arg, Command, CommandFactory, FromArgMatches};
use itertools::Itertools;

use super::{Cli, output::print};

const PLUGIN: &str = "kubectl-berth";
/// kubectl takes these before a command as well as after it.
const KUBECTL_FLAGS: [&str; 4] = ["-n", "--namespace", "--context", "--kubeconfig"];

impl Cli {
    /// Like clap's `parse`, it ends the process once it has given help, completions or an error.
    pub fn from_arguments() -> Self {
        let mut words = env::args_os().collect_vec();
        let mut command = Self::command();
        if let Some((program, arguments)) = words.split_first_mut() {
            match Path::new(program).file_name().and_then(|name| name.to_str()) {
                Some(PLUGIN) => {
                    command = command.bin_name("kubectl berth");
                    put_command_first(arguments);
                }
                Some("kubectl_complete-berth") => process::exit(print(complete(command, arguments)).is_err().into()),
                _ => {}
            }
        }
        Self::from_arg_matches(&command.get_matches_from(words)).unwrap_or_else(|error| error.exit())
    }
}

/// Whether this runs as `kubectl berth`.
pub fn is_kubectls() -> bool {
    env::args_os().next().is_some_and(|program| Path::new(&program).ends_with(PLUGIN))
}

fn put_command_first(arguments: &mut [OsString]) {
    let mut position = 0;
    while let Some(word) = arguments.get(position).and_then(|word| word.to_str()) {
        match KUBECTL_FLAGS.iter().find_map(|flag| word.strip_prefix(flag)) {
            Some("") => position += 2,
            Some(_) => position += 1,
            None => break,
        }
    }
    if let Some(head) = arguments.get_mut(..=position) {
        head.rotate_right(1);
    }
}

/// The choices for the last word, one on each line, and then Cobra's directive: 4 forbids offering files.
fn complete(mut root: Command, words: &mut [OsString]) -> String {
    root.build();
    let Some((partial, before)) = words.split_last_mut() else { return ":0\n".to_owned() };
    put_command_first(before);
    let partial = partial.to_string_lossy();
    let command = before.first().and_then(|name| root.find_subcommand(name)).unwrap_or(&root);
    let choices = match before.last().and_then(|word| flag_awaiting_value(command, word.to_str()?)) {
        Some(flag) => flag.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect_vec(),
        None if partial.starts_with('-') => {
            command.get_arguments().filter_map(Arg::get_long).map(|name| format!("--{name}")).collect()
        }
        None => command.get_subcommands().map(|command| command.get_name().to_owned()).collect(),
    };
    let directive = if choices.is_empty() { ":0\n" } else { ":4\n" };
    choices.iter().map(String::as_str).filter(|choice| choice.starts_with(&*partial)).chain([directive]).join("\n")
}

fn flag_awaiting_value<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let is_meant = |flag: &Arg| {
        flag.get_long().is_some_and(|name| word == format!("--{name}"))
            || flag.get_short().is_some_and(|letter| word == format!("-{letter}"))
    };
    command.get_arguments().find(|flag| is_meant(flag) && flag.get_action().takes_values())
}
