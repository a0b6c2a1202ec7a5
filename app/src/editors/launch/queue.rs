//! The inputs that send a launch through Kueue.

use leptos::prelude::*;

use crate::controls::{Entry, Field, card, input, side_by_side};

/// The ids of the lists that the page holds: the namespace's queues, and the levels of topologies.
pub const QUEUES: &str = "queues";
pub const LEVELS: &str = "levels";

/// `topology` is for work of several pods.
pub fn fields(queue: Field<String>, topology: Option<Field<String>>) -> AnyView {
    let topology = topology.map(|field| input(Entry::OneOf(LEVELS), field, "Keep pods within one", "Anywhere"));
    let inputs = [input(Entry::OneOf(QUEUES), queue, "Kueue queue", "None")].into_iter().chain(topology);
    card("Kueue", None, vec![side_by_side(inputs.collect())])
}
