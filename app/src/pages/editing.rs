//! The page of an editor. It also answers the form's own post, with the functions that the island calls.

use berth_browser::functions::{Done, Failure};
use berth_model::{access::Ability, problem::Problem};
use leptos::prelude::*;

use crate::{
    editors::shell::{DraftPlace, Editor, Opening, Setting},
    forms::{Press, Preview, Rows},
    visit::{Denials, Page, Reply, Visit},
};

pub struct EditorPage<E: Editor> {
    pub editor: E,
    /// What it holds at first. Whatever has gone wrong with that, a form that was posted comes back.
    pub opened: Result<E::Form, Problem>,
    pub heading: AnyView,
    /// What was known when the page was opened, for above and beside the inputs.
    pub context: Context,
    /// What submitting takes.
    pub ability: Ability,
    pub draft: DraftPlace,
}

#[derive(Default)]
pub struct Context {
    pub above: Option<AnyView>,
    pub beside: Option<AnyView>,
}

impl<E: Editor> EditorPage<E> {
    pub async fn show<V: IntoAny>(self, visit: &Visit, island: impl FnOnce(Opening<E>) -> V) -> Reply {
        let Self { editor, opened, heading, context, ability, mut draft } = self;
        let posted = visit.posted::<E::Form>()?;
        draft.is_prefilled |= posted.is_some();
        let mut form = posted.map_or(opened, Ok)?;
        let mut picked = visit.input("picked").unwrap_or_else(|| visit.query("picked").to_owned());
        let mut failure = None;
        match Press::read(&visit.input(Press::NAME).unwrap_or_default()) {
            Press::Preview => failure = use_context().map(Failure::Setback),
            Press::Rows(edit) => form.edit_rows(edit),
            Press::Pick(pod_set) => picked = pod_set,
            Press::Apply(amendment) => match editor.clone().apply(form.clone(), amendment).await {
                Ok(amended) => form = amended,
                Err(refusal) => failure = Some(refusal),
            },
            Press::Submit(agreement) => match editor.clone().submit(form.clone(), agreement).await {
                Ok(Done { to, .. }) => return Page::go(to.unwrap_or_else(|| visit.url())),
                Err(refusal) => failure = Some(refusal),
            },
        }
        let setback = failure.and_then(Failure::setback);
        setback.clone().into_iter().for_each(provide_context);

        // The frame says why there is none.
        let Preview { facts, outlook, panels } =
            editor.clone().preview(form.clone(), picked.clone()).await.unwrap_or_default();
        E::settle(&mut form, &facts);
        let [heading, above, beside] = [Some(heading), context.above, context.beside].map(RenderHtml::to_html);
        let denial = Denials::reason(ability);
        let setting = Setting { draft, denial, picked, outlook, setback, fixed: [heading, above, beside], panels };
        Ok(Page::Editor(island(Opening { editor, form, facts, setting }).into_any()))
    }
}

/// For an editor that this address always opens the same way.
pub fn draft_at(address: String) -> DraftPlace {
    DraftPlace { address, is_prefilled: false }
}
