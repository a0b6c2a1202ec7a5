use berth_model::problem::{FieldErrors, Problem};
use leptos::{html, prelude::*, task::spawn_local, wasm_bindgen::JsCast, web_sys::HtmlElement};
use serde::de::DeserializeOwned;

use super::{Intent, Returned, Rows, intercept, read};
use crate::{live, urls::use_navigate};

/// A form while it is being filled in.
pub struct Draft<F> {
    /// Follows the inputs. They are given a value once and never written to, so typing is never disturbed.
    pub form: RwSignal<F>,
    /// Why the last submission failed, until the form is changed.
    pub problem: RwSignal<Option<Problem>>,
    /// What the last preview found wrong.
    pub mistakes: RwSignal<FieldErrors>,
    /// What to show at the fields.
    pub errors: Signal<FieldErrors>,
    /// Counts the times that rows were added or removed.
    layout: RwSignal<usize>,
    /// Counts the times that the whole form was replaced.
    edition: RwSignal<usize>,
}

impl<F> Clone for Draft<F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Draft<F> {}

impl<F: Clone + PartialEq + Send + Sync + 'static> Draft<F> {
    pub fn new(Returned { form, problem }: Returned<F>) -> Self {
        let (problem, mistakes) = (RwSignal::new(problem), RwSignal::new(FieldErrors::default()));
        let errors = Signal::derive(move || match problem.get() {
            Some(Problem::Invalid(errors)) => errors,
            _ => mistakes.get(),
        });
        Self {
            form: RwSignal::new(form),
            problem,
            mistakes,
            errors,
            layout: RwSignal::new(0),
            edition: RwSignal::new(0),
        }
    }

    /// Keeps a preview of the form current, and its mistakes at the fields. The last preview stays when a newer one
    /// cannot be made, and the second signal says why.
    pub fn previews<P, Reply>(
        self,
        first: Result<P, Problem>,
        request: impl Fn(F) -> Reply + 'static,
        mistakes: fn(&P, &F) -> FieldErrors,
    ) -> (Memo<Option<P>>, RwSignal<Option<Problem>>)
    where
        P: Clone + PartialEq + Send + Sync + 'static,
        Reply: Future<Output = Result<P, Problem>> + 'static,
    {
        let (preview, obstacle) = (RwSignal::new(None), RwSignal::new(None));
        let show = move |reply: Result<P, Problem>| {
            if let Ok(fresh) = &reply {
                self.mistakes.set(self.form.with_untracked(|form| mistakes(fresh, form)));
            }
            obstacle.set(reply.map(|fresh| preview.set(Some(fresh))).err());
        };
        show(first);
        live::follow(move || request(self.form.get()), show);
        (Memo::new(move |_| preview.get()), obstacle)
    }

    /// One view for each row of a list. An input's name holds its row, so all are built anew when rows come or go.
    pub fn rows<T: Clone + Send + 'static>(
        self,
        list: fn(&F) -> &[T],
        row: impl Fn(usize, T) -> AnyView + Clone + Send + 'static,
    ) -> AnyView {
        let rows = move || {
            let layout = self.layout.get();
            let rows = self.form.with_untracked(|form| list(form).to_vec());
            rows.into_iter().enumerate().map(move |(index, value)| ((layout, index), value))
        };
        view! { <For each=rows key=|(key, _)| *key children=move |((_, index), value)| row(index, value) /> }.into_any()
    }

    /// Puts other values into the inputs that [`inputs`](Self::inputs) built.
    pub fn replace(self, form: F) {
        self.take(form);
        *self.edition.write() += 1;
    }

    /// Builds the inputs, and builds them anew when the form is replaced.
    pub fn inputs(self, build: impl Fn() -> AnyView + Clone + Send + 'static) -> AnyView {
        view! { <For each=move || [self.edition.get()] key=|edition| *edition children=move |_| build() /> }.into_any()
    }

    /// Whether changes wait to be confirmed. A plain page cannot withdraw them when an input changes, so there they
    /// take the inputs' place.
    pub fn is_in_review(self) -> bool {
        matches!(*self.problem.read(), Some(Problem::NeedsConsent(_)))
    }

    fn take(self, typed: F) {
        if self.form.with_untracked(|form| *form != typed) {
            self.form.set(typed);
            self.problem.set(None);
        }
    }
}

/// A name that has not been typed yet is no mistake until the form is submitted.
pub fn worth_showing(errors: &FieldErrors, name: &str) -> FieldErrors {
    let mut shown = FieldErrors::default();
    for error in errors.iter().filter(|error| error.field != "name" || !name.is_empty()) {
        shown.add(&error.field, &error.message);
    }
    shown
}

/// The `<form>` of a draft. Once `submit` has succeeded, the browser goes to `then`.
#[component]
pub fn DraftForm<F, Submit, Reply>(draft: Draft<F>, submit: Submit, then: String, children: Children) -> impl IntoView
where
    F: Rows + DeserializeOwned + Clone + PartialEq + Send + Sync + 'static,
    Submit: Fn(F, Intent) -> Reply + Send + 'static,
    Reply: Future<Output = Result<(), Problem>> + 'static,
{
    let element = NodeRef::<html::Form>::new();
    let read_inputs = move || {
        if let Some(typed) = element.get().as_ref().and_then(read) {
            draft.take(typed);
        }
    };
    // Picks up what was typed before the browser half had loaded.
    Effect::new(read_inputs);

    let sending = RwSignal::new(false);
    let navigate = use_navigate();
    let on_submit = move |event| {
        let Some((mut form, intent)) = intercept::<F>(&event) else { return };
        if let Intent::Add(_) | Intent::Remove(..) = intent {
            form.edit_rows(intent);
            draft.take(form);
            draft.mistakes.set(FieldErrors::default());
            *draft.layout.write() += 1;
        } else if intent.submits() && !sending.get_untracked() {
            sending.set(true);
            let (reply, navigate, then) = (submit(form, intent), navigate.clone(), then.clone());
            spawn_local(async move {
                let reply = reply.await;
                let page_was_left = sending.try_set(false).is_some();
                match reply {
                    _ if page_was_left => {}
                    Ok(()) => navigate(&then),
                    Err(problem) => {
                        draft.problem.set(Some(problem));
                        request_animation_frame(focus_first_mistake);
                    }
                }
            });
        }
    };
    let is_busy = move || sending.get().then_some("true");
    view! {
        <form class="stack" method="post" node_ref=element aria-busy=is_busy on:input=move |_| read_inputs() on:submit=on_submit>
            {children()}
        </form>
    }
    .into_any()
}

fn focus_first_mistake() {
    let first = document().query_selector(":is(input, textarea)[aria-invalid]").ok().flatten();
    if let Some(input) = first.as_ref().and_then(JsCast::dyn_ref::<HtmlElement>) {
        _ = input.focus();
    }
}
