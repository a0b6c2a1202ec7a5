//! What can be done with a template.

use berth_model::{
    access::Ability,
    views::{Sample, Start, TemplateDetail, TemplateUser},
    words,
};
use leptos::prelude::*;

use crate::{
    components::{Allowed, Button, Confirm, bullets},
    forms::Intent,
    urls,
};

/// How many workloads a question names before it says "and 7 more".
const NAMED_USERS: usize = 5;
const KEEP_RUNNING: &str = "Deleting it leaves workloads running, and they can still be scaled and deleted.";

pub fn all(ns: &str, TemplateDetail { card, users, .. }: &TemplateDetail) -> AnyView {
    let (name, template) = (card.name().to_owned(), card.template.as_ref().ok());
    let link =
        |text: &'static str, start| view! { <a class="button" href=urls::template_editor(ns, &start)>{text}</a> };
    let changes = card.provenance.is_own().then(|| {
        let switch = template.map(|template| {
            let (intent, text) =
                if template.disabled { (Intent::Enable, "Enable") } else { (Intent::Disable, "Disable") };
            view! { <form method="post"><Allowed to=Ability::EditTemplates><Button intent text /></Allowed></form> }
        });
        let edit = link(if template.is_some() { "Edit" } else { "Repair" }, Start::Edit(name.clone()));
        view! { {edit} {switch} }
    });
    let copies = template.map(|_| {
        let (href, file) = (urls::template_export(ns, Some(&name)), format!("{name}.yaml"));
        view! { {link("Duplicate", Start::Copy(name.clone()))} <a class="button" href=href download=file>"Export"</a> }
    });
    let removal = card.provenance.is_own().then(|| view! { <form method="post">{delete(&name, users)}</form> });
    let launch = (template.is_some() && card.can_be_chosen())
        .then(|| view! { <a class="button primary" href=urls::launch_with(ns, &name)>"Launch with it"</a> });
    (changes, copies, removal, launch).into_any()
}

fn delete(name: &str, users: &Sample<TemplateUser>) -> AnyView {
    let (question, intent) = if users.total() == 0 {
        (format!("Delete the template {name}? No workload uses it."), Intent::Delete)
    } else {
        let named = users.first.iter().map(|user| user.workload.to_string());
        let all = words::list(named.chain(std::iter::repeat_n(String::new(), users.more)), NAMED_USERS);
        (format!("The template {name} is used by {all}. {KEEP_RUNNING}"), Intent::DeleteAnyway)
    };
    view! { <Allowed to=Ability::EditTemplates><Confirm text="Delete…" question answer="Delete template" intent /></Allowed> }.into_any()
}

/// Asks again, about workloads that took the template after the page was opened.
pub fn in_use(workloads: Vec<String>) -> AnyView {
    view! {
        <section class="card callout wait" aria-label="In use">
            <h2 role="alert">"Nothing was deleted, because the template is in use"</h2>
            {bullets(workloads)}
            <p class="muted">{KEEP_RUNNING}</p>
            <form method="post"><Button intent=Intent::DeleteAnyway text="Delete anyway" class="danger" /></form>
        </section>
    }
    .into_any()
}
