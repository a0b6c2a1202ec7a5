#![cfg(test)]

mod fixtures;
mod forms;
mod job;
mod kinds;
mod kuberay;
mod kueue_check;
mod policy;
mod queue;
mod ray;
mod reading;
mod render;
mod rule;
mod snapshot_file;
mod suggestions;
mod template;
mod template_layer;
mod webhook;
