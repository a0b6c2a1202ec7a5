//! One editor at work: what it does when someone types or presses a button, and when the server answers.

use berth_browser::{
    functions::Failure,
    islands,
    navigation::{self, Pressed},
    turns::{Turn, Turns},
};
use berth_model::form::Form;
use leptos::{prelude::*, task};

use super::{Editor, Opening, Shell, layout::Event, state::State};
use crate::{
    controls::Field,
    forms::{Agreement, Press, Preview, Rows},
};

struct Session<E: Editor> {
    editor: StoredValue<E>,
    form: RwSignal<E::Form>,
    facts: RwSignal<E::Facts>,
    turns: StoredValue<Turns>,
    state: State,
}

/// Gives the parts that an island's view is made of.
pub fn start<E: Editor>(opening: Opening<E>) -> (Shell, Field<E::Form>, Signal<E::Facts>) {
    let Opening { editor, form, facts, setting } = opening;
    let (form, facts) = (RwSignal::new(form), RwSignal::new(facts));
    let state = State::new(setting, Memo::new(move |_| form.read().mistakes_so_far()));
    let session = Session { editor: StoredValue::new(editor), form, facts, turns: StoredValue::default(), state };
    let shell = Shell { state, hear: Callback::new(move |event| untrack(|| session.hear(event))) };
    (shell, Field::root(form, state.errors(), shell.telling(Event::Edited)), facts.into())
}

impl<E: Editor> Session<E> {
    fn hear(self, event: Event) {
        match event {
            Event::Hydrated => {
                self.restore(self.state.draft.resume());
                self.state.element.get().into_iter().for_each(|form| islands::replay_typing(&form));
            }
            Event::Restore => self.restore(self.state.draft.load()),
            Event::Edited => {
                self.settle();
                let mut kept = self.form.get();
                kept.forget_secrets();
                serde_json::to_string(&kept).into_iter().for_each(|text| self.state.draft.keep(&text));
                self.state.set_back(None);
                self.preview(Turns::edit);
            }
            Event::Tick => self.preview(Turns::tick),
            Event::ClusterChanged | Event::Pressed(Press::Preview) => self.preview(Turns::edit),
            Event::Pressed(Press::Rows(edit)) => {
                self.form.write().edit_rows(edit);
                self.hear(Event::Edited);
            }
            Event::Pressed(Press::Pick(pod_set)) => {
                self.state.picked.set(pod_set);
                self.preview(Turns::edit);
            }
            Event::Pressed(Press::Apply(changes)) => task::spawn_local(self.apply(changes)),
            Event::Pressed(Press::Submit(agreement)) => task::spawn_local(self.submit(agreement)),
        }
    }

    fn restore(self, draft: Option<String>) {
        if let Some(form) = draft.and_then(|text| serde_json::from_str(&text).ok()) {
            self.replace(form);
        }
    }

    fn replace(self, form: E::Form) {
        self.form.set(form);
        untrack(|| self.hear(Event::Edited));
    }

    fn settle(self) {
        E::settle(&mut self.form.write(), &self.facts.read_untracked());
    }

    fn preview(self, take_turn: fn(&mut Turns) -> Option<Turn>) {
        let Some(turn) = take_turn(&mut self.turns.write_value()) else { return };
        let call = self.editor.get_value().preview(self.form.get_untracked(), self.state.picked.get_untracked());
        task::spawn_local(async move {
            let answer = call.await;
            let is_news = self.turns.write_value().answer(turn);
            if self.state.is_on_page() {
                is_news.then(|| self.show(answer));
                self.preview(Turns::catch_up);
            }
        });
    }

    fn show(self, answer: Result<Preview<E::Facts>, Failure>) {
        match answer {
            Ok(Preview { facts, outlook, panels }) => {
                self.state.show(outlook, &panels);
                self.facts.set(facts);
                self.settle();
            }
            Err(failure) => self.state.show_failure(failure),
        }
    }

    async fn apply(self, changes: String) {
        let sent = self.form.get_untracked();
        match self.editor.get_value().apply(sent.clone(), changes).await {
            // What was typed meanwhile counts for more than a suggestion about an older form.
            _ if *self.form.read_untracked() != sent || !self.state.is_on_page() => {}
            Ok(form) => self.replace(form),
            Err(Failure::Setback(setback)) => self.state.set_back(Some(setback)),
            Err(failure) => self.state.show_failure(failure),
        }
    }

    async fn submit(self, agreement: Agreement) {
        let sent = self.form.get_untracked();
        let outcome = navigation::press(self.editor.get_value().submit(sent.clone(), agreement)).await;
        let is_as_sent = *self.form.read_untracked() == sent;
        match outcome {
            Pressed::Done if is_as_sent => self.state.draft.close(),
            // A plan is for the form that was sent, and must not be confirmed for another.
            Pressed::SetBack(setback) if is_as_sent || !setback.is_review => {
                self.state.set_back(Some(setback));
                task::tick().await;
                navigation::show_what_failed();
            }
            _ => {}
        }
    }
}

impl<E: Editor> Clone for Session<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: Editor> Copy for Session<E> {}
