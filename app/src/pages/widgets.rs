//! Parts of the launch page that a host can show alone.

use berth_model::{
    launch::{LaunchForm, WorkForm},
    problem::FieldErrors,
    template::{Freshness, TemplateCard, TemplateChoice},
};
use leptos::prelude::*;

use crate::{
    appearance::Appearance,
    components::{Remedies, Title, forecast_panel},
    controls::{Field, template_picker},
    visit::{Page, Reply, Visit},
};

/// The query's `template` is the one chosen at first.
pub async fn templates(visit: Visit) -> Reply {
    provide_context(Title("Templates".to_owned()));
    let cards = visit.namespace.member().await?.template_cards(Freshness::Watched).await?;
    let chosen = Field::fixed("template", visit.query("template"), &FieldErrors::default());
    let has_choices = cards.iter().any(TemplateCard::can_be_chosen);
    Page::show(view! {
        <form data-filter=""><section class="card" aria-label="Templates">
            {template_picker(chosen, Signal::stored(TemplateChoice::all(&cards)), true)}
            {(!has_choices).then(|| view! { <p class="muted">"This namespace has no template to choose."</p> })}
            {Appearance::current().inputs()}
        </section></form>
    })
}

/// The forecast for a Job of the query's `pods` pods, or of one.
pub async fn forecast(visit: Visit) -> Reply {
    provide_context(Title("Forecast".to_owned()));
    let (starter, pods) = (WorkForm::starter(None, visit.query("template")), visit.query("pods").to_owned());
    let job = if pods.is_empty() { starter } else { WorkForm { pods, ..starter } };
    let preview = visit.namespace.member().await?.preview_launch(&LaunchForm::Job(job)).await?;
    Page::show(preview.workloads.into_iter().next().map(|preview| forecast_panel(preview, "", Remedies::Told)))
}
