//! What an editor knows besides its form.

use berth_browser::{
    Banner,
    functions::{Failure, Setback},
    navigation,
};
use berth_model::problem::FieldErrors;
use leptos::{html, prelude::*};

use super::{Setting, draft::Draft, panel::Panel};
use crate::forms::{Outlook, Panels};

#[derive(Clone, Copy)]
pub struct State {
    pub element: NodeRef<html::Form>,
    pub draft: Draft,
    pub denial: StoredValue<Option<String>>,
    pub picked: RwSignal<String>,
    /// Those that the form itself shows, without asking the server.
    pub mistakes: Memo<FieldErrors>,
    pub outlook: RwSignal<Outlook>,
    /// Whether the last preview failed.
    pub is_cut_off: RwSignal<bool>,
    /// Why the form as it stands was not submitted.
    pub setback: RwSignal<Option<Setback>>,
    pub parts: Parts,
}

#[derive(Clone, Copy)]
pub struct Parts {
    pub heading: Panel,
    pub above: Panel,
    pub beside: Panel,
    pub setback: Panel,
    pub newer: Panel,
    pub notices: Panel,
    pub effects: Panel,
    pub aside: Panel,
}

impl State {
    pub fn new(setting: Setting, mistakes: Memo<FieldErrors>) -> Self {
        let Setting { draft, denial, picked, outlook, setback, fixed, panels } = setting;
        let Panels { newer, notices, effects, aside, .. } = panels;
        let failure = setback.as_ref().map(|setback| setback.html.clone()).unwrap_or_default();
        let [heading, above, beside] = fixed.map(Panel::new);
        let [failure, newer, notices, effects, aside] = [failure, newer, notices, effects, aside].map(Panel::new);
        Self {
            element: NodeRef::new(),
            draft: Draft::new(draft),
            denial: StoredValue::new(denial),
            picked: RwSignal::new(picked),
            mistakes,
            outlook: RwSignal::new(outlook),
            is_cut_off: RwSignal::new(false),
            setback: RwSignal::new(setback),
            parts: Parts { heading, above, beside, setback: failure, newer, notices, effects, aside },
        }
    }

    /// All that belong at the fields.
    pub fn errors(self) -> Signal<FieldErrors> {
        let all = move |_: Option<&FieldErrors>| {
            let (setback, outlook, mistakes) = (self.setback.read(), self.outlook.read(), self.mistakes.read());
            let refused = setback.iter().flat_map(|setback| setback.errors.iter());
            refused.chain(mistakes.iter()).chain(outlook.errors.iter()).cloned().collect()
        };
        Memo::new(all).into()
    }

    pub fn show(self, outlook: Outlook, panels: &Panels) {
        Banner::Connection.say(None);
        navigation::show_notice(&panels.staleness);
        self.parts.newer.show(&panels.newer);
        self.parts.notices.show(&panels.notices);
        self.parts.aside.show(&panels.aside);
        // What was last known stays, dimmed.
        if !outlook.is_paused {
            self.parts.effects.show(&panels.effects);
        }
        if let Some(address) = &outlook.address {
            self.draft.move_to(address);
        }
        self.is_cut_off.set(false);
        self.outlook.set(outlook);
    }

    pub fn show_failure(self, failure: Failure) {
        self.is_cut_off.set(true);
        match failure {
            Failure::Unanswered(why) => Banner::Connection.say(Some(&why)),
            Failure::Setback(setback) => {
                Banner::Connection.say(None);
                navigation::show_notice(&setback.html)
            }
        };
    }

    pub fn set_back(self, setback: Option<Setback>) {
        self.parts.setback.show(setback.as_ref().map_or("", |setback| &setback.html));
        self.setback.set(setback);
    }

    /// An island outlives its page, and so do its requests.
    pub fn is_on_page(self) -> bool {
        self.element.get_untracked().is_some_and(|form| form.is_connected())
    }
}
