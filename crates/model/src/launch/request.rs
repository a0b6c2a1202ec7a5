//! A launch as the API and `berth run` give it. It is read as the form that says the same.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Hardware, Intent, Launch, RuntimeForm, Work, WorkForm};
use crate::{
    StringMap,
    form::{Pair, filled, parse_amount, parse_count, print_amount, rows},
    problem::{FieldError, FieldErrors},
    resources::{self, CPU, MEMORY},
};

/// Only `name` and, for all but a notebook, `image` are required.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LaunchRequest {
    pub intent: Intent,
    pub name: String,
    pub image: String,
    /// The program and its arguments, which no shell reads. Empty for the image's own.
    pub command: Vec<String>,
    pub template: String,
    /// For each pod: `H100:8`, `L4` for one, or beside a template just a number.
    pub gpus: String,
    /// Cores for each pod, if not as many as the template gives or the GPUs' share of a node.
    pub cpu: String,
    /// Likewise, as `64Gi`.
    pub memory: String,
    /// The pods of a training run, or the replicas of an endpoint. The default is 1.
    pub nodes: Option<u32>,
    /// Like `90m`, `12h` or `3d`, or `none`. The default is `24h` for training and `8h` for a notebook.
    pub time_limit: String,
    /// For a notebook: `jupyterlab`, the default, or `vscode`.
    pub ide: String,
    /// Of a notebook's home volume, if that has to be made, or `none`. The default is `10Gi`.
    pub home_size: String,
    /// Of an endpoint. The default is 8000.
    pub port: Option<u16>,
    /// An endpoint is ready once this path answers. Without it, once its port is open.
    pub ready_path: String,
    #[schema(inline)]
    pub env: StringMap,
    /// Variables whose values are stored in a new Secret.
    #[schema(inline)]
    pub secrets: StringMap,
    /// Variables from Secrets that exist, each as `SECRET/KEY`.
    #[schema(inline)]
    pub secret_refs: StringMap,
    /// For the registry of `image`. The password is stored in a new Secret.
    pub registry_user: String,
    pub registry_password: String,
    /// The claim to mount at each path.
    #[schema(inline)]
    pub volumes: StringMap,
    /// With it, a claim that does not exist is made.
    pub volume_size: String,
    /// Of every claim that is made, if not the default.
    pub storage_class: String,
    pub shared_memory: String,
    pub service_account: String,
    /// A LocalQueue of Kueue, or `none`. The default is the namespace's queue, if it has just one.
    pub queue: String,
    /// The label of a level in that queue's topology. The pods are kept in one domain of it.
    pub topology: String,
}

impl LaunchRequest {
    /// Stands for a secret wherever one would be shown. A Secret that holds it is refused.
    pub const MASK: &str = "********";
    pub const NONE: &str = "none";

    /// The request that says what a form does, with its secrets masked.
    pub fn of_form(intent: Intent, form: &WorkForm) -> Self {
        let (text, runtime) = (|text: &str| text.trim().to_owned(), &form.runtime);
        let Hardware { template, model, gpus, requests, .. } =
            Hardware::read(["", ""], &form.template, &form.size, &mut FieldErrors::default());
        let count = requests.iter().find(|(name, _)| resources::is_accelerator(name)).map(|(_, it)| it.to_string());
        let gpus = [model, gpus.map(|gpus| gpus.to_string()).or(count)];
        let amount = |resource| requests.get(resource).map(|it| print_amount(resource, *it)).unwrap_or_default();
        let map = |rows| filled(rows).map(|(_, key, value)| (text(key), text(value))).collect::<StringMap>();
        let or_none = |applies, typed: &str| text(if applies && typed.trim().is_empty() { Self::NONE } else { typed });
        Self {
            intent,
            name: text(&form.name),
            image: text(&form.image),
            command: form.command_words(),
            template: template.unwrap_or_default(),
            gpus: gpus.into_iter().flatten().collect::<Vec<_>>().join(":"),
            cpu: amount(CPU),
            memory: amount(MEMORY),
            nodes: parse_count(&form.pods).ok().filter(|pods| *pods > 1),
            time_limit: or_none(intent != Intent::Serve, &form.time_limit),
            ide: text(&form.ide),
            home_size: or_none(intent == Intent::Notebook, &form.home_size),
            port: form.port.trim().parse().ok(),
            ready_path: text(&form.ready_path),
            env: map(&runtime.env),
            secrets: map(&runtime.secrets).into_keys().map(|name| (name, text(Self::MASK))).collect(),
            secret_refs: map(&runtime.secret_refs),
            registry_user: text(&runtime.registry_user),
            registry_password: text(if runtime.registry_user.trim().is_empty() { "" } else { Self::MASK }),
            volumes: filled(&runtime.claims).map(|(_, claim, path)| (text(path), text(claim))).collect(),
            volume_size: text(&runtime.volume_size),
            storage_class: text(&runtime.storage_class),
            shared_memory: text(&runtime.shared_memory),
            service_account: text(&runtime.service_account),
            queue: text(&form.queue),
            topology: text(&form.topology),
        }
    }

    pub fn parse(&self, usual_queue: &str) -> Result<Launch, FieldErrors> {
        let mut errors = FieldErrors::default();
        let hardware = self.hardware(&mut errors);
        match self.form(usual_queue).parse(Some(self.intent)) {
            Ok(work) => errors.into_result(Launch::Work(Work { hardware, command: self.command.clone(), ..work })),
            Err(more) => Err(more.iter().map(|error| self.restated(error)).chain(errors.iter().cloned()).collect()),
        }
    }

    fn form(&self, usual_queue: &str) -> WorkForm {
        let usual = WorkForm::starter(Some(self.intent), Hardware::BY_MODEL);
        let or = |given: &str, usual: &str| if given.is_empty() { usual } else { given }.to_owned();
        let mount = |(path, claim): (&String, &String)| Pair { key: claim.clone(), value: path.clone() };
        WorkForm {
            name: self.name.clone(),
            image: self.image.clone(),
            pods: self.nodes.unwrap_or(1).to_string(),
            time_limit: or(&self.time_limit, &usual.time_limit),
            ide: or(&self.ide, &usual.ide),
            home_size: or(&self.home_size, &usual.home_size),
            port: self.port.map_or_else(|| usual.port.clone(), |port| port.to_string()),
            ready_path: self.ready_path.clone(),
            queue: if self.queue == Self::NONE { String::new() } else { or(&self.queue, usual_queue) },
            topology: self.topology.clone(),
            runtime: RuntimeForm {
                env: rows(&self.env),
                secrets: rows(&self.secrets),
                secret_refs: rows(&self.secret_refs),
                registry_user: self.registry_user.clone(),
                registry_password: self.registry_password.clone(),
                claims: self.volumes.iter().map(mount).collect(),
                volume_size: self.volume_size.clone(),
                storage_class: self.storage_class.clone(),
                shared_memory: self.shared_memory.clone(),
                service_account: self.service_account.clone(),
            },
            ..usual
        }
    }

    fn hardware(&self, errors: &mut FieldErrors) -> Hardware {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (model, count) = match self.gpus.rsplit_once(':') {
            Some(both) => both,
            None if parse_count(&self.gpus).is_ok() => ("", self.gpus.as_str()),
            None => (self.gpus.as_str(), ""),
        };
        let gpus = given(count).and_then(|count| errors.note("gpus", parse_count(&count)));
        let amounts = [(CPU, &self.cpu), (MEMORY, &self.memory)].into_iter().filter_map(|(resource, text)| {
            Some((resource.to_owned(), errors.note(resource, parse_amount(resource, &given(text)?))?))
        });
        let (template, model) = (given(&self.template), given(model));
        Hardware { template, model, gpus, requests: amounts.collect(), field: "gpus".to_owned() }
    }

    /// A mistake at one of the form's inputs, at the field that it came from.
    fn restated(&self, FieldError { field, message }: &FieldError) -> FieldError {
        let mut path = field.split(['[', ']']);
        let (input, row) = (path.next().unwrap_or_default(), path.next().and_then(|row| row.parse().ok()));
        let in_map = |name: &str, map: &StringMap| {
            row.and_then(|row| map.keys().nth(row)).map_or_else(|| name.to_owned(), |key| format!("{name}.{key}"))
        };
        let field = match input {
            "pods" => "nodes".to_owned(),
            "env" => in_map(input, &self.env),
            "secrets" => in_map(input, &self.secrets),
            "secret_refs" => in_map("secretRefs", &self.secret_refs),
            "claims" => in_map("volumes", &self.volumes),
            _ => match input.split_once('_').and_then(|(first, second)| Some((first, second.split_at_checked(1)?))) {
                Some((first, (initial, rest))) => format!("{first}{}{rest}", initial.to_ascii_uppercase()),
                None => input.to_owned(),
            },
        };
        FieldError { field, message: message.clone() }
    }
}
