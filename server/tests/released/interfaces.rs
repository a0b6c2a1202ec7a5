//! Operations, commands and flags may be added, but none may go.
//!
//! Each test leaves today's list in `target/tmp`, from where a release copies it into its folder.

use std::{collections::BTreeSet, fs, path::Path};

use crate::{
    releases,
    support::{Server, berth, operations, run},
};

fn check(file: &str, today: &BTreeSet<String>) {
    let lines: String = today.iter().flat_map(|line| [line, "\n"]).collect();
    fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(file), lines).unwrap();

    for release in releases() {
        let promised = fs::read_to_string(release.join(file)).unwrap();
        let gone: Vec<_> = promised.lines().filter(|line| !today.contains(*line)).collect();
        assert!(!promised.is_empty() && gone.is_empty(), "{} had {gone:#?}", release.display());
    }
}

#[tokio::test]
async fn every_released_operation_is_still_served_under_its_id() {
    let document = Server::without_cluster().await.get("/api/openapi.json").await.ok();
    let today = operations(&document)
        .map(|(method, path, operation)| format!("{path} {method} {}", operation["operationId"].as_str().unwrap()));
    check("operations.txt", &today.collect());
}

#[tokio::test]
async fn every_released_command_flag_and_variable_is_still_taken() {
    let overview = help("-h").await;
    let commands = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut today = BTreeSet::new();
    for command in commands.map_while(|line| line.split_whitespace().next()).filter(|command| *command != "help") {
        today.insert(command.to_owned());
        let help = help(&format!("{command} -h")).await;
        let options = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let flags = options.flat_map(|line| line.split(' ').take_while(|word| word.starts_with('-')));
        let flags = flags.filter_map(|flag| flag.split([',', '[', '=']).next());
        let variables = help.split("[env: ").skip(1).filter_map(|rest| rest.split(['=', ']']).next());
        let names = flags.filter(|flag| !["-h", "--help"].contains(flag)).chain(variables);
        today.extend(names.map(|name| format!("{command} {name}")));
    }
    check("commands.txt", &today);
}

async fn help(arguments: &str) -> String {
    run(berth().args(arguments.split(' ')), "").await.stdout
}
