//! The inputs for variables, secrets and volumes.

use berth_model::launch::RuntimeForm;
use leptos::prelude::*;

use crate::{
    controls::{Entry, Field, add_button, all, card, field, fold, input, pair_rows, pair_rows_of, side_by_side, text},
    forms::List,
};

/// The id of the page's list of the namespace's volume claims.
pub const CLAIMS: &str = "claims";

pub fn fields(form: Field<RuntimeForm>) -> AnyView {
    let variables = vec![
        pair_rows(field!(form.env), List::Env, "variable", ["Variable", "Value"]),
        pair_rows_of(
            [Entry::Text, Entry::Secret],
            field!(form.secrets),
            List::Secrets,
            "secret",
            ["Secret variable", "Secret value"],
        ),
        pair_rows(
            field!(form.secret_refs),
            List::SecretRefs,
            "stored secret",
            ["Variable from a Secret", "Secret/key"],
        ),
        side_by_side(vec![
            add_button(List::Env, "Add variable"),
            add_button(List::Secrets, "Add secret"),
            add_button(List::SecretRefs, "Use a stored secret"),
        ]),
    ];
    let volumes = vec![
        pair_rows_of(
            [Entry::OneOf(CLAIMS), Entry::Text],
            field!(form.claims),
            List::Claims,
            "volume claim",
            ["Claim", "Mount path"],
        ),
        add_button(List::Claims, "Add volume claim"),
        side_by_side(vec![
            text(field!(form.volume_size), "Make missing claims", "GiB each, like 100"),
            text(field!(form.storage_class), "Storage class", "The default"),
        ]),
        text(field!(form.shared_memory), "Shared memory", "GiB at /dev/shm"),
    ];
    let login = side_by_side(vec![
        text(field!(form.registry_user), "Registry user", ""),
        input(Entry::Secret, field!(form.registry_password), "Registry password", ""),
    ]);
    let is_set = |it: &RuntimeForm| {
        [&it.registry_user, &it.registry_password, &it.service_account].iter().any(|it| !it.is_empty())
    };
    let access = all([login, text(field!(form.service_account), "Service account", "default")]);
    all([
        card("Environment", Some("A secret goes into a Secret, and is never shown again."), variables),
        card("Storage", Some("Volumes outlive what is launched here."), volumes),
        fold("Private images and identity", Signal::derive(move || form.with(is_set)), access),
    ])
}
