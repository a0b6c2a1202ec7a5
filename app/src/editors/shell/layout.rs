//! What surrounds an editor's inputs.

use berth_browser::islands;
use berth_model::{forecast::Verdict, form::Basis};
use leptos::{ev, prelude::*};

use super::state::State;
use crate::{
    controls::{Button, Field, PreviewButton, field, hidden, holds, unless_denied},
    forms::{EDITOR, Press},
};

#[derive(Clone)]
pub enum Event {
    Hydrated,
    Edited,
    Pressed(Press),
    /// Someone wants the draft that was offered.
    Restore,
    Tick,
    ClusterChanged,
}

#[derive(Clone, Copy)]
pub struct Shell {
    pub(super) state: State,
    pub(super) hear: Callback<Event>,
}

impl Shell {
    /// A whole page: a header with `submit`, and the inputs beside what they would do.
    pub fn page(
        self,
        layout: &'static str,
        what: Previewed,
        submit: AnyView,
        notice: AnyView,
        inputs: AnyView,
    ) -> AnyView {
        let header = view! {
            <header class="page-header">
                {self.state.parts.heading.view()}
                <div class="row end">{self.actions(what, submit)}</div>
            </header>
        };
        // The slot is for a button in a panel that calls a function of its own.
        let slot = view! { <div id="setback" class="panel" data-slot=""></div> };
        self.form((header, slot, self.body(layout, what, notice, inputs)).into_any())
    }

    /// The same for something that is stored, and that someone else may save first.
    pub fn stored(
        self,
        noun: &'static str,
        basis: Field<Basis>,
        text: &'static str,
        is_managed: bool,
        inputs: AnyView,
    ) -> AnyView {
        // Saving steps back where a manager may undo it.
        let (text, class) = if is_managed { ("Save anyway", "") } else { (text, "primary") };
        let submit = view! { <Button press=Press::SUBMIT text class /> }.into_any();
        self.page("split wide", Previewed::Preview, submit, self.newer(noun, basis), inputs)
    }

    pub fn form(self, content: AnyView) -> AnyView {
        let Self { state, hear } = self;
        let hydrated = self.telling(Event::Hydrated);
        Effect::new(move || hydrated.run(()));
        let press = move |event: ev::SubmitEvent| {
            let button = event.submitter().filter(|it| it.get_attribute("name").as_deref() == Some(Press::NAME));
            if let Some(value) = button.and_then(|button| button.get_attribute("value")) {
                event.prevent_default();
                hear.run(Event::Pressed(Press::read(&value)));
            }
        };
        let on = move |name, event: Event| ev::on(ev::Custom::<ev::Event>::new(name), move |_| hear.run(event.clone()));
        view! {
            <form
                class="stack"
                method="post"
                data-editor=""
                node_ref=state.element
                on:submit={press}
                {..on(islands::TICK, Event::Tick)}
                {..on(islands::CHANGE, Event::ClusterChanged)}
            >
                {content}
                <input type="hidden" name=EDITOR value="" />
                <input type="hidden" name="picked" value=state.picked />
            </form>
        }
        .into_any()
    }

    pub fn actions(self, what: Previewed, submit: AnyView) -> AnyView {
        let text = if what == Previewed::Forecast { "Update forecast" } else { "Update preview" };
        let submit = unless_denied(self.state.denial.get_value(), submit);
        view! {
            <PreviewButton text />
            {self.state.draft.view(self.telling(Event::Restore))}
            <div class="panel" hidden=move || self.is_in_review()>{submit}</div>
        }
        .into_any()
    }

    /// A plain page cannot withdraw a plan when an input changes, so there a plan takes the inputs' place.
    pub fn body(self, layout: &'static str, what: Previewed, notice: AnyView, inputs: AnyView) -> AnyView {
        let State { parts, mistakes, outlook, is_cut_off, .. } = self.state;
        let is_paused = Memo::new(move |_| !mistakes.read().is_empty() || outlook.read().is_paused);
        let is_stale = move || is_paused.get() || is_cut_off.get();
        let noun = if what == Previewed::Forecast { "forecast" } else { "preview" };
        let pause = move || format!("The {noun} is paused until the marked fields are corrected.");
        view! {
            {parts.setback.view()}
            {notice}
            {parts.above.view()}
            {parts.notices.view()}
            <div class=move || if self.is_in_review() { format!("{layout} when-live") } else { layout.to_owned() }>
                <div class="stack">{inputs}</div>
                <div class="stack" id="outlook">
                    {move || is_paused.get().then(|| view! { <p class="banner">{pause()}</p> })}
                    <div class="stack" id="effects" inert=is_stale>{parts.effects.view()}</div>
                    {parts.aside.view()}
                    {parts.beside.view()}
                </div>
            </div>
        }
        .into_any()
    }

    /// The verdict that a submission got, which knows what a preview does not: the object as it would be stored.
    pub fn refusal(self) -> Option<Verdict> {
        self.state.setback.read().as_ref()?.verdict
    }

    pub(super) fn telling(self, event: Event) -> Callback<()> {
        Callback::new(move |()| self.hear.run(event.clone()))
    }

    fn is_in_review(self) -> bool {
        self.state.setback.read().as_ref().is_some_and(|setback| setback.is_review)
    }

    /// A tick that was given to one revision does not pass to the next.
    fn newer(self, noun: &'static str, basis: Field<Basis>) -> AnyView {
        let (replaces, newer) = (field!(basis.replaces), Memo::new(move |_| self.state.outlook.read().newer.clone()));
        let is_ticked = Memo::new(move |_| newer.get() == Some(replaces.with(String::clone)));
        let tick = move |event| {
            replaces.set(newer.get_untracked().filter(|_| event_target_checked(&event)).unwrap_or_default());
        };
        view! {
            {hidden(field!(basis.revision))}
            <section class="card callout wait" aria-label=format!("Newer {noun}") hidden=move || newer.read().is_none()>
                <h2>{format!("The {noun} has changed since you opened this page")}</h2>
                {self.state.parts.newer.view()}
                <label class="check">
                    <input
                        type="checkbox"
                        name=replaces.name()
                        value=newer
                        checked=is_ticked.get_untracked()
                        on:input=tick
                        use:holds=("checked", is_ticked)
                    />
                    "Replace it with mine when I save"
                </label>
            </section>
        }
        .into_any()
    }
}

/// What the side of an editor is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Previewed {
    Forecast,
    Preview,
}
