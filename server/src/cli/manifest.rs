//! The files of a command, read as `kubectl -f` reads them.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use axum::http::Method;
use berth_model::limits::{LARGEST_LOCAL_TEXT, beyond, mebibytes};
use berth_workloads::{
    documents,
    render::{LocalFile, Options, TemplateChoice, Treatment},
};
use clap::Args;
use itertools::Itertools;

use super::{
    remote::{Call, Client},
    source::{NamespaceOption, decode, read_bytes},
    work::Place,
};

#[derive(Args)]
pub struct ManifestOptions {
    /// A manifest in YAML or JSON, or a folder of them; - is standard input; may be repeated
    #[arg(short, long, alias = "filename", required = true)]
    file: Vec<PathBuf>,
    #[command(flatten)]
    namespace: NamespaceOption,
    /// A compute template for every pod set, or for the one named; may be repeated
    #[arg(long, value_name = "[PODSET=]NAME")]
    template: Vec<TemplateChoice>,
    /// The Kueue queue of the workloads that name none
    #[arg(long, value_name = "NAME")]
    queue: Option<String>,
    /// Where the manifest and its template disagree on a resource, take the template's
    #[arg(long)]
    resize: bool,
}

/// All the files as one text.
pub struct Manifest<'a> {
    options: &'a ManifestOptions,
    text: String,
    files: Vec<LocalFile>,
}

impl ManifestOptions {
    /// To one of the API's routes that take a manifest.
    pub fn post<'a>(&self, place: &'a Place, route: &str, text: &str) -> Call<'a> {
        let call = place.call(Method::POST, &[route]).with("queue", &self.queue).with("resize", self.resize);
        let choices = self.template.iter().map(|choice| choice.pod_set.iter().chain([&choice.name]).join("="));
        choices.fold(call, |call, choice| call.with("template", choice)).body(text.to_owned())
    }

    pub fn read(&self) -> anyhow::Result<Manifest<'_>> {
        let paths: Vec<_> = self.file.iter().map(|path| files_of(path)).flatten_ok().try_collect()?;
        let (mut texts, mut files, mut room, mut offset) = (Vec::new(), Vec::new(), LARGEST_LOCAL_TEXT, 0);
        for path in &paths {
            let (name, bytes) = (path.display().to_string(), read_bytes(path, room as u64 + 1)?);
            ensure!(bytes.len() <= room, "{name} has {}", beyond(mebibytes(LARGEST_LOCAL_TEXT), "of text"));
            room -= bytes.len();
            let text = decode(path, &bytes)?;
            let text = if paths.len() > 1 { joinable(text).context(name.clone())? } else { text };
            files.push(LocalFile { name, offset });
            offset += text.matches('\n').count() as u64 + 2;
            texts.push(text);
        }
        Ok(Manifest { options: self, text: texts.join("\n---\n"), files })
    }
}

impl Manifest<'_> {
    pub async fn at(self, client: Client) -> anyhow::Result<(Place, String)> {
        Ok((Place { namespace: client.namespace(self.options.namespace.asked()).await?, client }, self.text))
    }

    pub fn within(self, default_namespace: &str) -> (String, Options) {
        let ManifestOptions { namespace, template, queue, resize, .. } = self.options;
        let treatment = if *resize { Treatment::Resized } else { Treatment::Layered };
        let options = Options::new(namespace.or(default_namespace));
        (
            self.text,
            Options { templates: template.clone(), queue: queue.clone(), treatment, files: self.files, ..options },
        )
    }
}

/// A folder gives its manifests in the order of their names, and not those of the folders in it.
fn files_of(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if path == "-" || !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = path.read_dir().and_then(|entries| entries.map_ok(|entry| entry.path()).try_collect());
    let entries: Vec<_> = entries.with_context(|| format!("cannot read {}", path.display()))?;
    let is_manifest = |path: &PathBuf| {
        path.is_file() && path.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "json")
    };
    let files = entries.into_iter().filter(is_manifest).sorted().collect_vec();
    ensure!(!files.is_empty(), "{} has no file that ends in .yaml, .yml or .json", path.display());
    Ok(files)
}

/// A file is read by itself first, so that a mistake is told with its own line. JSON objects in a row are no YAML.
fn joinable(text: String) -> anyhow::Result<String> {
    let documents = documents::read_local(&text)?;
    let is_json = text.trim_start().starts_with('{');
    Ok(if is_json { documents.iter().map(|document| &document.value).join("\n---\n") } else { text })
}
