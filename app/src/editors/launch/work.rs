//! The tabs whose pods are all alike.

use berth_model::launch::{Ide, Intent, WorkForm};
use leptos::prelude::*;

use super::{hardware, queue, runtime};
use crate::{
    controls::{Entry, Field, all, card, field, input, select, side_by_side, text},
    forms::LaunchFacts,
};

/// Without an intent it is a plain Job.
pub fn fields(intent: Option<Intent>, title: &str, form: Field<WorkForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let name = text(field!(form.name), "Name", "");
    let image = |placeholder| text(field!(form.image), "Image", placeholder);
    let command = |placeholder| text(field!(form.command), "Command", placeholder);
    let pods = |label| input(Entry::Number, field!(form.pods), label, "");
    let time_limit = || text(field!(form.time_limit), "Stop after", "Never");
    let mut inputs = match intent {
        None => vec![
            side_by_side(vec![name, image("")]),
            command("A line for sh, or blank for the image's own"),
            side_by_side(vec![
                pods("Pods at a time"),
                text(field!(form.completions), "Pods that must succeed", "the same"),
            ]),
        ],
        Some(Intent::Notebook) => {
            let ides = Ide::ALL.map(|ide| (ide.slug().to_owned(), ide.title().to_owned()));
            vec![
                side_by_side(vec![name, select(field!(form.ide), "Editor", Signal::stored(ides.into()))]),
                image("The editor's own"),
                side_by_side(vec![
                    text(field!(form.home_size), "Home volume in GiB", "None: keep no files"),
                    time_limit(),
                ]),
            ]
        }
        Some(Intent::Train) => {
            vec![name, image(""), command("torchrun train.py"), side_by_side(vec![pods("Nodes"), time_limit()])]
        }
        Some(Intent::Serve) => vec![
            name,
            image("vllm/vllm-openai"),
            command("A line for sh, or blank for the image's own"),
            side_by_side(vec![
                pods("Replicas"),
                input(Entry::Number, field!(form.port), "Port", ""),
                text(field!(form.ready_path), "Ready at", "/health"),
            ]),
        ],
    };
    inputs.push(hardware::fields(field!(form.template), field!(form.size), facts, true));
    let topology = matches!(intent, None | Some(Intent::Train)).then(|| field!(form.topology));
    all([
        card(title, None, inputs),
        queue::fields(field!(form.queue), topology),
        runtime::fields(field!(form.runtime, flattened)),
    ])
}
