use berth_model::{views::WorkloadName, words};
use leptos::prelude::*;

use crate::urls;

/// A line of a `.findings` list for pods that are alike. It leads to the page of `pod`, the first of them.
pub fn pods_row(
    namespace: String,
    controller: Option<WorkloadName>,
    pod: String,
    pods: usize,
    about: AnyView,
    step: &'static str,
) -> AnyView {
    let (href, id) = (urls::pod(&namespace, &pod), format!("Pod {pod} in {namespace}"));
    let (name, detail) = match controller {
        Some(WorkloadName { kind, name }) => (name, format!("{namespace} · {kind} · {}", words::count(pods, "pod"))),
        None if pods > 1 => (pod, format!("{namespace} · and {} like it", pods - 1)),
        None => (pod, namespace),
    };
    view! {
        <li aria-label=id>
            <a class="finding" href=href>
                <span><b>{name}</b> " " <small>{detail}</small></span> " " <span class="reason">{about}</span> " " <span class="step">{step}</span>
            </a>
        </li>
    }
    .into_any()
}
