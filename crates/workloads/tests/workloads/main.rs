#![cfg(test)]

mod chart;
mod controllers;
mod drift;
mod fixtures;
mod forms;
mod head;
mod job;
mod kinds;
mod kueue_check;
mod limits;
mod policy;
mod pool_suggestions;
mod queue;
mod ray;
mod reading;
mod render;
mod rule;
mod running;
mod snapshot_file;
mod state;
mod suggestions;
mod template;
mod template_layer;
mod validity;
mod volumes;
mod webhook;
