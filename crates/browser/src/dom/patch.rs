//! Making the document look like a newer one, without disturbing what someone is doing in it.

use std::collections::HashMap;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement, Node, UrlSearchParams};

/// Whose say it is what inputs hold, and what is unfolded.
pub enum Values {
    /// The person's.
    Kept,
    /// The server's where it answered these inputs with others, as when a row is removed.
    Answered(UrlSearchParams),
    /// The server's.
    Reset { has_moved: bool },
}

/// Nodes of the same [`key`] are kept and patched, in order. The rest are inserted or removed.
pub fn children(old: &Element, new: &Element, values: &Values) {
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

fn node(old: &Node, new: &Node, values: &Values) {
    match (old.dyn_ref::<Element>(), new.dyn_ref::<Element>()) {
        (Some(old), Some(new)) => element(old, new, values),
        _ if old.node_value() != new.node_value() => old.set_node_value(new.node_value().as_deref()),
        _ => {}
    }
}

fn element(old: &Element, new: &Element, values: &Values) {
    let is_left_alone = match values {
        Values::Kept => old.has_attribute("data-keep") || old.is_equal_node(Some(new)),
        _ => old.get_attribute("data-keep").as_deref() == Some("always"),
    };
    if is_left_alone {
        return;
    }
    let is_open =
        old.has_attribute("open") && stays_open(old, values) || new.has_attribute("open") && opens(new, values);
    let names = |element: &Element| element.get_attribute_names().into_iter().filter_map(|name| name.as_string());
    for name in names(old).chain(names(new)).filter(|name| name != "open") {
        _ = match new.get_attribute(&name) {
            value if value == old.get_attribute(&name) => Ok(()),
            Some(value) => old.set_attribute(&name, &value),
            None => old.remove_attribute(&name),
        };
    }
    _ = old.toggle_attribute_with_force("open", is_open);
    let held = Held::by(new);
    // The server has nothing newer to put there, so what is there stays and is marked.
    if !new.has_attribute("data-stale") || matches!(values, Values::Reset { .. }) {
        children(old, new, values);
    }
    held.filter(|held| held.prevails(old, values)).map(|held| held.put_into(old));
}

/// A menu or a question has done its job once something is pressed.
fn stays_open(details: &Element, values: &Values) -> bool {
    match values {
        Values::Kept => true,
        Values::Reset { has_moved: true } => false,
        _ => details.matches(".menu, .confirm") == Ok(false),
    }
}

fn opens(details: &Element, values: &Values) -> bool {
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

    fn prevails(&self, input: &Element, values: &Values) -> bool {
        let Values::Answered(sent) = values else { return matches!(values, Values::Reset { .. }) };
        let sent = input.get_attribute("name").and_then(|name| sent.get(&name));
        match self {
            Self::Text(text) => sent.as_ref() != Some(text),
            Self::Tick(is_ticked) => *is_ticked != (sent == input.get_attribute("value")),
        }
    }

    fn put_into(self, input: &Element) -> Option<()> {
        match self {
            Self::Tick(is_ticked) => input.dyn_ref::<HtmlInputElement>().map(|input| input.set_checked(is_ticked)),
            Self::Text(text) => web_sys::js_sys::Reflect::set(input, &"value".into(), &text.into()).ok().map(drop),
        }
    }
}
