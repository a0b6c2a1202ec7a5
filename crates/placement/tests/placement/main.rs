#![cfg(test)]

mod admission;
mod caveats;
mod census;
mod filters;
mod fixtures;
mod forecast;
mod index;
mod layers;
mod packing;
mod pools;
