//! What can be done with a template.

use berth_model::{
    access::Ability,
    template::{Start, TemplateDetail},
};
use leptos::prelude::*;

use crate::{
    components::Call,
    functions::commands::settings::{DeleteTemplate, SwitchTemplate},
    urls,
};

pub fn all(ns: &str, TemplateDetail { card, .. }: &TemplateDetail) -> AnyView {
    let (name, template) = (card.name().to_owned(), card.template.as_ref().ok());
    let link =
        |text: &'static str, start| view! { <a class="button" href=urls::template_editor(ns, &start)>{text}</a> };
    let changes = card.provenance.is_own().then(|| {
        let switch = template.map(|template| {
            let call = SwitchTemplate { namespace: ns.to_owned(), name: name.clone(), disabled: !template.disabled };
            Call::of(&call).form(Ability::EditTemplates, if template.disabled { "Enable" } else { "Disable" }, "")
        });
        let edit = link(if template.is_some() { "Edit" } else { "Repair" }, Start::Edit(name.clone()));
        view! { {edit} {switch} }
    });
    let copies = template.map(|_| {
        let (href, file) = (urls::template_export(ns, Some(&name)), format!("{name}.yaml"));
        view! { {link("Duplicate", Start::Copy(name.clone()))} <a class="button" href=href download=file>"Export"</a> }
    });
    let removal = card.provenance.is_own().then(|| {
        let call = DeleteTemplate { namespace: ns.to_owned(), name: name.clone(), plan: None };
        Call::of(&call).form(Ability::EditTemplates, "Delete…", "")
    });
    let launch = (template.is_some() && card.can_be_chosen())
        .then(|| view! { <a class="button primary" href=urls::launch_with(ns, &name)>"Launch with it"</a> });
    (changes, copies, removal, launch).into_any()
}
