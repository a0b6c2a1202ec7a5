//! A pod's containers, and why each ended or waits.

use berth_model::{
    words,
    workload::{ContainerState, ContainerView, Health, PodDetail},
};
use leptos::prelude::*;

use crate::{
    components::{Tag, Tone},
    routes::Route,
};

pub fn panel(ns: &str, pod: &PodDetail) -> AnyView {
    let containers = pod.containers.iter().map(|one| container(ns, pod, one.clone()));
    view! {
        {pod.fate.clone().map(|fate| view! { <p class="banner" id="fate">{fate}</p> })}
        <section class="card" aria-label="Containers"><h2>"Containers"</h2>{containers.collect_view()}</section>
    }
    .into_any()
}

fn container(
    ns: &str,
    pod: &PodDetail,
    ContainerView { name, image, is_init, restarts, state, previous }: ContainerView,
) -> AnyView {
    let log = |text: &'static str, previous: &str| {
        let href = Route::Pod { name: &pod.summary.name }
            .url_with(ns, &[("tab", "logs"), ("container", &name), ("previous", previous)]);
        pod.summary.node.as_ref().map(|_| view! { <a class="target end" href=href>{text}</a> })
    };
    let previous = previous
        .map(|state| view! { <dt>"Last time"</dt><dd>{told(state, log("Previous log", "true").into_any())}</dd> });
    view! {
        <div class="stack container" role="group" aria-label=name.clone()>
            <div class="row">
                <h3>{name.clone()}</h3>
                {is_init.then(|| view! { <small>"starts first (init container)"</small> })}
                {(restarts > 0).then(|| view! { <Tag tone=Tone::Wait text=words::count(restarts, "restart") /> })}
            </div>
            <dl class="facts">
                <dt>"Now"</dt><dd>{told(state, log("Log", "").into_any())}</dd>
                {previous}
                <dt>"Image"</dt><dd><code>{image}</code></dd>
            </dl>
        </div>
    }
    .into_any()
}

fn told(ContainerState { health, summary, reason, detail }: ContainerState, link: AnyView) -> AnyView {
    let tone = match health {
        Health::Running | Health::Finished => Tone::Ok,
        Health::Starting => Tone::Wait,
        Health::Failing => Tone::Bad,
    };
    view! {
        <div class="row"><Tag tone text=summary /><small>{reason}</small>{link}</div>
        {(!detail.is_empty()).then(|| view! { <p class="message">{detail}</p> })}
    }
    .into_any()
}
