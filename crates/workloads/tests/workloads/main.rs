#![cfg(test)]

mod fixtures;
mod forms;
mod job;
mod kinds;
mod kuberay;
mod policy;
mod ray;
mod reading;
mod render;
mod snapshot_file;
mod suggestions;
mod template;
mod template_layer;
