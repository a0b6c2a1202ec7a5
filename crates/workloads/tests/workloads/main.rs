#![cfg(test)]

mod fixtures;
mod policy;
mod ray;
mod render;
mod template;
