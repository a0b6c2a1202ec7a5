//! One rule in the list.

use berth_model::{
    access::Ability,
    problem::FieldErrors,
    rule::{Rule, RuleSummary, Updates, When},
};
use leptos::prelude::*;

use crate::{
    components::{Call, Tag, Tone, bullets, chip_terms, chips, pairs, sample_chips},
    functions::commands::settings::DeleteRule,
    routes::Route,
};

pub fn card(ns: &str, RuleSummary { name, spec, namespaces, checks, faults, .. }: RuleSummary) -> AnyView {
    let href = Route::EditRule { name: &name }.url(ns);
    let delete = DeleteRule { namespace: ns.to_owned(), name: name.clone(), plan: None };
    let (tone, text) = match spec.when {
        When::Submit => (Tone::Accent, "at submission"),
        When::Admission if checks.is_empty() => (Tone::Wait, "idle: no admission check uses it"),
        When::Admission => (Tone::Accent, "when Kueue starts a job"),
    };
    let selector = (!spec.namespace_selector.is_empty()).then(|| chips(vec![spec.namespace_selector.to_string()]));
    let room = spec
        .require_room
        .then(|| format!("Pods must fit on nodes now, or it retries after {} s.", spec.retry_seconds()));
    let exemption = (spec.exempt_daemon_sets && !spec.reserved_taints.is_empty())
        .then_some("DaemonSets anywhere may tolerate them.");
    let sentence = |term: &'static str, text: String| view! { <dt>{term}</dt><dd>{text}</dd> };
    view! {
        <section class="card" aria-label=format!("Rule {name}")>
            <div class="row">
                <h2 class="large">{name.clone()}</h2>
                <Tag tone text />
                <div class="row end">
                    <a class="button" href=href>"Edit"</a> {Call::of(&delete).form(Ability::EditRules, "Delete…", "")}
                </div>
            </div>
            {malformed(&faults)}
            <div class="halves">
                <dl class="facts">
                    <dt>"Selects"</dt><dd>{selector.unwrap_or_else(|| "every namespace".into_any())}</dd>
                    <dt>"Reaches"</dt><dd>{sample_chips(namespaces)}</dd>
                    {chip_terms(vec![("Pod sets", spec.pod_sets.clone()), ("Used by checks", checks)])}
                    {room.map(|text| sentence("Room", text))}
                </dl>
                <dl class="facts">
                    {additions(&spec)}
                    {exemption.map(|text| sentence("Exempt", text.to_owned()))}
                </dl>
            </div>
        </section>
    }
    .into_any()
}

fn additions(Rule { updates, reserved_taints, .. }: &Rule) -> AnyView {
    let nothing = (*updates == Updates::default()).then(|| view! { <dt>"Adds"</dt><dd class="muted">"nothing"</dd> });
    let terms = chip_terms(vec![
        ("Node selector", pairs(&updates.node_selector)),
        ("Tolerations", updates.tolerations.iter().map(ToString::to_string).collect()),
        ("Labels", pairs(&updates.labels)),
        ("Annotations", pairs(&updates.annotations)),
        ("Reserves", reserved_taints.iter().map(ToString::to_string).collect()),
    ]);
    (nothing, terms).into_any()
}

fn malformed(faults: &FieldErrors) -> Option<AnyView> {
    (!faults.is_empty()).then(|| {
        let lines = faults.iter().map(|fault| format!("{}: {}", fault.field, fault.message)).collect();
        view! {
            <div class="banner">
                <b>"It is malformed, and blocks the submissions that it applies to."</b>{bullets(lines)}
            </div>
        }
        .into_any()
    })
}
