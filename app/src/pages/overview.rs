use berth_model::views::{AnnotationFault, BrokenNamespace};
use leptos::prelude::*;

use crate::{
    components::PageHeader,
    section::Section,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let broken = visit.session.broken_namespaces().await?;
    Page::show(
        view! { <PageHeader title="Overview" about="What needs attention, in every namespace" /> {broken_namespaces(broken)} },
    )
}

fn broken_namespaces(broken: Vec<BrokenNamespace>) -> AnyView {
    if broken.is_empty() {
        return view! {
            <section class="card empty">
                <h2>"No namespace is broken"</h2>
                <p class="muted">"A namespace whose policy cannot be read would be listed here."</p>
            </section>
        }
        .into_any();
    }
    view! {
        <section class="card scrolls" aria-label="Broken namespaces">
            <div>
                <h2>"Broken namespaces"</h2>
                <small>"Their policy cannot be read, so Berth submits nothing there and no workspace starts."</small>
            </div>
            <table class="roomy">
                <thead><tr><th>"Namespace"</th><th>"Fault"</th><th><span class="visually-hidden">"Repair"</span></th></tr></thead>
                <tbody>{broken.into_iter().map(row).collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}

fn row(BrokenNamespace { name, faults }: BrokenNamespace) -> AnyView {
    let (href, label) = (Section::POLICY.url(&name), format!("Repair {name}"));
    let fault = |fault: AnnotationFault| {
        let cause = fault.to_string();
        view! { <p><code>{fault.annotation}</code> " " <span class="muted">{cause}</span></p> }
    };
    view! {
        <tr>
            <td class="unbroken"><b>{name}</b></td>
            <td>{faults.into_iter().map(fault).collect_view()}</td>
            <td class="number"><a href=href aria-label=label>"Repair"</a></td>
        </tr>
    }
    .into_any()
}
