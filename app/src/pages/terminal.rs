//! How to get the `berth` command, and sign it in.

use std::env::consts::{ARCH, OS};

use leptos::prelude::*;

use crate::{
    components::{PageHeader, copy_as},
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    visit.cluster.require_sign_in()?;
    let login = copy_as::line(&["berth", "login", &copy_as::server(&visit), "-n", &visit.ns]);
    let day = "berth gpus\n\
        berth run ddp --image IMAGE --gpus H100:8 --nodes 2 -- torchrun train.py\n\
        berth ls\n\
        berth logs ddp --follow";
    Page::show(view! {
        <PageHeader title="Command line" about="It talks to this Berth, and needs no kubeconfig" />
        <section class="card" aria-label="Download">
            <h2>"1. Download it"</h2>
            <p>{format!("This is the very program that serves this page, for {OS} on {ARCH}.")}</p>
            <p><a class="button primary" href=urls::binary() download="berth">"Download berth"</a></p>
            <pre class="listing" tabindex="0">"install -D ~/Downloads/berth ~/.local/bin/berth"</pre>
        </section>
        <section class="card" aria-label="Sign in">
            <h2>"2. Sign in"</h2>
            <pre class="listing" tabindex="0">{login}</pre>
        </section>
        <section class="card" aria-label="Launch">
            <h2>"3. Launch"</h2>
            <pre class="listing" tabindex="0">{day}</pre>
            <p class="muted">"Each launch form can also be copied as its command."</p>
        </section>
    })
}
