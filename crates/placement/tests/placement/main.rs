#![cfg(test)]

mod admission;
mod caveats;
mod filters;
mod fixtures;
mod forecast;
mod index;
mod layers;
mod packing;
