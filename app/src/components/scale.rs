//! The box for a pod set's number of replicas.

use berth_browser::functions::{Failure, Setback};
use berth_model::{
    access::Ability,
    problem::{FieldErrors, Problem},
};
use leptos::prelude::*;

use super::{Call, allowed, setback};
use crate::controls::{Field, TextField};

pub const INPUT: &str = "replicas";

pub fn form(pod_set: &str, replicas: u32, scale: Call) -> AnyView {
    view! {
        <form class="fields scale" method="post">
            {setback::slot(&slot(pod_set), input(pod_set, replicas.to_string(), &FieldErrors::default()))}
            {allowed(Ability::Scale, scale.button("Scale", ""))}
        </form>
    }
    .into_any()
}

pub fn mistake(pod_set: &str, typed: String, errors: FieldErrors) -> Failure {
    let html = input(pod_set, typed, &errors).to_html();
    Failure::Setback(Setback { slot: slot(pod_set), ..setback::about(&Problem::Invalid(errors), html) })
}

fn input(pod_set: &str, text: String, errors: &FieldErrors) -> AnyView {
    let (field, id) = (Field::fixed(INPUT, text, errors), format!("replicas-{pod_set}"));
    view! { <TextField field id label="Replicas" numeric=true /> }.into_any()
}

fn slot(pod_set: &str) -> String {
    format!("scale-{pod_set}")
}
