#![cfg(test)]

mod admission;
mod caveats;
mod census;
mod devices;
mod filters;
mod fixtures;
mod forecast;
mod gaps;
mod hardware;
mod index;
mod layers;
mod make_room;
mod map;
mod overview;
mod packing;
mod pools;
mod releases;
mod scheduler;
mod what_if;
