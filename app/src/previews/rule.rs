//! What saving a rule would do.

use berth_model::{
    manager::Manager,
    problem::Problem,
    rule::{Clash, RuleForm, RulePreview, Selected},
    words,
};
use leptos::prelude::*;

use super::spec::Spec;
use crate::{
    components::{Tag, Tone, nodes_and_pools, sample_chips, sample_table},
    forms::Preview,
    visit::Visit,
};

pub fn of(visit: &Visit, form: &RuleForm, manager: Option<Manager>, found: Result<RulePreview, Problem>) -> Preview {
    let spec = Spec { noun: "rule", name: &form.name, basis: &form.basis, manager, content: form.draft().0 };
    super::assemble(visit, form, found, |found, preview| {
        spec.fill(visit, found.saving.clone(), Some(reach(found)), preview)
    })
}

fn reach(RulePreview { namespaces, clashes, selected, .. }: RulePreview) -> AnyView {
    let (tone, text) = match clashes.total() {
        0 => (Tone::Ok, "no conflict".to_owned()),
        count => (Tone::Bad, words::count(count, "conflict")),
    };
    let reach = format!("Reaches {}", words::count(namespaces.total(), "namespace"));
    view! {
        <section class="card verdict" aria-label="Reach">
            <h2 role="status">{reach}</h2>
            <p>{sample_chips(namespaces)}</p>
        </section>
        {selected.map(nodes)}
        <section class="card" aria-label="Conflicts">
            <div>
                <div class="row" role="status">
                    <h2>"Templates, policies, flavors and other rules"</h2>
                    <span class="end"><Tag tone text /></span>
                </div>
                <small>
                    "No value overwrites another. A workload that meets both sides of a conflict is turned down."
                </small>
            </div>
            {(clashes.total() > 0).then(|| sample_table(clashes, clash))}
        </section>
    }
    .into_any()
}

fn nodes(Selected { nodes, of, pools }: Selected) -> AnyView {
    let is_nowhere = nodes + pools == 0;
    let harm = is_nowhere.then(|| {
        view! { <p>"No pool that can grow has these labels either, so no pod that the rule applies to could start."</p> }
    });
    let class = if is_nowhere { Tone::Bad.on("card callout verdict") } else { "card verdict".to_owned() };
    view! {
        <section class=class aria-label="Nodes">
            <div role="status"><h2>{format!("Selects {}", nodes_and_pools(nodes, of, pools))}</h2>{harm}</div>
        </section>
    }
    .into_any()
}

fn clash(Clash { conflict, namespaces }: Clash) -> AnyView {
    view! {
        <tr>
            <td><p class="message">{conflict.to_string()}</p><p><small>"In "</small>{sample_chips(namespaces)}</p></td>
        </tr>
    }
    .into_any()
}
