use berth_browser::patch;
use leptos::{html::Div, prelude::*};

/// A part of an island that the server renders. It is patched, so that what is unfolded or focused in it stays so.
#[derive(Clone, Copy)]
pub struct Panel {
    element: NodeRef<Div>,
    first: StoredValue<String>,
}

impl Panel {
    pub fn new(html: String) -> Self {
        Self { element: NodeRef::new(), first: StoredValue::new(html) }
    }

    pub fn show(self, html: &str) {
        self.element.get_untracked().and_then(|element| patch::html(&element, html));
    }

    pub fn view(self) -> AnyView {
        view! { <div class="panel" node_ref=self.element inner_html=self.first.get_value()></div> }.into_any()
    }
}
