//! The copy of a form that outlasts a reload, a link and a new sign-in.

use berth_browser::drafts;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct DraftPlace {
    /// The address that opens the editor afresh. It is also the draft's name.
    pub address: String,
    /// Whether this visit brought values of its own, which an older draft must not silently replace.
    pub is_prefilled: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    None,
    /// There is one, but the form shows something else.
    Offered,
    Kept,
    NotKept,
}

#[derive(Clone, Copy)]
pub struct Draft {
    place: StoredValue<DraftPlace>,
    state: RwSignal<State>,
}

impl Draft {
    pub fn new(place: DraftPlace) -> Self {
        Self { place: StoredValue::new(place), state: RwSignal::new(State::None) }
    }

    /// The text to open the editor with.
    pub fn resume(self) -> Option<String> {
        let text = self.load()?;
        if self.place.read_value().is_prefilled && !drafts::was_typed_here(&self.address()) {
            self.state.set(State::Offered);
            return None;
        }
        Some(text)
    }

    pub fn load(self) -> Option<String> {
        drafts::load(&self.address())
    }

    pub fn keep(self, text: &str) {
        let is_kept = drafts::keep(&self.address(), text).is_some();
        self.state.set(if is_kept { State::Kept } else { State::NotKept });
    }

    /// An untouched form keeps the address that opened it.
    pub fn move_to(self, address: &str) {
        if matches!(self.state.get_untracked(), State::Kept | State::NotKept) {
            drafts::move_to(&self.address(), address);
        }
    }

    pub fn close(self) {
        drafts::close(&self.address());
    }

    pub fn view(self, restore: Callback<()>) -> AnyView {
        let state = Memo::new(move |_| self.state.get());
        let content = move || {
            match state.get() {
            State::None => ().into_any(),
            State::Offered => view! {
                <button type="button" class="button quiet" on:click=move |_| restore.run(())>"Restore your draft"</button>
            }
            .into_any(),
            State::Kept => {
                view! { "Draft kept · " <a href=self.address() on:click=move |_| _ = drafts::discard(&self.address())>"Discard"</a> }.into_any()
            }
            State::NotKept => "This browser cannot keep the draft".into_any(),
        }
        };
        view! { <small class="draft">{content}</small> }.into_any()
    }

    fn address(self) -> String {
        self.place.read_value().address.clone()
    }
}
