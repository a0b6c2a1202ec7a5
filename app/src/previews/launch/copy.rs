use axum::http::Method;
use berth_model::launch::{LaunchForm, ManifestForm};

use crate::{
    components::copy_as::{self, CopyAs, Input},
    urls,
    visit::Visit,
};

/// `yaml` is what would be written. Its secrets are masked, so a pasted manifest is sent from its own file.
pub fn of(visit: &Visit, form: &LaunchForm, yaml: &str) -> CopyAs {
    let (input, template, resize) = match form {
        LaunchForm::Yaml(ManifestForm { template, resize, .. }) => {
            (Input::File("manifest.yaml"), template.as_str(), *resize)
        }
        _ => (Input::Text(yaml), "", false),
    };
    let template = Some(template).filter(|name| !name.is_empty());
    let query =
        urls::query(template.map(|name| ("template", name)).into_iter().chain(resize.then_some(("resize", "true"))));
    let flags = template.into_iter().flat_map(|name| ["--template", name]).chain(resize.then_some("--resize"));
    let words: Vec<_> = ["berth", "submit", "-n", &visit.ns].into_iter().chain(flags).collect();
    CopyAs {
        yaml: Some(yaml.to_owned()),
        curl: copy_as::curl(
            visit,
            Method::POST,
            &format!("namespaces/{}/workloads{query}", urls::escape(&visit.ns)),
            input,
        ),
        cli: Some(copy_as::command(&words, input)),
    }
}
