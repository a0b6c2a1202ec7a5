//! The forecast beside a launch form. It knows nothing of the form or of the kind of workload.

use std::cmp::Reverse;

use berth_model::{
    forecast::{Change, Completed, Forecast, Suggestion},
    layers::{Layer, Source},
    views::{PodSetView, SourceRow, WorkloadPreview},
};
use leptos::prelude::*;

use super::{NodeMapView, Tag, Tone, queue::queue_forecast};

/// For a suggestion's changes, what makes them in the form. `None` if the form cannot.
pub type SuggestionAction = Callback<Vec<Change>, Option<Callback<()>>>;

#[component]
pub fn ForecastPanel(preview: Memo<Option<WorkloadPreview>>, action: SuggestionAction) -> impl IntoView {
    let names = Memo::new(move |_| {
        let preview = preview.read();
        preview.iter().flat_map(|preview| &preview.forecast.pod_sets).map(|set| set.name.clone()).collect::<Vec<_>>()
    });
    let picked = RwSignal::new(None::<usize>);
    let shown = Memo::new(move |_| {
        let worst = preview.read().as_ref().and_then(most_telling);
        picked.get().filter(|index| *index < names.read().len()).or(worst)
    });
    let tab = move |(index, name): (usize, String)| {
        let is_shown = move || (shown.get() == Some(index)).to_string();
        view! { <button type="button" aria-pressed=is_shown on:click=move |_| picked.set(Some(index))>{name}</button> }
    };
    let each_set = move |part: fn(PodSetView) -> AnyView| {
        move || {
            let views = preview.read().as_ref().map(|preview| preview.pod_sets.clone()).unwrap_or_default();
            let sets = names.get().into_iter().zip(views).enumerate();
            sets.map(|(index, (name, set))| pod_set(name, shown.get() == Some(index), part(set))).collect_view()
        }
    };
    let shown_name = move || shown.get().and_then(|index| names.read().get(index).cloned());
    let fields = move || preview.read().as_ref().and_then(|preview| completed(&preview.forecast.completed));
    view! {
        <div role="status">{move || preview.read().as_ref().map(|preview| verdict(&preview.forecast, action))}</div>
        {move || preview.read().as_ref().and_then(|preview| preview.forecast.queue.clone()).map(queue_forecast)}
        {fields}
        <section class="card" aria-label="Where they land" hidden=move || names.read().is_empty()>
            <div class="row">
                <h2>"Where they land"</h2>
                <div class="tabs when-live" role="group" aria-label="Pod set">
                    {move || names.get().into_iter().enumerate().map(tab).collect_view()}
                </div>
            </div>
            {each_set(landing)}
        </section>
        <section class="card" aria-label="Sources" hidden=move || names.read().is_empty()>
            <div class="row">
                <h2>"What the pods get, and from where"</h2>
                <small class="end when-live">{shown_name}</small>
            </div>
            {each_set(|set| sources(set.sources))}
        </section>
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

fn verdict(forecast: &Forecast, action: SuggestionAction) -> AnyView {
    let tone = Tone::from(forecast.verdict);
    let line = |tag: Option<(Tone, String)>, text: String| {
        view! { <p>{tag.map(|(tone, text)| view! { <Tag tone text /> " " })} {text}</p> }
    };
    let causes = forecast.causes().map(|cause| line(None, cause));
    let warnings = forecast.warnings.iter().map(|it| line(Some((Tone::Wait, "warning".into())), it.message.clone()));
    let suggestions = forecast.suggestions.iter().map(|it| suggestion(it, action));
    view! {
        <section class=tone.on("card callout verdict") aria-label="Verdict">
            <div class="row">
                <h2>{forecast.summary.clone()}</h2>
                <span class="end"><Tag tone text=forecast.verdict.to_string() /></span>
            </div>
            {causes.chain(warnings).collect_view()}
            {suggestions.collect_view()}
        </section>
    }
    .into_any()
}

fn suggestion(Suggestion { message, verdict, changes }: &Suggestion, action: SuggestionAction) -> AnyView {
    let label = format!("Apply: {message}");
    let button = action.run(changes.clone()).map(|apply| {
        view! { <button type="button" class="button end when-live" aria-label=label on:click=move |_| apply.run(())>"Apply"</button> }
    });
    let (tone, text) = (Tone::from(*verdict), format!("then it {verdict}"));
    view! { <div class="row suggestion"><p>{message.clone()} " " <Tag tone text /></p>{button}</div> }.into_any()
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

fn landing(PodSetView { map, notes, .. }: PodSetView) -> AnyView {
    let notes = (!notes.is_empty()).then(|| view! { <p class="notes">{notes.join(" ")}</p> });
    view! { <NodeMapView map /> {notes} }.into_any()
}

/// Without the browser half there are no tabs, and every pod set is shown under its name.
fn pod_set(name: String, is_shown: bool, content: AnyView) -> AnyView {
    let class = if is_shown { "pod-set" } else { "pod-set when-plain" };
    view! { <div class=class><h3 class="when-plain">{name}</h3>{content}</div> }.into_any()
}

fn sources(rows: Vec<SourceRow>) -> AnyView {
    let legend = rows.iter().any(|row| row.from.at_admission.is_some()).then(|| {
        view! { <p class="notes muted">"What is marked “at start” is added when Kueue starts the workload. Berth never writes it."</p> }
    });
    let row = |SourceRow { field, value, from, nodes_left }| {
        let later = from.at_admission.map(|_| view! { " " <small class="unbroken">"at start"</small> });
        view! {
            <tr>
                <td class="sentence">{field.to_string()}</td>
                <td><code>{value}</code></td>
                <td>{source_tag(&from)} {later}</td>
                <td class="number">{nodes_left}</td>
            </tr>
        }
    };
    view! {
        <div class="scrolls">
            <table>
                <thead><tr><th>"Field"</th><th>"Value"</th><th>"From"</th><th class="number">"Nodes left"</th></tr></thead>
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
