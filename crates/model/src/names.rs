//! Kubernetes' rules for names and labels. Each check answers with what to change.

use crate::resources;

/// The outcome of a check: `Err` holds a sentence for the person who typed the value.
pub type Checked = Result<(), String>;

/// The name of a ConfigMap or of most other objects (an RFC 1123 subdomain).
pub fn subdomain(name: &str) -> Checked {
    length(name, 253)?;
    let valid = name.split('.').all(is_lowercase_label);
    require(valid, "Use lowercase letters, digits, '-' and '.', and start and end with a letter or digit.")
}

/// A name that becomes part of a pod's or a namespace's name (an RFC 1123 label).
pub fn dns_label(name: &str, longest: usize) -> Checked {
    length(name, longest)?;
    require(
        is_lowercase_label(name),
        "Use lowercase letters, digits and '-', and start and end with a letter or digit.",
    )
}

/// A name that becomes part of a service's name (an RFC 1035 label).
pub fn service_name(name: &str, longest: usize) -> Checked {
    dns_label(name, longest)?;
    require(name.starts_with(|c: char| c.is_ascii_lowercase()), "Start with a letter.")
}

/// A label key, a taint key or a resource name: `name` or `example.com/name`.
pub fn label_key(key: &str) -> Checked {
    let name = match key.split_once('/') {
        Some((prefix, name)) => {
            require(subdomain(prefix).is_ok(), "The part before '/' must be a lowercase domain, like example.com.")?;
            name
        }
        None => key,
    };
    length(name, 63)?;
    label_value(name)
}

/// The key of an annotation that a layer gives.
pub fn annotation_key(key: &str) -> Checked {
    label_key(&key.to_ascii_lowercase())?;
    require(!key.starts_with("berth.dev/"), "Keys under berth.dev/ are Berth's own.")
}

pub fn label_value(value: &str) -> Checked {
    if value.is_empty() {
        return Ok(());
    }
    length(value, 63)?;
    let valid = is_word(value, |c| c.is_ascii_alphanumeric(), "-_.");
    require(valid, "Use letters, digits, '-', '_' and '.', and start and end with a letter or digit.")
}

/// The name of an extended resource.
pub fn device(name: &str) -> Checked {
    label_key(name)?;
    require(resources::is_extended(name), "Name it with its vendor's domain, like nvidia.com/gpu.")
}

/// The name of anything that a container can request.
pub fn resource(name: &str) -> Checked {
    if name == resources::CPU || resources::is_bytes(name) { label_key(name) } else { device(name) }
}

/// A name for an object, made from any text.
pub fn slug(text: &str) -> String {
    let text = text.to_ascii_lowercase();
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(56).collect::<String>().trim_end_matches('-').to_owned()
}

fn length(text: &str, longest: usize) -> Checked {
    require(!text.is_empty(), "This is required.")?;
    require(text.chars().count() <= longest, &format!("Use at most {longest} characters."))
}

fn is_lowercase_label(text: &str) -> bool {
    is_word(text, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-")
}

fn is_word(text: &str, anywhere: fn(char) -> bool, inside: &str) -> bool {
    text.starts_with(anywhere) && text.ends_with(anywhere) && text.chars().all(|c| anywhere(c) || inside.contains(c))
}

pub fn require(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}
