//! Why a pod has no node, and what would give it one.

use berth_model::{
    forecast::{Change, Forecast, Suggestion, Verdict},
    launch::WorkloadPreview,
    workload::{Event, PodDetail},
};
use berth_portal::PodReader;
use leptos::prelude::*;

use crate::{
    components::{NodeMapView, Remedies, Tag, Tone, event_table, start_lines, suggestion, unavailable},
    routes::Route,
    urls,
};

pub async fn panel(reader: &PodReader, pod: &PodDetail) -> AnyView {
    let (ns, name) = (reader.name(), &pod.summary.name);
    let (preview, events) = futures::join!(reader.preview_waiting(name), reader.pod_events(name));
    let WorkloadPreview { forecast, pod_sets } = match preview {
        Ok(Some(preview)) => preview,
        Ok(None) => {
            return view! {
                <p class="banner">"Berth has not seen this pod wait yet. Its answer follows in a moment."</p>
            }
            .into_any();
        }
        Err(problem) => return unavailable("why it waits", &problem),
    };
    let map = pod_sets.into_iter().next().map(|set| {
        view! {
            <section class="card" aria-label="Nodes">
                <div class="row">
                    <h2>"Which nodes could take it"</h2>
                    <a class="target end" href=Route::Fleet.url_with(ns, &[("pod", name)])>"Open in the fleet map"</a>
                </div>
                <NodeMapView map=set.map />
                {(!set.notes.is_empty()).then(|| view! { <p class="notes">{set.notes.join(" ")}</p> })}
            </section>
        }
    });
    let refusal = events.iter().flatten().find(|event| event.reason == "FailedScheduling").map(|event| {
        view! {
            <section class="card" aria-label="Scheduler">
                <h2>"What the scheduler says"</h2><p class="message">{event.message.clone()}</p>
            </section>
        }
    });
    let said = match events.map(|events| events.into_iter().filter(Event::is_from_autoscaler).collect::<Vec<_>>()) {
        Ok(events) if events.is_empty() => (forecast.verdict == Verdict::Scales)
            .then(|| view! { <p class="muted">"No autoscaler has reported on this pod."</p> }.into_any()),
        Ok(events) => Some(event_table(ns, events, false)),
        Err(problem) => {
            Some(view! { <p class="muted message">"Its events cannot be read. " {problem.to_string()}</p> }.into_any())
        }
    };
    let room = if forecast.verdict == Verdict::Waits { reader.make_room(name).await.ok() } else { None };
    let (reasons, suggestions) = (reasons(&forecast), suggestions(reader, pod, forecast.suggestions).await);
    view! {
        {reasons}
        {room.and_then(super::room::panel)}
        {suggestions}
        {map}
        {refusal}
        {said.map(|said| view! { <section class="card" aria-label="Autoscaler"><h2>"Is a new node coming?"</h2>{said}</section> })}
    }
    .into_any()
}

fn reasons(forecast: &Forecast) -> AnyView {
    let headline = match forecast.verdict {
        // The summary names what holds it back.
        Verdict::Fits if !forecast.warnings.is_empty() => forecast.summary.clone(),
        Verdict::Fits => "A node has room for it, so it should start in a moment".to_owned(),
        Verdict::Scales => "It waits for a new node".to_owned(),
        Verdict::Preempts => "It starts once pods of a lower priority are evicted".to_owned(),
        Verdict::Waits => "It waits for room: the nodes that suit it are busy".to_owned(),
        Verdict::Unschedulable => "No node can take it, and waiting will not help".to_owned(),
        Verdict::Unknown | Verdict::Rejected | Verdict::Conflict => forecast.summary.clone(),
    };
    let growth = (forecast.verdict == Verdict::Scales).then(|| format!("{}.", forecast.summary));
    let warnings = forecast.warnings.iter().map(|warning| warning.message.clone());
    let lines = growth
        .into_iter()
        .chain(forecast.causes())
        .chain(forecast.victims.names())
        .chain(warnings)
        .map(|line| view! { <p>{line}</p> });
    let tone = Tone::from(forecast.verdict);
    view! {
        <section class=tone.on("card callout verdict") aria-label="Why it waits">
            <div class="row">
                <h2>{headline}</h2><span class="end"><Tag tone text=forecast.verdict.to_string() /></span>
            </div>
            {lines.collect_view()}
            {forecast.start.as_ref().map(start_lines)}
        </section>
    }
    .into_any()
}

/// A pod cannot be changed, so a suggestion is applied to a copy of its workload.
async fn suggestions(reader: &PodReader, pod: &PodDetail, suggestions: Vec<Suggestion>) -> Option<AnyView> {
    suggestions.first()?;
    let (ns, workload) = (reader.name(), reader.workload(&pod.workload).await.ok().filter(|it| it.owner.is_none()));
    let mut sets = workload.iter().flat_map(|workload| &workload.summary.pod_sets);
    let copy = sets.find(|set| set.pods.iter().any(|one| one.name == pod.summary.name)).map(|set| {
        |changes: &[Change]| {
            let changes: Vec<_> = changes.iter().map(|change| change.clone().in_pod_set(&set.name)).collect();
            urls::changed_copy(ns, &pod.workload, &changes)
        }
    });
    let remedies = copy.as_ref().map_or(Remedies::Told, |address| Remedies::Copy(address));
    let rows = suggestions.iter().map(|one| suggestion(ns, one, remedies)).collect_view();
    let href = urls::workload(ns, &pod.workload, "placement");
    let panel = view! {
        <section class="card" aria-label="What would help">
            <div>
                <h2>"What would help"</h2>
                <small>"Berth has checked each against the cluster as it is now."
                    {copy.is_some().then_some(" Applying one prepares a changed copy.")}</small>
            </div>
            {rows}
            <p><a class="target" href=href>{format!("See where {} gets its settings", pod.workload)}</a></p>
        </section>
    };
    Some(panel.into_any())
}
