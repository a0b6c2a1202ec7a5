use berth_model::{template::Availability, workload::Standing};
use leptos::prelude::*;

use super::{Tag, Tone};

#[component]
pub fn AvailabilityTag(availability: Availability) -> impl IntoView {
    view! { <Tag tone=Tone::from(&availability) text=availability.to_string() /> }.into_any()
}

pub fn standing_tag(standing: Standing) -> AnyView {
    let (tone, text) = match standing {
        Standing::Current => (Tone::Ok, "current revision"),
        Standing::Outdated => (Tone::Wait, "older revision"),
        Standing::Gone => (Tone::Muted, "template deleted or broken"),
    };
    view! { <Tag tone text /> }.into_any()
}
