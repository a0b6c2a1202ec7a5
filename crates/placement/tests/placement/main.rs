#![cfg(test)]

mod fixtures;
mod forecast;
mod index;
mod layers;
