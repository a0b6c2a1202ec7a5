//! The inputs that send a launch through Kueue.

use berth_model::launch::QueueChoices;
use leptos::prelude::*;

use crate::controls::{Card, Field, Fields, TextField, datalist};

const QUEUES: &str = "queues";
const LEVELS: &str = "levels";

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

pub fn offers(QueueChoices { queues, levels }: QueueChoices) -> [AnyView; 2] {
    [(QUEUES, queues), (LEVELS, levels)]
        .map(|(id, names)| datalist(id.to_owned(), names.into_iter().map(|name| (name, None)).collect()))
}
