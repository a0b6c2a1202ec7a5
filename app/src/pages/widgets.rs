//! Parts of the launch page that a host can show alone.

use berth_model::{
    forms::{JobForm, LaunchForm},
    problem::{FieldErrors, Problem},
    views::{Freshness, LaunchPreview, TemplateCard},
};
use leptos::prelude::*;
use leptos_meta::Title;

use crate::{
    components::{ForecastPanel, TemplatePicker, loaded, problem_panel},
    live,
    server::{ask, list_templates, preview_launch},
};

/// `template` is the one chosen at first.
#[component]
pub fn TemplatesWidget(ns: String, template: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let load = move |freshness| ask(list_templates(ns.get_value(), freshness));
    loaded(
        move || load(Freshness::Latest),
        move |first: Vec<TemplateCard>| {
            let (cards, chosen) = (RwSignal::new(first), RwSignal::new(template));
            live::follow(move || load(Freshness::Watched), move |reply| _ = reply.map(|fresh| cards.set(fresh)));
            let cards = Memo::new(move |_| cards.get());
            let has_choices = move || cards.read().iter().any(TemplateCard::can_be_chosen);
            view! {
            <Title text="Templates" />
            <section class="card" aria-label="Templates" on:change=move |event| chosen.set(event_target_value(&event))>
                <TemplatePicker name="template" cards chosen=chosen.into() errors=FieldErrors::default().into() open=true />
                <p class="muted" hidden=has_choices>"This namespace has no template to choose."</p>
            </section>
        }
        .into_any()
        },
    )
}

/// The forecast for a Job of `pods` pods, or of one if that is blank.
#[component]
pub fn ForecastWidget(ns: String, template: String, pods: String) -> impl IntoView {
    let starter = JobForm::starter(&template);
    let job = if pods.is_empty() { starter } else { JobForm { pods, ..starter } };
    let (ns, form) = (StoredValue::new(ns), StoredValue::new(LaunchForm::Job(job)));
    let load = move || ask(preview_launch(ns.get_value(), form.get_value()));
    loaded(load, move |first: LaunchPreview| {
        let (preview, obstacle) = (RwSignal::new(first), RwSignal::new(None::<Problem>));
        live::follow(load, move |reply| obstacle.set(reply.map(|fresh| preview.set(fresh)).err()));
        let preview = Memo::new(move |_| preview.read().workloads.first().cloned());
        view! {
            <Title text="Forecast" />
            {move || obstacle.get().map(problem_panel)}
            <div class="stack" class:outdated=move || obstacle.read().is_some()>
                <ForecastPanel preview action=Callback::new(|_| None) />
            </div>
        }
        .into_any()
    })
}
