//! The forecast beside a launch form. It knows nothing of the form or of the kind of workload.

use std::cmp::Reverse;

use berth_model::{
    forecast::{Amendment, Change, Completed, Forecast, Suggestion},
    launch::{PodSetView, WorkloadPreview},
    layers::{Layer, Source, SourceRow},
};
use leptos::prelude::*;
use serde_json::json;

use super::{NodeMapView, Tag, Tone, queue::queue_forecast, start_lines};
use crate::{forms::Press, routes::Route};

/// What the Apply button of a suggestion does.
#[derive(Clone, Copy)]
pub enum Remedies<'a> {
    /// There is none.
    Told,
    /// It changes the form that the panel stands in, if that `applies`. `workload` is its place in a file.
    Editor { workload: usize, applies: &'a dyn Fn(&[Change]) -> bool },
    /// It leads to this address, which opens a changed copy.
    Copy(&'a dyn Fn(&[Change]) -> String),
}

/// `picked` names the pod set to show.
pub fn forecast_panel(preview: WorkloadPreview, picked: &str, remedies: Remedies) -> AnyView {
    let names: Vec<_> = preview.forecast.pod_sets.iter().map(|set| set.name.clone()).collect();
    let shown = names.iter().position(|name| name == picked).or_else(|| most_telling(&preview));
    let WorkloadPreview { forecast, pod_sets } = preview;
    let tab = |(index, name): (usize, &String)| {
        let is_shown = (shown == Some(index)).to_string();
        view! { <button name=Press::NAME value=Press::Pick(name.clone()).value() aria-pressed=is_shown>{name.clone()}</button> }
    };
    let tabs = (names.len() > 1).then(|| {
        view! {
            <div class="tabs" role="group" aria-label="Pod set">{names.iter().enumerate().map(tab).collect_view()}</div>
        }
    });
    let set = shown.and_then(|index| pod_sets.into_iter().zip(&names).nth(index)).map(
        |(PodSetView { map, notes, sources: rows }, name)| {
            view! {
                <section class="card" aria-label="Where they land">
                    <div class="row"><h2>"Where they land"</h2>{tabs}</div>
                    <NodeMapView map />
                    {(!notes.is_empty()).then(|| view! { <p class="notes">{notes.join(" ")}</p> })}
                </section>
                <section class="card" aria-label="Sources">
                    <div class="row">
                        <h2>"What the pods get, and from where"</h2><small class="end">{name.clone()}</small>
                    </div>
                    {sources(rows)}
                </section>
            }
        },
    );
    view! {
        <div role="status">{verdict(&forecast, remedies)}</div>
        {forecast.queue.clone().map(queue_forecast)}
        {completed(&forecast.completed)}
        {set}
    }
    .into_any()
}

/// The pod set to show until someone picks one: that with the worst verdict. Among equals it is the last that has a
/// template (workers, not their head or submitter), or else the main one.
fn most_telling(preview: &WorkloadPreview) -> Option<usize> {
    let has_template = |view: &PodSetView| view.sources.iter().any(|row| row.from.layer == Layer::Template);
    let sets = preview.forecast.pod_sets.iter().zip(&preview.pod_sets).enumerate();
    let ranks = sets.map(|(index, (set, view))| (set.verdict, has_template(view).then_some(index), Reverse(index)));
    ranks.max().map(|(_, _, Reverse(index))| index)
}

pub fn verdict(forecast: &Forecast, remedies: Remedies) -> AnyView {
    let tone = Tone::from(forecast.verdict);
    let line = |tag: Option<(Tone, String)>, text: String| {
        view! { <p>{tag.map(|(tone, text)| view! { <Tag tone text /> " " })} {text}</p> }
    };
    let causes = forecast.causes().chain(forecast.victims.names()).map(|cause| line(None, cause));
    let warnings = forecast.warnings.iter().map(|it| line(Some((Tone::Wait, "warning".into())), it.message.clone()));
    let suggestions = forecast.suggestions.iter().map(|it| suggestion(&forecast.namespace, it, remedies));
    view! {
        <section class=tone.on("card callout verdict") aria-label="Verdict">
            <div class="row">
                <h2>{forecast.summary.clone()}</h2>
                <span class="end"><Tag tone text=forecast.verdict.to_string() /></span>
            </div>
            {causes.collect_view()}
            {forecast.start.as_ref().map(start_lines)}
            {forecast.cost.as_ref().map(|cost| line(None, cost.sentence()))}
            {warnings.collect_view()}
            {suggestions.collect_view()}
        </section>
    }
    .into_any()
}

pub fn suggestion(ns: &str, suggestion: &Suggestion, remedies: Remedies) -> AnyView {
    let Suggestion { message, verdict, changes, .. } = suggestion;
    let label = format!("Apply: {message}");
    let link = |href: String, text: &'static str, label: String| {
        Some(view! { <a class="button end" href=href aria-label=label>{text}</a> }.into_any())
    };
    let button = match (remedies, changes.iter().find_map(Change::template_to_edit)) {
        (Remedies::Told, _) => None,
        (_, Some(name)) => {
            link(Route::Template { name }.url(ns), "Open the template", format!("Open the template {name}"))
        }
        (Remedies::Copy(address), None) => link(address(changes), "Apply…", label),
        (Remedies::Editor { workload, applies }, None) => applies(changes).then(|| {
            let value = Press::Apply(json!(Amendment { workload, changes: changes.clone() }).to_string()).value();
            view! { <button name=Press::NAME value=value class="button end" aria-label=label>"Apply"</button> }
                .into_any()
        }),
    };
    let (tone, text) = (Tone::from(*verdict), format!("then it {verdict}"));
    let notes = Some(suggestion.notes().collect::<Vec<_>>().join(" ")).filter(|notes| !notes.is_empty());
    view! {
        <div class="row suggestion">
            <p>{message.clone()} " " <Tag tone text /> {notes.map(|notes| view! { <small>{notes}</small> })}</p>
            {button}
        </div>
    }
    .into_any()
}

/// The fields of a resource that Berth completed, if it did.
fn completed(fields: &[Completed]) -> Option<AnyView> {
    let row = |Completed { field, value, is_default }: Completed| {
        let (tone, text) = if is_default { (Tone::Muted, "default") } else { (Tone::Accent, "given") };
        view! { <tr><td><code>{field}</code></td><td><code>{value}</code></td><td><Tag tone text /></td></tr> }
    };
    (!fields.is_empty()).then(|| {
        let rows = fields.iter().cloned().map(row).collect_view();
        view! {
            <section class="card" aria-label="Given and default values">
                <h2>"Given and default values"</h2>
                <table>
                    <thead><tr><th>"Field"</th><th>"Value"</th><th>"From"</th></tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </section>
        }
        .into_any()
    })
}

pub fn sources(rows: Vec<SourceRow>) -> AnyView {
    let legend = rows.iter().any(|row| row.from.at_admission.is_some()).then(|| {
        view! {
            <p class="notes muted">
                "What is marked “at start” is added when Kueue starts the workload. Berth never writes it."
            </p>
        }
    });
    let row = |SourceRow { field, value, from, nodes_left, new_nodes }| {
        let nodes_left =
            nodes_left.map(|left| if new_nodes > 0 { format!("{left} + {new_nodes} new") } else { left.to_string() });
        let later = from.at_admission.map(|_| view! { " " <small class="unbroken">"at start"</small> });
        view! {
            <tr>
                <td class="sentence">{field.to_string()}</td>
                <td><code>{value}</code></td>
                <td>{source_tag(&from)} {later}</td>
                <td class="number unbroken">{nodes_left}</td>
            </tr>
        }
    };
    view! {
        <div class="scrolls">
            <table>
                <thead>
                    <tr><th>"Field"</th><th>"Value"</th><th>"From"</th><th class="number">"Nodes left"</th></tr>
                </thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        {legend}
    }
    .into_any()
}

pub fn source_tag(source: &Source) -> AnyView {
    let (noun, name) = (source.noun(), &source.name);
    let (tone, text) = match source.layer {
        Layer::Workload | Layer::Default => (Tone::Muted, noun),
        Layer::Operator => (Tone::Muted, format!("{noun} · {name}")),
        Layer::Template | Layer::Namespace | Layer::Check => (Tone::Accent, format!("{noun} · {name}")),
    };
    view! { <Tag tone text /> }.into_any()
}
