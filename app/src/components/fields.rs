use berth_model::problem::FieldErrors;
use leptos::prelude::*;

/// A labelled input with its mistake, if `errors` has one under `name`.
#[component]
pub fn TextField(
    #[prop(into)] name: String,
    label: &'static str,
    /// What it holds until someone types.
    #[prop(into)]
    value: Signal<String>,
    errors: Signal<FieldErrors>,
    /// Needed where several forms on a page have an input of this name.
    #[prop(optional)]
    id: Option<String>,
    #[prop(optional)] placeholder: Option<&'static str>,
    /// The id of a `<datalist>` with values to offer.
    #[prop(optional, into)]
    offers: MaybeProp<String>,
    #[prop(optional)] numeric: bool,
) -> impl IntoView {
    let id = id.unwrap_or_else(|| name.clone());
    let error = FieldError::new(&id, name.clone(), errors);
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id
                name=name
                value=value
                placeholder=placeholder
                list=move || offers.get()
                inputmode=numeric.then_some("numeric")
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-invalid=move || error.invalid()
                aria-describedby=move || error.described_by()
            />
            {error.view()}
        </div>
    }
    .into_any()
}

/// The mistake at one control, and the attributes that tie the two together.
#[derive(Clone, Copy)]
pub struct FieldError {
    id: StoredValue<String>,
    message: Memo<Option<String>>,
}

impl FieldError {
    pub fn new(control: &str, field: String, errors: Signal<FieldErrors>) -> Self {
        let message = Memo::new(move |_| errors.read().message_for(&field).map(str::to_owned));
        Self { id: StoredValue::new(format!("{control}-error")), message }
    }

    pub fn invalid(self) -> Option<&'static str> {
        self.message.read().is_some().then_some("true")
    }

    pub fn described_by(self) -> Option<String> {
        self.message.read().is_some().then(|| self.id.get_value())
    }

    pub fn view(self) -> AnyView {
        let line = move |message| view! { <p class="field-error" id=self.id.get_value()>{message}</p> };
        (move || self.message.get().map(line)).into_any()
    }
}
