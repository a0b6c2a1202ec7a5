//! What importing a file would make of each template in it.

use axum::http::Method;
use berth_model::{
    problem::Problem,
    template::{ImportForm, ImportItem},
};
use leptos::prelude::*;

use crate::{
    components::{
        AvailabilityTag, bullets,
        copy_as::{self, CopyAs, Input},
        effect_tag, template_facts, unified_diff,
    },
    forms::Preview,
    urls,
    visit::Visit,
};

pub fn of(visit: &Visit, found: Result<Vec<ImportItem>, Problem>) -> Preview {
    super::assemble(visit, &ImportForm::default(), found, |items, preview| {
        let path = format!("namespaces/{}/template-import", urls::escape(&visit.ns));
        let curl = copy_as::curl(visit, Method::POST, &path, Input::File("templates.yaml"));
        let items =
            if items.is_empty() { nothing_yet() } else { items.into_iter().map(item).collect_view().into_any() };
        preview.panels.effects = (items, CopyAs { yaml: None, curl, cli: None }.view()).to_html();
    })
}

fn nothing_yet() -> AnyView {
    view! {
        <section class="card empty">
            <h2>"Paste or upload templates"</h2>
            <p class="muted">
                "Berth reads templates' ConfigMaps and Open Data Hub's hardware profiles. Each is shown here before \
                anything is written."
            </p>
        </section>
    }
    .into_any()
}

fn item(ImportItem { template, effect, diff, lost, availability }: ImportItem) -> AnyView {
    let why = availability.why().map(|why| view! { <p class="muted">{why.to_owned()}</p> });
    let name =
        (!template.display_name.is_empty()).then(|| view! { <code class="muted">{template.name.clone()}</code> });
    let lost =
        (!lost.is_empty()).then(|| view! { <div class="banner"><b>"Lost or filled in"</b>{bullets(lost)}</div> });
    view! {
        <section class="card" aria-label=format!("Template {}", template.name)>
            <div class="row">
                <h2 class="large">{template.title().to_owned()}</h2>
                {name}
                {effect_tag(effect)}
                <span class="end"><AvailabilityTag availability /></span>
            </div>
            {why}
            <dl class="facts">{template_facts::terms(&template)}</dl>
            {lost}
            {diff.map(unified_diff)}
        </section>
    }
    .into_any()
}
