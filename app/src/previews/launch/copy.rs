use axum::http::Method;
use berth_model::launch::{LaunchForm, LaunchPreview, LaunchRequest, ManifestForm};

use super::run;
use crate::{
    components::copy_as::{self, CopyAs, Input},
    urls,
    visit::Visit,
};

/// `yaml` is what would be written. Its secrets are masked, so a pasted manifest is sent from its own file.
pub fn of(visit: &Visit, form: &LaunchForm, LaunchPreview { yaml, has_usual_queue, .. }: &LaunchPreview) -> CopyAs {
    if let Some((intent, work)) = form.kind().intent().zip(form.work()) {
        let mut request = LaunchRequest::of_form(intent, work);
        if request.queue.is_empty() && *has_usual_queue {
            LaunchRequest::NONE.clone_into(&mut request.queue);
        }
        return run::of(visit, &request, yaml);
    }
    let (input, template, queue, resize) = match form {
        LaunchForm::Yaml(ManifestForm { template, queue, resize, .. }) => {
            (Input::File("manifest.yaml"), template.as_str(), queue.trim(), *resize)
        }
        _ => (Input::Text(yaml), "", "", false),
    };
    let named = [("--template", template), ("--queue", queue)].into_iter().filter(|(_, name)| !name.is_empty());
    let parameters = named.clone().map(|(flag, name)| (flag.trim_start_matches('-'), name));
    let query = urls::query(parameters.chain(resize.then_some(("resize", "true"))));
    let flags = named.flat_map(<[_; 2]>::from).chain(resize.then_some("--resize"));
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
