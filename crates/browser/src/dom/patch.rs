//! Making the document look like a newer one, without disturbing what someone is doing in it.

use std::collections::HashMap;

use gloo_utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement, Node};

use super::islands;

/// Whose say it is what inputs hold, and what is unfolded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Values {
    /// The person's.
    Kept,
    /// The server's.
    Reset { has_moved: bool },
}

/// Gives an element this content, which the server has rendered.
pub fn html(element: &Element, html: &str) -> Option<()> {
    let new = document().create_element("div").ok()?;
    new.set_inner_html(html);
    children(element, &new, Values::Kept);
    Some(())
}

/// Nodes of the same [`key`] are kept and patched, in order. The rest are inserted or removed.
pub(super) fn children(old: &Element, new: &Element, values: Values) {
    let [olds, news] = [old, new].map(|parent| {
        let nodes = std::iter::successors(parent.first_child(), Node::next_sibling);
        nodes.map(|node| (key(&node), node)).collect::<Vec<_>>()
    });
    // For each key, how many more of the nodes ahead have it in the old document than in the new.
    let mut surplus: HashMap<&str, i32> = HashMap::new();
    olds.iter().for_each(|(key, _)| *surplus.entry(key).or_default() += 1);
    news.iter().for_each(|(key, _)| *surplus.entry(key).or_default() -= 1);

    let mut olds = olds.iter().peekable();
    for (key, wanted) in &news {
        while let Some((gone, node)) = olds.next_if(|(own, _)| own != key && surplus.get(own.as_str()) > Some(&0)) {
            *surplus.entry(gone).or_default() -= 1;
            _ = old.remove_child(node);
        }
        if let Some((_, kept)) = olds.next_if(|(own, _)| own == key) {
            node(kept, wanted, values);
        } else {
            *surplus.entry(key).or_default() += 1;
            _ = old.insert_before(wanted, olds.peek().map(|(_, next)| next));
        }
    }
    olds.for_each(|(_, node)| _ = old.remove_child(node));
}

/// Its tag, with its id, or else with its label and its first class.
fn key(node: &Node) -> String {
    let Some(element) = node.dyn_ref::<Element>() else { return node.node_name() };
    let name = element.get_attribute("id").unwrap_or_else(|| {
        let [label, class] = ["aria-label", "class"].map(|name| element.get_attribute(name).unwrap_or_default());
        format!("{} {label}", class.split(' ').next().unwrap_or_default())
    });
    format!("{} {name}", element.tag_name())
}

fn node(old: &Node, new: &Node, values: Values) {
    match (old.dyn_ref::<Element>(), new.dyn_ref::<Element>()) {
        (Some(old), Some(new)) => element(old, new, values),
        _ if old.node_value() != new.node_value() => old.set_node_value(new.node_value().as_deref()),
        _ => {}
    }
}

fn element(old: &Element, new: &Element, values: Values) {
    // Leptos holds on to an island's nodes, so it stays or goes as a whole.
    if old.local_name() == islands::TAG {
        if values != Values::Kept || old.get_attribute("data-component") != new.get_attribute("data-component") {
            _ = old.replace_with_with_node_1(new);
        }
        return;
    }
    let is_left_alone = match values {
        Values::Kept => old.has_attribute("data-keep") || old.is_equal_node(Some(new)),
        Values::Reset { .. } => old.get_attribute("data-keep").as_deref() == Some("always"),
    };
    if is_left_alone {
        return;
    }
    let is_untouched = values == Values::Kept && is_untouched(old);
    // It follows once it is left, and so has to stay as the server gave it.
    let is_held = is_untouched && old.matches(":focus") == Ok(true);
    let follows = values != Values::Kept || is_untouched && !is_held;
    let is_open =
        old.has_attribute("open") && stays_open(old, values) || new.has_attribute("open") && opens(new, values);
    let names = |element: &Element| element.get_attribute_names().into_iter().filter_map(|name| name.as_string());
    for name in names(old).chain(names(new)).filter(|name| name != "open" && !(is_held && name == "value")) {
        _ = match new.get_attribute(&name) {
            value if value == old.get_attribute(&name) => Ok(()),
            Some(value) => old.set_attribute(&name, &value),
            None => old.remove_attribute(&name),
        };
    }
    _ = old.toggle_attribute_with_force("open", is_open);
    let held = Held::by(new);
    children(old, new, values);
    held.filter(|_| follows).map(|held| held.put_into(old));
}

/// Whether an input still has what the server gave it.
fn is_untouched(element: &Element) -> bool {
    let input = element.dyn_ref::<HtmlInputElement>().filter(|input| input.type_() == "text");
    input.is_some_and(|input| input.value() == input.default_value())
}

/// A menu or a question has done its job once something is pressed.
fn stays_open(details: &Element, values: Values) -> bool {
    match values {
        Values::Kept => true,
        Values::Reset { has_moved: true } => false,
        _ => details.matches(".menu, .confirm") == Ok(false),
    }
}

fn opens(details: &Element, values: Values) -> bool {
    matches!(values, Values::Reset { .. }) || details.matches(":has([aria-invalid])") == Ok(true)
}

/// What an input holds. Once someone has changed that, its attributes no longer decide.
enum Held {
    Text(String),
    Tick(bool),
}

impl Held {
    fn by(element: &Element) -> Option<Self> {
        match element.dyn_ref::<HtmlInputElement>() {
            Some(input) if matches!(input.type_().as_str(), "checkbox" | "radio") => {
                Some(Self::Tick(input.default_checked()))
            }
            Some(input) => (input.type_() != "file").then(|| Self::Text(input.value())),
            None => (element.dyn_ref().map(HtmlTextAreaElement::value))
                .or_else(|| element.dyn_ref().map(HtmlSelectElement::value))
                .map(Self::Text),
        }
    }

    fn put_into(self, input: &Element) -> Option<()> {
        match self {
            Self::Tick(is_ticked) => input.dyn_ref::<HtmlInputElement>().map(|input| input.set_checked(is_ticked)),
            Self::Text(text) => web_sys::js_sys::Reflect::set(input, &"value".into(), &text.into()).ok().map(drop),
        }
    }
}
