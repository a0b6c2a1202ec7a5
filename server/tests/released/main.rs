//! What earlier releases promised. Each has a folder here, which is never edited once it is out.
#![cfg(test)]

mod interfaces;
#[path = "../../../crates/store/tests/store/postgres.rs"]
mod postgres;
mod stored;
#[path = "../support/mod.rs"]
mod support;

use std::{fs, path::PathBuf};

fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released")).unwrap();
    let releases: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}
