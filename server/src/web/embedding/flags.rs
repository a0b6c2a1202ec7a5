use std::{fmt, str::FromStr};

use clap::Args;
use reqwest::Url;

use crate::web::observe::PROBES;

#[derive(Args, Default)]
pub struct Embedding {
    /// The path to serve everything under, such as /berth
    #[arg(long, env = "BERTH_BASE_PATH", value_name = "PATH", default_value = "/")]
    pub base_path: BasePath,
    /// The origins that may frame Berth and send it messages, such as 'self',https://console.example
    #[arg(long, env = "BERTH_FRAME_ANCESTORS", value_name = "ORIGINS", default_value = "'none'")]
    pub frame_ancestors: FrameAncestors,
}

/// Empty, or like `/tools/berth`. Nothing in it needs escaping anywhere.
#[derive(Clone, Debug, Default)]
pub struct BasePath(pub(super) String);

/// `'self'`, and origins as a browser spells them. There are no wildcards, because each may send a token.
#[derive(Clone, Debug, Default)]
pub struct FrameAncestors(Vec<String>);

impl FromStr for BasePath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let path = text.strip_suffix('/').unwrap_or(text);
        let is_plain = |segment: &str| !matches!(segment, "" | "." | "..") && is_made_of(segment, "-._~");
        if PROBES.contains(&path) {
            return Err("the probes are served there");
        }
        let is_valid = path.is_empty() || path.strip_prefix('/').is_some_and(|path| path.split('/').all(is_plain));
        is_valid.then(|| Self(path.to_owned())).ok_or("give a path like /tools/berth, of letters, digits and -._~")
    }
}

impl fmt::Display for BasePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for FrameAncestors {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A shell takes the quotes off 'self' and 'none'.
        let words = text.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| word.trim_matches('\''));
        match words.collect::<Vec<_>>().as_slice() {
            ["none"] => Ok(Self::default()),
            words => words.iter().copied().map(ancestor).collect::<Result<_, _>>().map(Self),
        }
    }
}

impl fmt::Display for FrameAncestors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str("'none'") } else { f.write_str(&self.0.join(" ")) }
    }
}

fn ancestor(word: &str) -> Result<String, String> {
    if word == "self" {
        return Ok("'self'".to_owned());
    }
    let origin = Url::parse(word).ok().and_then(|url| {
        let origin = url.origin().ascii_serialization();
        let is_bare = url.as_str().strip_suffix('/') == Some(&origin);
        (matches!(url.scheme(), "http" | "https") && is_bare && is_made_of(url.host_str()?, "-.")).then_some(origin)
    });
    origin.ok_or_else(|| format!("{word} is not 'self' or an origin like https://console.example, without path or *"))
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|character| character.is_ascii_alphanumeric() || punctuation.contains(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read<T: FromStr + ToString>(text: &str) -> Option<String> {
        text.parse::<T>().ok().map(|value| value.to_string())
    }

    #[test]
    fn a_base_path_is_plain_segments() {
        for (text, expected) in [("", ""), ("/", ""), ("/berth/", "/berth"), ("/tools/v1.2", "/tools/v1.2")] {
            assert_eq!(read::<BasePath>(text).as_deref(), Some(expected));
        }
        for text in ["berth", "//", "//a.example", "/a/../b", "/{a}", "/a b", "/a?b", "/\"", "/healthz"] {
            assert_eq!(read::<BasePath>(text), None, "{text}");
        }
    }

    #[test]
    fn ancestors_are_exact_origins_spelled_as_a_browser_does() {
        for (text, expected) in [
            ("", "'none'"),
            ("'none'", "'none'"),
            ("self, HTTPS://Console.example:443/", "'self' https://console.example"),
            ("'self' http://127.0.0.1:81", "'self' http://127.0.0.1:81"),
        ] {
            assert_eq!(read::<FrameAncestors>(text).as_deref(), Some(expected));
        }
        for text in
            ["*", "https:", "https://*.example", "a.example", "https://a.example/b", "https://a;b", "none self", "null"]
        {
            assert_eq!(read::<FrameAncestors>(text), None, "{text}");
        }
    }
}
