//! The side of the editor that says what saving would do.

use berth_model::{
    rule::{Clash, RulePreview},
    words,
};
use leptos::prelude::*;

use crate::components::{Tag, Tone, sample_chips, sample_table};

pub fn reach(RulePreview { namespaces, clashes, .. }: RulePreview) -> AnyView {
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

fn clash(Clash { conflict, namespaces }: Clash) -> AnyView {
    view! {
        <tr>
            <td><p class="message">{conflict.to_string()}</p><p><small>"In "</small>{sample_chips(namespaces)}</p></td>
        </tr>
    }
    .into_any()
}
