//! What earlier releases promised. Each has a folder here, which is never edited once it is out.
#![cfg(test)]

mod interfaces;
#[path = "../support/mod.rs"]
mod support;
