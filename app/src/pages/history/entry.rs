//! One entry: a row that sums it up, and one that unfolds its diff and forecast.

use berth_model::{
    access::Ability,
    history::{Action, Entry, EntryPoint, Outcome, Outlook, PodSetCounts, Restorable},
    problem::Problem,
};
use leptos::prelude::*;

use crate::{
    components::{Allowed, Button, Tag, Time, Tone, bullets, unified_diff},
    forms::Intent,
};

/// The id of an entry that was not rolled back, and why.
pub type Refusal = (i64, Problem);

/// `undone` is the entry that has just been rolled back.
pub fn rows(entry: Entry, refusal: Option<&Refusal>, undone: Option<i64>) -> AnyView {
    let restorable = entry.restorable().map(|(kind, _)| kind);
    let Entry { id, at, write, outcome, error, rolled_back_by } = entry;
    let button = match rolled_back_by {
        Some(_) => {
            Some(view! { <small role=(undone == Some(id)).then_some("status")>"Rolled back"</small> }.into_any())
        }
        None => restorable.map(|kind| rollback(id, kind, Intent::Submit)),
    };
    let refusal = refusal
        .filter(|(refused, _)| *refused == id)
        .zip(restorable)
        .map(|((_, problem), kind)| refused(id, kind, problem));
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
                <td class="muted"><Time at /> " " <small>{format!("#{id}")}</small></td>
                <td>{write.user} " " <small>{via}</small></td>
                <td>{format!("{action} {} ", write.kind)} <b>{write.name}</b> " " <small>{write.detail}</small> " " {undoes}</td>
                <td><div class="row"><Tag tone text=outcome.to_string() /> {button}</div></td>
            </tr>
            <tr><td colspan="4"><div class="stack">{error} {refusal} {evidence(write.diff, write.forecast)}</div></td></tr>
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
            <summary class="toned accent"><span class="when-closed">{title}</span><span class="when-open">"Close"</span></summary>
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
    view! { <div class="row"><Tag tone=Tone::from(verdict) text=verdict.to_string() /> <span>{summary}</span></div> {lines} }.into_any()
}

fn rollback(id: i64, kind: Restorable, intent: Intent) -> AnyView {
    let to = match kind {
        Restorable::Template => Ability::EditTemplates,
        Restorable::Policy => Ability::EditPolicy,
        Restorable::Rule => Ability::EditRules,
        Restorable::Pool => Ability::EditPools,
    };
    let (text, class) = if intent == Intent::Submit { ("Roll back", "quiet") } else { ("Roll back anyway", "danger") };
    view! {
        <form method="post">
            <input type="hidden" name="id" value=id.to_string() />
            <Allowed to><Button intent text class /></Allowed>
        </form>
    }
    .into_any()
}

fn refused(id: i64, kind: Restorable, problem: &Problem) -> AnyView {
    let (message, can_insist) = match problem {
        Problem::Changed(what) => (format!("{what} has changed since. Rolling back would undo that too."), true),
        Problem::InUse(_) => (format!("{problem} Rolling back would delete it."), true),
        _ => (problem.to_string(), false),
    };
    view! {
        <div class="banner stack" role="alert">
            <p class="message">"Nothing was rolled back. " {message}</p>
            {can_insist.then(|| rollback(id, kind, Intent::SubmitAnyway))}
        </div>
    }
    .into_any()
}
