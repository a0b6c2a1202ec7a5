use berth_model::{
    launch::{HeadGuards, ManifestForm},
    template::TemplateChoice,
};
use leptos::prelude::*;

use super::{queue, ray};
use crate::{
    controls::{Field, all, card, field, manifest_field, select, switch},
    forms::LaunchFacts,
};

pub fn fields(form: Field<ManifestForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let (template, guards) = (field!(form.template), field!(form.head_guards));
    let options = Memo::new(move |_| templates(&facts.read().templates, template.with(String::clone)));
    let has_head = Memo::new(move |_| facts.read().has_ray || guards.with(|it| *it != HeadGuards::default()));
    let inputs = vec![
        manifest_field(field!(form.manifest), Signal::derive(move || facts.read().line_at_fault)),
        select(template, "Template for every pod set", options.into()),
        switch(field!(form.resize), "Resize", "to the template where the two disagree"),
        (move || if has_head.get() { ray::head_guards(guards) } else { all([]) }).into_any(),
    ];
    all([card("Manifests", None, inputs), queue::fields(field!(form.queue), None)])
}

/// A chosen template that has gone stays on the list, so that the choice is not changed silently.
fn templates(choices: &[TemplateChoice], chosen: String) -> Vec<(String, String)> {
    let mut options = vec![(String::new(), "As the manifest says".to_owned())];
    for TemplateChoice { name, title, size, .. } in choices.iter().filter(|choice| choice.can_be_chosen) {
        options.push((name.clone(), format!("{title} ({size})")));
    }
    if options.iter().all(|(name, _)| *name != chosen) {
        options.push((chosen.clone(), format!("{chosen} (not available)")));
    }
    options
}
