//! Searches that fill a list from another page, as the palette does.

use gloo_utils::document;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement, HtmlFormElement};

use super::{
    address, find_all,
    patch::{self, Values},
    requests::{self, Purpose},
};

pub fn run(form: HtmlFormElement) -> Option<()> {
    spawn_local(async move { _ = fill(&form).await });
    Some(())
}

/// What is listed may still be the answer to less than was typed, so it searches first.
pub fn open_first_found(form: HtmlFormElement) -> Option<()> {
    spawn_local(
        async move { _ = fill(&form).await.and_then(|list| find_all(&list, "a").first().map(HtmlElement::click)) },
    );
    Some(())
}

async fn fill(form: &HtmlFormElement) -> Option<Element> {
    let (target, asked) = (form.get_attribute("data-target")?, address::of(form)?);
    let page = requests::get(&asked, Purpose::Refresh).await.ok()?.page()?;
    let is_current = address::of(form)? == asked;
    let new = page.query_selector(&format!("main [data-fills='{target}']")).ok()?.filter(|_| is_current)?;
    let list = document().get_element_by_id(&target)?;
    patch::children(&list, &new, Values::Kept);
    Some(list)
}
