//! The inputs that send a launch through Kueue.

use leptos::prelude::*;

use crate::controls::{Card, Field, Fields, TextField};

/// The ids of the lists that the page holds: the namespace's queues, and the levels of topologies.
pub const QUEUES: &str = "queues";
pub const LEVELS: &str = "levels";

/// `topology` is for work of several pods.
pub fn fields(queue: Field<String>, topology: Option<Field<String>>) -> AnyView {
    let topology = topology.map(|field| {
        view! { <TextField field label="Keep pods within one" placeholder="Anywhere" offers=LEVELS /> }.into_any()
    });
    view! {
        <Card label="Kueue">
            <Fields><TextField field=queue label="Kueue queue" placeholder="None" offers=QUEUES /> {topology}</Fields>
        </Card>
    }
    .into_any()
}
