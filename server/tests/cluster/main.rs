//! The `berth` binary, run as a process. Tests that need a control plane start a real one of their own.
#![cfg(test)]

mod chart;
mod checklist;
mod clusters;
mod commands;
mod connections;
mod copy;
mod declared;
mod doctor;
mod embedding;
mod faults;
mod forecasts;
mod gpus;
mod guards;
mod guides;
mod history;
mod idle;
mod kuberay;
mod launch;
mod limits;
mod monitoring;
mod openapi;
mod plans;
mod policy;
mod pools;
#[path = "../../../crates/store/tests/store/postgres.rs"]
mod postgres;
mod queues;
mod release;
mod rules;
mod sign_in;
mod submit;
#[path = "../support/mod.rs"]
mod support;
mod templates;
mod tenants;
mod troubles;
mod webhook;
mod why;
mod workloads;
