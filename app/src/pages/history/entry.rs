//! One entry: a row that sums it up, and one that unfolds its diff and forecast.

use berth_model::{
    access::Ability,
    history::{Action, Entry, EntryPoint, Outcome, Outlook, PodSetCounts, Restorable},
};
use leptos::prelude::*;

use crate::{
    components::{Call, ExactTime, Tag, Tone, bullets, unified_diff},
    functions::commands::settings::RollBack,
    routes::HistoryTab,
};

pub fn rows(ns: &str, scope: HistoryTab, entry: Entry) -> AnyView {
    let undo = RollBack { namespace: ns.to_owned(), scope, id: entry.id, plan: None };
    let button = entry.restorable().map(|(kind, _)| rollback(&undo, kind));
    let Entry { id, at, write, outcome, error, rolled_back_by, .. } = entry;
    let undone = rolled_back_by.map(|later| view! { <small>{format!("Rolled back by #{later}")}</small> });
    let action = match write.action {
        Action::Create => "Create",
        Action::Scale => "Scale",
        Action::Update => "Update",
        Action::Replace => "Replace",
        Action::Delete => "Delete",
    };
    let via = match write.via {
        EntryPoint::Ui => "in the browser",
        EntryPoint::Api => "by the API",
        EntryPoint::KuberayApi => "by the KubeRay API",
        EntryPoint::Cli => "on the command line",
    };
    let tone = match outcome {
        Outcome::Started => Tone::Wait,
        Outcome::Succeeded => Tone::Ok,
        Outcome::Failed => Tone::Bad,
    };
    let undoes = write.rolls_back.map(|id| view! { <Tag tone=Tone::Accent text=format!("rolls back #{id}") /> });
    let error = error.map(|error| view! { <p class="muted message">{error}</p> });
    view! {
        <tbody id=format!("entry-{id}")>
            <tr>
                <td class="muted"><ExactTime at /> " " <small>{format!("#{id}")}</small></td>
                <td>{write.user} " " <small>{via}</small></td>
                <td>
                    {format!("{action} {} ", write.kind)}
                    <b>{write.name}</b> " "
                    <small>{write.detail}</small> " "
                    {undoes}
                </td>
                <td><div class="row"><Tag tone text=outcome.to_string() /> {button} {undone}</div></td>
            </tr>
            <tr><td colspan="4"><div class="stack">{error} {evidence(write.diff, write.forecast)}</div></td></tr>
        </tbody>
    }
    .into_any()
}

fn evidence(diff: Option<String>, forecast: Option<Outlook>) -> Option<AnyView> {
    let title = match (&diff, &forecast) {
        (None, None) => return None,
        (Some(_), None) => "Diff",
        (None, Some(_)) => "Forecast",
        (Some(_), Some(_)) => "Forecast and diff",
    };
    let details = view! {
        <details>
            <summary class="toned accent">
                <span class="when-closed">{title}</span><span class="when-open">"Close"</span>
            </summary>
            <div class="stack">{forecast.map(outlook)} {diff.map(unified_diff)}</div>
        </details>
    };
    Some(details.into_any())
}

fn outlook(Outlook { verdict, summary, causes, pod_sets }: Outlook) -> AnyView {
    let counts = pod_sets.into_iter().map(|PodSetCounts { name, count, placed, feasible_nodes, .. }| {
        format!("{name}: {placed} of {count} placed; nodes with room: {feasible_nodes}")
    });
    let lines = bullets(counts.chain(causes).collect());
    view! {
        <div class="row"><Tag tone=Tone::from(verdict) text=verdict.to_string() /> <span>{summary}</span></div> {lines}
    }
    .into_any()
}

fn rollback(undo: &RollBack, kind: Restorable) -> AnyView {
    let to = match kind {
        Restorable::Template => Ability::EditTemplates,
        Restorable::Policy => Ability::EditPolicy,
        Restorable::Rule => Ability::EditRules,
        Restorable::Pool => Ability::EditPools,
    };
    Call::of(undo).form(to, "Roll back", "quiet")
}
