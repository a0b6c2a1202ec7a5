use berth_model::problem::FieldErrors;
use leptos::prelude::*;

/// The mistake at one control, and the attributes that tie the two together.
#[derive(Clone, Copy)]
pub struct Mistake {
    id: StoredValue<String>,
    message: Memo<Option<String>>,
}

impl Mistake {
    /// `control` is its id, and `field` its name.
    pub fn at(control: &str, field: String, errors: Signal<FieldErrors>) -> Self {
        let message = Memo::new(move |_| errors.read().message_for(&field).map(str::to_owned));
        Self { id: StoredValue::new(format!("{control}-error")), message }
    }

    /// With another to show while the form has none there.
    pub fn or(self, other: Signal<Option<String>>) -> Self {
        Self { message: Memo::new(move |_| self.message.get().or_else(|| other.get())), ..self }
    }

    pub fn is_there(self) -> bool {
        self.message.read().is_some()
    }

    pub fn invalid(self) -> impl Fn() -> Option<&'static str> + Copy {
        move || self.is_there().then_some("true")
    }

    pub fn described_by(self) -> impl Fn() -> Option<String> + Copy {
        move || self.is_there().then(|| self.id.get_value())
    }

    pub fn view(self) -> AnyView {
        let line = move |message| view! { <p class="field-error" id=self.id.get_value()>{message}</p> };
        (move || self.message.get().map(line)).into_any()
    }
}
