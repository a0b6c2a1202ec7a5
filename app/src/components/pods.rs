//! Pods and events, wherever they are listed.

use berth_model::{
    problem::Problem,
    words,
    workload::{Event, PodPhase, PodSummary, WorkloadName},
};
use leptos::prelude::*;

use super::{Tag, Time, Tone};
use crate::routes::Route;

pub fn phase_tag(phase: PodPhase) -> AnyView {
    let tone = match phase {
        PodPhase::Running | PodPhase::Succeeded => Tone::Ok,
        PodPhase::Pending | PodPhase::Unknown => Tone::Wait,
        PodPhase::Failed => Tone::Bad,
        PodPhase::Terminating => Tone::Muted,
    };
    view! { <Tag tone text=phase.to_string() /> }.into_any()
}

/// For a pod that is pending, with or without a node.
pub fn why_link(ns: &str, pod: &PodSummary) -> Option<AnyView> {
    (pod.phase == PodPhase::Pending).then(|| {
        let label = format!("Why? {} is pending", pod.name);
        view! { " " <a class="target" href=Route::Pod { name: &pod.name }.url(ns) aria-label=label>"Why?"</a> }
            .into_any()
    })
}

/// Links to the tabs of the page at `address`, each given as its `tab` in the query and its title.
pub fn page_tabs(shown: &str, tabs: &[(&'static str, &'static str)], address: impl Fn(&str) -> String) -> AnyView {
    let tab = |&(slug, title): &(&'static str, &'static str)| {
        view! { <a href=address(slug) aria-current=(slug == shown).then_some("page")>{title}</a> }
    };
    view! { <nav class="tabs of-page" aria-label="Tabs">{tabs.iter().map(tab).collect_view()}</nav> }.into_any()
}

/// Says why one part of a page cannot be shown.
pub fn unavailable(what: &'static str, problem: &Problem) -> AnyView {
    let (title, step) = match problem {
        Problem::Forbidden(_) => (format!("You may not read {what}"), "Ask an admin of this namespace for that right."),
        _ => (format!("Berth could not read {what}"), "This page keeps trying."),
    };
    view! {
        <section class="card empty" id="unavailable">
            <h2>{title}</h2>
            <p class="message">{problem.to_string()}</p>
            <p class="muted">{step}</p>
        </section>
    }
    .into_any()
}

pub fn events_panel(ns: &str, events: Result<Vec<Event>, Problem>, has_subjects: bool) -> AnyView {
    match events {
        Err(problem) => unavailable("the events", &problem),
        Ok(events) if events.is_empty() => view! {
            <section class="card empty">
                <h2>"Nothing has happened lately"</h2>
                <p class="muted">"Kubernetes usually forgets an event after an hour. New ones appear here."</p>
            </section>
        }
        .into_any(),
        Ok(events) => {
            let table = event_table(ns, events, has_subjects);
            view! {
                <section class="card" aria-label="Events"><h2>"What happened, the newest first"</h2>{table}</section>
            }
            .into_any()
        }
    }
}

pub fn event_table(ns: &str, events: Vec<Event>, has_subjects: bool) -> AnyView {
    let row = |Event { at, about, is_warning, source, reason, message, count }| {
        let subject = has_subjects.then(|| match about.kind.as_str() {
            "Pod" => {
                view! { <td>"Pod " <a href=Route::Pod { name: &about.name }.url(ns)>{about.name.clone()}</a></td> }
                    .into_any()
            }
            _ => view! { <td>{about.to_string()}</td> }.into_any(),
        });
        let (tone, text) = if is_warning { (Tone::Wait, format!("Warning: {reason}")) } else { (Tone::Muted, reason) };
        let note = if count > 1 { format!("{source}, {count} times") } else { source };
        view! {
            <tr>
                <td class="muted">{at.map(|at| view! { <Time at /> })}</td>
                <td><Tag tone text /></td>
                {subject}
                <td class="message">{message} " " <small>{note}</small></td>
            </tr>
        }
    };
    view! {
        <table class="stacks events">
            <thead>
                <tr><th>"When"</th><th>"What"</th>{has_subjects.then(|| view! { <th>"To"</th> })}<th>"Message"</th></tr>
            </thead>
            <tbody>{events.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

/// A line of a `.findings` list for pods that are alike. It leads to the page of `pod`, the first of them.
pub fn pods_row(
    namespace: String,
    controller: Option<WorkloadName>,
    pod: String,
    pods: usize,
    about: AnyView,
    step: &'static str,
) -> AnyView {
    let (href, id) = (Route::Pod { name: &pod }.url(&namespace), format!("Pod {pod} in {namespace}"));
    let (name, detail) = match controller {
        Some(WorkloadName { kind, name }) => (name, format!("{namespace} · {kind} · {}", words::count(pods, "pod"))),
        None if pods > 1 => (pod, format!("{namespace} · and {} like it", pods - 1)),
        None => (pod, namespace),
    };
    view! {
        <li aria-label=id>
            <a class="finding" href=href>
                <span><b>{name}</b> " " <small>{detail}</small></span> " "
                <span class="reason">{about}</span> " "
                <span class="step">{step}</span>
            </a>
        </li>
    }
    .into_any()
}
