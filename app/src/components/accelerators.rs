//! A card for each model of accelerator.

use berth_model::accelerator::{AcceleratorOffer, AcceleratorSupply};
use leptos::prelude::*;

use crate::urls;

pub fn accelerator_cards(ns: &str, offers: Vec<AcceleratorOffer>) -> Option<AnyView> {
    (!offers.is_empty()).then(|| {
        let cards = offers.into_iter().map(|offer| card(ns, offer)).collect_view();
        view! { <ul class="accelerators" aria-label="Accelerators">{cards}</ul> }.into_any()
    })
}

fn card(ns: &str, offer: AcceleratorOffer) -> AnyView {
    let (notes, share) = (offer.notes().collect::<Vec<_>>().join(" · "), format!("{}%", offer.supply.percent_free()));
    let AcceleratorSupply { model, resource, free, total, .. } = offer.supply;
    let figure = match total {
        0 => view! { <small>"none now"</small> }.into_any(),
        _ => view! { <b>{free}</b> <small>{format!(" of {total} free")}</small> }.into_any(),
    };
    let launch = offer.template.map(|template| {
        let (href, model) = (urls::launch_with(ns, &template), format!(" on {model}"));
        view! { <a class="button end" href=href>"Launch" <span class="visually-hidden">{model}</span></a> }
    });
    view! {
        <li class="card" aria-label=model.clone()>
            <h2 title=resource>{model.clone()}</h2>
            <div class="row"><p class="figure">{figure}</p> {launch}</div>
            <svg class="meter" aria-hidden="true"><rect width=share height="100%" rx="2"></rect></svg>
            <small>{notes}</small>
        </li>
    }
    .into_any()
}
