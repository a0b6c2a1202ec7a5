//! The pods whose move would let a waiting one start.

use berth_model::workload::{MakeRoom, Move};
use leptos::prelude::*;

use crate::{components::copy_as, routes::Route, urls};

pub fn panel(room: MakeRoom) -> Option<AnyView> {
    let (sentence, MakeRoom { moves, commands, .. }) = (room.sentence()?, room);
    let plan = (!moves.is_empty()).then(|| {
        view! {
            <table class="stacks">
                <thead><tr><th>"Pod"</th><th>"Workload"</th><th>"From"</th><th>"To"</th></tr></thead>
                <tbody>{moves.into_iter().map(row).collect_view()}</tbody>
            </table>
            <p class="muted">{MakeRoom::COST} " Berth moves nothing by itself."</p>
            {copy_as::block("Commands", commands.join("\n"))}
        }
    });
    let card = view! {
        <section class="card" aria-label="Make room"><div><h2>"Make room"</h2><small>{sentence}</small></div>{plan}</section>
    };
    Some(card.into_any())
}

fn row(Move { namespace, name, from, to, workload, owner }: Move) -> AnyView {
    let pod = Route::Pod { name: &name }.url(&namespace);
    let workload =
        workload.map(|it| view! { <a class="target" href=urls::workload(&namespace, &it, "")>{it.to_string()}</a> });
    view! {
        <tr>
            <td><a class="target" href=pod>{name}</a> " " <small>{namespace}</small></td>
            <td>{workload} " " <small>{owner.map(|owner| format!("by {owner}"))}</small></td>
            <td class="muted" data-label="From">{from}</td>
            <td class="muted" data-label="To">{to}</td>
        </tr>
    }
    .into_any()
}
