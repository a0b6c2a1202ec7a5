//! The forecast beside a launch form. It knows nothing of the form or of the kind of workload.

use berth_model::{
    forecast::{Change, Forecast, Suggestion},
    layers::{Layer, Source},
    views::{LaunchPreview, PodSetView, SourceRow},
};
use leptos::prelude::*;

use super::{NodeMapView, Tag, Tone};

/// For a suggestion's changes, what makes them in the form. `None` if the form cannot.
type Action = Callback<Vec<Change>, Option<Callback<()>>>;

#[component]
pub fn ForecastPanel(preview: Memo<Option<LaunchPreview>>, action: Action) -> impl IntoView {
    let names = Memo::new(move |_| {
        let preview = preview.read();
        preview.iter().flat_map(|preview| &preview.forecast.pod_sets).map(|set| set.name.clone()).collect::<Vec<_>>()
    });
    let picked = RwSignal::new(None::<usize>);
    // Until someone picks a pod set, the one with the worst verdict is shown.
    let shown = Memo::new(move |_| {
        let preview = preview.read();
        let sets = preview.iter().flat_map(|preview| &preview.forecast.pod_sets).enumerate();
        let worst = sets.max_by_key(|(_, set)| set.verdict).map(|(index, _)| index);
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
    let yaml = move || preview.read().as_ref().map(|preview| preview.yaml.clone()).unwrap_or_default();
    view! {
        <div role="status">{move || preview.read().as_ref().map(|preview| verdict(&preview.forecast, action))}</div>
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
        <details class="card" hidden=move || yaml().is_empty()>
            <summary><h2>"YAML"</h2></summary>
            <pre tabindex="0">{yaml}</pre>
        </details>
    }
    .into_any()
}

fn verdict(forecast: &Forecast, action: Action) -> AnyView {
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

fn suggestion(Suggestion { message, verdict, changes }: &Suggestion, action: Action) -> AnyView {
    let label = format!("Apply: {message}");
    let button = action.run(changes.clone()).map(|apply| {
        view! { <button type="button" class="button end when-live" aria-label=label on:click=move |_| apply.run(())>"Apply"</button> }
    });
    let (tone, text) = (Tone::from(*verdict), format!("then it {verdict}"));
    view! { <div class="row suggestion"><p>{message.clone()} " " <Tag tone text /></p>{button}</div> }.into_any()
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
    let row = |SourceRow { field, value, from, nodes_left }| {
        view! {
            <tr>
                <td class="sentence">{field.to_string()}</td>
                <td><code>{value}</code></td>
                <td>{source(&from)}</td>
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
    }
    .into_any()
}

fn source(Source { layer, name }: &Source) -> AnyView {
    let (tone, text) = match layer {
        Layer::Workload | Layer::Default => (Tone::Muted, layer.to_string()),
        Layer::Operator => (Tone::Muted, format!("{layer} · {name}")),
        Layer::Template | Layer::Namespace | Layer::Check => (Tone::Accent, format!("{layer} · {name}")),
    };
    view! { <Tag tone text /> }.into_any()
}
