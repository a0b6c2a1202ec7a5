//! The launch page's forms.

use std::{cell::RefCell, sync::Arc};

use berth_k8s::{Kind, PersistentVolumeClaim};
use berth_model::{
    accelerator::Accelerators,
    consent::Consent,
    forecast::Amendment,
    form::print_amount,
    launch::{Hardware, Launch, LaunchForm, LaunchKind, LaunchPreview},
    plan::Plan,
    problem::Problem,
    quantity::Quantity,
    resources,
    template::{AmountChoice, Range, Template, TemplateCard, TemplateChoice},
};
use berth_placement::{pools, snapshot::Snapshot};
use berth_workloads::{
    amend,
    forms::{self, Context},
    kinds,
    render::Options,
    secrets::MASK,
};
use itertools::Itertools;
use jiff::Timestamp;

use crate::{
    Member, NamespaceHandle, compute,
    previews::{self, Reach},
};

impl Member {
    pub async fn preview_launch(&self, form: &LaunchForm) -> Result<LaunchPreview, Problem> {
        let (snapshot, launch) = (self.snapshot().await?, form.clone().with_stand_ins().parse()?);
        let (text, options) = self.draft_of(launch, snapshot.clone()).await?;
        if text.trim().is_empty() {
            return Ok(LaunchPreview::default());
        }
        let rendered = self.cluster.render(&text, &options, Snapshot::clone(&snapshot)).await;
        let mut batch = rendered.map_err(|problem| as_told(form.kind() == LaunchKind::Yaml, problem))?;
        self.cluster.note_missing_references(&mut batch).await;
        let resources: Vec<_> = batch.workloads().map(|rendered| rendered.kind.resource().clone()).collect();
        let preview = self
            .cluster
            .forecasting(
                move || previews::of_batch(&batch),
                |preview| preview.workloads.iter_mut().map(|one| &mut one.forecast).collect(),
            )
            .await?;
        for resource in resources {
            self.cluster.check_installed(&resource).await?;
        }
        Ok(LaunchPreview { has_usual_queue: !self.queue_choices().await?.usual().is_empty(), ..preview })
    }

    /// Its manifest, with stand-ins for what derives from secrets.
    pub(crate) async fn draft_of(&self, launch: Launch, snapshot: Arc<Snapshot>) -> Result<(String, Options), Problem> {
        let namespace = self.name.clone();
        compute(move || {
            let numbers = RefCell::new(1..);
            let fingerprint = &|_: &str| format!("secret-{}", numbers.borrow_mut().next().unwrap_or(0));
            let password = &|_: &str| MASK.to_owned();
            let context =
                Context { namespace: &namespace, snapshot: &snapshot, salt: "preview", fingerprint, password };
            forms::manifest(&launch, &context)
        })
        .await
    }

    /// A launch by intent. Without a queue of its own it joins the namespace's usual one.
    pub(crate) async fn requested(&self, body: &str) -> Result<Launch, Problem> {
        forms::from_request(body, self.queue_choices().await?.usual())
    }

    /// What a form offers: the templates of `cards`, and the hardware that none of them gives.
    pub async fn hardware_choices(
        &self,
        tab: LaunchKind,
        cards: &[TemplateCard],
    ) -> Result<Vec<TemplateChoice>, Problem> {
        if matches!(tab, LaunchKind::Workspace | LaunchKind::Yaml) {
            return Ok(TemplateChoice::all(cards));
        }
        let (snapshot, namespace, mut choices) =
            (self.snapshot().await?, self.name.clone(), TemplateChoice::all(cards));
        let given = cards.iter().flat_map(|card| card.accelerators.clone()).collect_vec();
        let is_plain = |card: &&TemplateCard| card.template.as_ref().is_ok_and(|it| it.accelerator().is_none());
        let has_plain = cards.iter().filter(is_plain).any(|card| card.can_be_chosen() && card.accelerators.is_empty());
        let mut place =
            cards.iter().filter(|card| card.provenance.is_in_use() && !card.accelerators.is_empty()).count();
        compute(move || {
            // Looking for models takes a forecast of each template, which most clusters can do without.
            if pools::accelerators(&snapshot).iter().any(|offer| !given.contains(&offer.supply.model)) {
                for model in forms::models_without_template(&namespace, &snapshot) {
                    let (title, one) = (model.accelerator.to_string(), model.sized(model.least, "claim"));
                    let amounts = (model.least < model.most).then(|| (model.counted_as(), model.range()));
                    let mut choice =
                        choice(&title, &one.template, amounts, &namespace, &one.beside(&namespace, &snapshot));
                    choice.size += if model.least < model.most { " with each GPU" } else { "" };
                    choices.insert(place, choice);
                    place += 1;
                }
            }
            if !has_plain {
                let template = Template { resources: forms::plain_size(), ..Template::default() };
                let amounts = template.resources.keys().map(|name| (name.as_str(), Range::default()));
                choices.push(TemplateChoice {
                    title: "No GPU".to_owned(),
                    ..choice("", &template, amounts, &namespace, &snapshot)
                });
            }
            Ok(choices)
        })
        .await
    }

    pub async fn accelerators(&self) -> Result<Accelerators, Problem> {
        let snapshot = self.snapshot().await?;
        compute(move || Ok(pools::accelerators(&snapshot).into())).await
    }

    /// Ray's where KubeRay is installed.
    pub async fn usual_tab(&self) -> LaunchKind {
        match self.cluster.check_installed(kinds::ray::RAY_CLUSTER.resource()).await {
            Ok(()) => LaunchKind::RayCluster,
            Err(_) => LaunchKind::Notebook,
        }
    }

    /// The names of the namespace's volume claims, for a caller who may list them.
    pub async fn claim_names(&self) -> Result<Vec<String>, Problem> {
        self.cluster.require_verb("list", Kind::PersistentVolumeClaim.resource(), self.scope()).await?;
        let snapshot = self.snapshot().await?;
        Ok(snapshot.within::<PersistentVolumeClaim>(self.name()).map(|claim| claim.metadata.name.clone()).collect())
    }

    /// The form with a suggestion's changes made.
    pub async fn amend_launch(&self, form: LaunchForm, amendment: Amendment) -> Result<LaunchForm, Problem> {
        let snapshot = self.snapshot().await?;
        compute(move || amend::form(form, &amendment, &snapshot)).await
    }
}

impl NamespaceHandle {
    pub(crate) async fn launch(&self, launch: Launch, consent: &Consent) -> Result<Plan, Problem> {
        let is_pasted = matches!(launch, Launch::Yaml(_));
        let (text, options) = self.manifest_of(launch).await?;
        self.cluster.submit_manifest(&text, &options, consent).await.map_err(|problem| as_told(is_pasted, problem))
    }

    async fn manifest_of(&self, launch: Launch) -> Result<(String, Options), Problem> {
        let (snapshot, namespace) = (self.member().await?.any_fresh_snapshot().await?, self.name.clone());
        let signer = if launch.has_secrets() { Some(self.signer().await?) } else { None };
        compute(move || {
            let fingerprint =
                &|content: &str| signer.iter().map(|signer| signer.fingerprint(content)).collect::<String>();
            let password = &|seed: &str| signer.iter().map(|signer| signer.password(seed)).collect();
            // It is another for each person and day. A random one would never give the plan that was confirmed.
            let salt: &String = &fingerprint(&Timestamp::now().strftime("%F").to_string());
            forms::manifest(
                &launch,
                &Context { namespace: &namespace, snapshot: &snapshot, salt, fingerprint, password },
            )
        })
        .await
    }
}

fn choice<'a>(
    model: &str,
    template: &Template,
    amounts: impl IntoIterator<Item = (&'a str, Range)>,
    namespace: &str,
    snapshot: &Snapshot,
) -> TemplateChoice {
    let amount = |(resource, range): (&str, Range)| {
        let default = print_amount(resource, Quantity::max(template.default_of(resource), range.min));
        (resource.to_owned(), AmountChoice { range, default })
    };
    let mut size = template.resources.clone();
    size.retain(|resource, _| !resources::is_extended(resource));
    TemplateChoice {
        name: format!("{}{model}", Hardware::BY_MODEL),
        title: model.to_owned(),
        description: String::new(),
        size: resources::describe_all(&size),
        availability: Reach::of(template, namespace, snapshot).availability,
        can_be_chosen: true,
        amounts: amounts.into_iter().map(amount).collect(),
    }
}

/// Only the YAML tab has a field at which to show a mistake in the manifest.
pub(crate) fn as_told(is_pasted: bool, problem: Problem) -> Problem {
    match problem {
        Problem::Invalid(errors) if !is_pasted => Problem::Rejected(errors.to_string()),
        other => other,
    }
}

/// In a form, a name that is taken is a mistake in the name field.
pub(crate) fn at_name_field(problem: Problem) -> Problem {
    match problem {
        Problem::AlreadyExists(_) => Problem::at("name", "This name is taken."),
        other => other,
    }
}
