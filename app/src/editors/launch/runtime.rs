//! The inputs that a Job and a Ray job share.

use berth_model::launch::RuntimeForm;
use leptos::prelude::*;

use crate::{
    controls::{Card, Field, TextField, add_button, field, pair_rows},
    forms::List,
};

pub fn fields(form: Field<RuntimeForm>) -> AnyView {
    view! {
        <Card label="Environment" about="Variables that the pods get.">
            {pair_rows(field!(form.env), List::Env, "variable", ["Variable", "Value"])}
            {add_button(List::Env, "Add variable")}
        </Card>
        <Card label="Storage" about="Volumes to mount.">
            <TextField field=field!(form.shared_memory) label="Shared memory" placeholder="GiB at /dev/shm, like 2" />
            {pair_rows(field!(form.claims), List::Claims, "volume claim", ["Claim", "Mount path"])}
            {add_button(List::Claims, "Add volume claim")}
        </Card>
        <Card label="Identity">
            <TextField field=field!(form.service_account) label="Service account" placeholder="default" />
        </Card>
    }
    .into_any()
}
