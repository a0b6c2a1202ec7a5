//! The room in each rack, as Kueue counts it.

use berth_model::fleet::{DomainRoom, TopologyRoom};
use leptos::prelude::*;

use crate::visit::Visit;

pub fn view(visit: &Visit, TopologyRoom { flavor, level, noun, unit, domains }: TopologyRoom) -> AnyView {
    let title = format!("Room in each {noun} of {flavor}");
    let domain = |DomainRoom { name, free, total }| {
        let href = visit.url_with(&[("group", &level), ("only", &name), ("page", "")]);
        view! { <li><a href=href>{name}</a> " " <b>{free.to_string()}</b> <small>{format!(" of {total} {unit} free")}</small></li> }
    };
    let more = (domains.more > 0).then(|| {
        let href = visit.url_with(&[("group", &level), ("only", ""), ("page", "")]);
        view! { <li><a href=href>{format!("{} more", domains.more)}</a></li> }
    });
    view! {
        <section class="card" aria-label=title.clone()>
            <div class="row">
                <h2>{title.clone()}</h2>
                <small class="end">"Admitted jobs count, even before they have pods."</small>
            </div>
            <ul class="domains">{domains.first.into_iter().map(domain).collect_view()} {more}</ul>
        </section>
    }
    .into_any()
}
