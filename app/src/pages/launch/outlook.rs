//! The side of the page that says what a launch would do.

use berth_model::{forecast::Forecast, problem::Problem, views::LaunchPreview};
use leptos::prelude::*;

use crate::components::{ForecastPanel, SuggestionAction, problem_panel};

/// `obstacle` is why the preview could not be renewed.
#[component]
pub fn Outlook(
    ns: StoredValue<String>,
    preview: Memo<LaunchPreview>,
    obstacle: RwSignal<Option<Problem>>,
    action: SuggestionAction,
) -> impl IntoView {
    let count = Memo::new(move |_| preview.read().workloads.len());
    let workload = move |index: usize| {
        let preview = Memo::new(move |_| preview.read().workloads.get(index).cloned());
        // A lone workload in the page's namespace needs no heading.
        let title = move || {
            let preview = preview.read();
            let Forecast { kind, name, namespace, .. } = &preview.as_ref()?.forecast;
            let is_needed = count.get() > 1 || *namespace != ns.get_value();
            is_needed.then(|| format!("{kind} {name} in {namespace}"))
        };
        let heading = move || title().map(|title| view! { <h2 class="large">{title}</h2> });
        view! { {heading} <ForecastPanel preview action /> }.into_any()
    };
    let warnings = move || {
        let warnings = preview.read().warnings.clone();
        warnings.into_iter().map(|warning| view! { <p class="banner">{warning}</p> }).collect_view()
    };
    let yaml = move || preview.read().yaml.clone();
    let is_outdated = move || obstacle.read().is_some();
    view! {
        {move || obstacle.get().map(no_forecast)}
        <section class="card empty" hidden=move || is_outdated() || !yaml().is_empty()>
            <h2>"Paste or upload manifests"</h2>
            <p class="muted">
                "Each workload in them gets a forecast here. Other objects, such as a Service, are submitted as they are."
            </p>
        </section>
        <div class="stack" class:outdated=is_outdated>
            {warnings}
            <For each=move || 0..count.get() key=|index| *index children=workload />
            <details class="card" hidden=move || yaml().is_empty()>
                <summary><h2>"YAML"</h2></summary>
                <pre tabindex="0">{yaml}</pre>
            </details>
        </div>
    }
    .into_any()
}

fn no_forecast(problem: Problem) -> AnyView {
    match problem {
        Problem::Invalid(_) => {
            view! { <p class="banner">"The forecast is paused until the marked fields are corrected."</p> }.into_any()
        }
        problem => problem_panel(problem),
    }
}
