//! What a form holds, as text for Git, a script or a terminal.

use axum::http::{Method, header::HOST};
use berth_model::{words, workload::WorkloadName};
use leptos::prelude::*;
use serde::Serialize;

use crate::{urls, visit::Visit};

pub struct CopyAs {
    pub yaml: Option<String>,
    pub curl: String,
    pub cli: Option<String>,
}

/// What a command reads.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    Text(&'a str),
    /// For text that people have as a file already, and that may hold secrets.
    File(&'static str),
}

impl CopyAs {
    pub fn view(self) -> AnyView {
        let forms = [("YAML", self.yaml), ("curl", Some(self.curl)), ("CLI", self.cli)];
        let names = forms.iter().filter(|(_, text)| text.is_some()).map(|(name, _)| name);
        let title = format!("Copy as {}", words::list(names, forms.len()).replace(" and ", " or "));
        let blocks = forms.map(|(name, text)| Some(block(name, text?)));
        view! { <details class="card"><summary><h2>{title}</h2></summary>{blocks}</details> }.into_any()
    }
}

/// Text with a button that copies it.
pub fn block(name: &'static str, text: String) -> AnyView {
    let id = format!("as-{}", name.to_lowercase());
    view! {
        <div class="stack copy" role="group" aria-label=name>
            <div class="row">
                <h3>{name}</h3>
                <button type="button" class="button quiet end when-live" data-copy=id.clone() aria-live="polite">
                    "Copy"
                </button>
            </div>
            <pre class="listing" id=id.clone() tabindex="0">{text}</pre>
        </div>
    }
    .into_any()
}

/// In the place of a copy that would have blanks in it.
pub fn not_yet() -> AnyView {
    view! { <p class="muted">"Once it has a name and all else that it needs, you can copy it as YAML."</p> }.into_any()
}

/// A request to a workload's `route` in the API.
pub fn workload_request(visit: &Visit, WorkloadName { kind, name }: &WorkloadName, route: &str) -> AnyView {
    let [ns, kind, name] = [&visit.ns, kind, name].map(|part| urls::escape(part));
    let curl = curl_without_body(visit, Method::POST, &format!("namespaces/{ns}/workloads/{kind}/{name}/{route}"));
    CopyAs { yaml: None, curl, cli: None }.view()
}

/// `path` is below `/api/v1`.
pub fn curl(visit: &Visit, method: Method, path: &str, body: Input) -> String {
    fed(&format!("{} --data-binary @", curl_without_body(visit, method, path)), body)
}

/// Berth's address, as the visitor has reached it.
pub fn server(visit: &Visit) -> String {
    origin(visit) + urls::base()
}

fn origin(visit: &Visit) -> String {
    let header = |name: &str| visit.request.headers.get(name).and_then(|value| value.to_str().ok());
    let scheme = if header("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    format!("{scheme}://{}", header(HOST.as_str()).unwrap_or("localhost"))
}

fn curl_without_body(visit: &Visit, method: Method, path: &str) -> String {
    let url = origin(visit) + &urls::api(path);
    let is_signed_in = visit.info.as_ref().is_ok_and(|cluster| cluster.user.is_some());
    let token = if is_signed_in { r#" -H "Authorization: Bearer $TOKEN""# } else { "" };
    format!("curl --fail-with-body -X {method} {}{token}", quoted(&url))
}

pub fn curl_json(visit: &Visit, method: Method, path: &str, body: &impl Serialize) -> String {
    curl(visit, method, path, Input::Text(&serde_json::to_string_pretty(body).unwrap_or_default()))
}

/// A command whose last argument, a file, follows `-f`.
pub fn command(words: &[&str], input: Input) -> String {
    fed(&format!("{} -f ", line(words)), input)
}

/// One of Berth's own commands is told the page's cluster.
pub fn line(words: &[&str]) -> String {
    let is_placed = matches!(words, ["berth", command, ..] if *command != "login");
    let on = urls::cluster_for_programs().filter(|_| is_placed).map(|name| format!("--on={name}"));
    let (before, after) = words.split_at(words.iter().position(|word| *word == "--").unwrap_or(words.len()));
    before.iter().copied().chain(on.as_deref()).chain(after.iter().copied()).map(quoted).collect::<Vec<_>>().join(" ")
}

/// In a here-document with a quoted end, the shell expands nothing.
fn fed(command: &str, input: Input) -> String {
    match input {
        Input::File(name) => format!("{command}{name}"),
        Input::Text(text) => {
            let mut end = "EOF".to_owned();
            while text.lines().any(|line| line == end) {
                end.push('_');
            }
            format!("{command}- <<'{end}'\n{}\n{end}", text.strip_suffix('\n').unwrap_or(text))
        }
    }
}

/// Nothing with a NUL in it can be an argument.
fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "''".to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_shell_passes_on_typed_text_as_it_is() {
        let text = "a: '$(echo run)' `echo run`\nEOF\necho run\n";
        let run = |script: String| {
            String::from_utf8(Command::new("sh").arg("-c").arg(script).output().unwrap().stdout).unwrap()
        };
        assert_eq!(run(fed("cat ", Input::Text(text))), text);
        assert_eq!(run(line(&["printf", "%s", text])), text);
    }
}
