#![cfg(test)]

mod fixtures;
mod job;
mod policy;
mod ray;
mod render;
mod snapshot_file;
mod suggestions;
mod template;
