//! From what someone chose to what a pod asks for.
//!
//! A model never gets around an admin. Where a template gives that model, the pod gets the template, with its range.
//! Elsewhere the manifest itself selects the nodes, and so meets the policy and the rules as any manifest does.

use berth_k8s::{ConfigMap, devices::ResourceClaimTemplate};
use berth_model::{
    accelerator::Accelerator,
    forecast::Verdict,
    launch::Hardware,
    problem::Problem,
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources},
    template::{Range, Template},
    words,
};
use berth_placement::{forecast, hardware::Stock, pod_set::PodSet, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::Value;

use super::Context;
use crate::{
    render::{self, Rendered},
    template::{
        self, catalog,
        proposal::{self, Model},
    },
};

#[derive(Default)]
pub(super) struct Fitting {
    /// Empty for none.
    pub template: String,
    /// What the manifest itself says. Beside a template, its amounts have no limits.
    pub own: Template,
    /// The ResourceClaimTemplate that `own` names.
    pub claim: Option<Value>,
    pub gpus: u32,
}

/// The size of a pod that has neither GPUs nor a template.
pub fn plain_size() -> Resources {
    [(CPU.to_owned(), Quantity::units(1)), (MEMORY.to_owned(), Quantity::mebibytes(4 << 10))].into()
}

/// The models that no template gives, each once.
pub fn models_without_template(namespace: &str, snapshot: &Snapshot) -> Vec<Model> {
    let givers = Giver::all(namespace, snapshot);
    let models = proposal::models(snapshot).into_iter().sorted_by_key(|it| (it.accelerator.rank(), u32::MAX - it.most));
    let free = models.filter(|model| !givers.iter().any(|giver| giver.gives(model)));
    free.unique_by(|model| model.accelerator.clone()).collect()
}

impl Context<'_> {
    /// `claim` is the name for a ResourceClaimTemplate, if one is needed.
    pub(super) fn fit(&self, hardware: &Hardware, claim: &str) -> Result<Fitting, Problem> {
        let fitting = match (&hardware.model, &hardware.template) {
            (Some(model), _) => self.by_model(model, hardware, claim),
            (None, Some(name)) => self.by_name(name, hardware),
            (None, None) if hardware.gpus.is_some_and(|gpus| gpus > 0) => {
                Err(format!("Name a model too, as in H100:8. {}", there_are(&proposal::models(self.snapshot))))
            }
            (None, None) => self.without_gpus(hardware),
        };
        fitting.map_err(|advice| Problem::at(&hardware.field, advice))
    }

    fn by_name(&self, name: &str, hardware: &Hardware) -> Result<Fitting, String> {
        // The forecast tells of one that is missing or broken.
        let found = catalog::find(self.namespace, name, self.snapshot).and_then(|stored| template::read(stored).ok());
        let template = found.unwrap_or_else(|| Template { name: name.to_owned(), ..Template::default() });
        let (mut resources, range) = (hardware.requests.clone(), self.gpu_range(&template));
        let asked = hardware.gpus.map(|gpus| Quantity::units(gpus.into()));
        if asked.is_some_and(|asked| !range.contains(asked)) {
            let gpus = if span(range) == "1" { "GPU" } else { "GPUs" };
            return Err(format!("The template {name} allows {} {gpus}.", span(range)));
        }
        resources.extend(template.accelerator().map(str::to_owned).zip(asked));
        let gpus = template.accelerator().map(|gpu| resources.get(gpu).copied().unwrap_or(template.default_of(gpu)));
        let gpus = gpus.unwrap_or(range.min).to_units().try_into().unwrap_or_default();
        Ok(Fitting { template: template.name, own: Template { resources, ..Template::default() }, claim: None, gpus })
    }

    fn without_gpus(&self, hardware: &Hardware) -> Result<Fitting, String> {
        let is_plain = |it: &Template| it.accelerator().is_none() && it.claim_template.is_empty();
        let refuses = |it: &Template| {
            let allows = |(name, amount): (&String, &Quantity)| {
                it.ranges.get(name).map_or(it.default_of(name) == *amount, |range| range.contains(*amount))
            };
            !hardware.requests.iter().all(allows)
        };
        let rank = |it: &Template| (refuses(it), self.verdict(it, self.snapshot), it.default_of(CPU));
        match catalog::usable(self.namespace, self.snapshot).filter(is_plain).min_by_key(rank) {
            Some(smallest) => self.by_name(&smallest.name, hardware),
            None => {
                let resources = plain_size().into_iter().chain(hardware.requests.clone()).collect();
                Ok(Fitting { own: Template { resources, ..Template::default() }, ..Fitting::default() })
            }
        }
    }

    fn by_model(&self, typed: &str, hardware: &Hardware, claim: &str) -> Result<Fitting, String> {
        let (all, givers) = (proposal::models(self.snapshot), Giver::all(self.namespace, self.snapshot));
        let fittings = all.iter().filter(|model| model.accelerator.answers_to(typed)).flat_map(|model| {
            let count = hardware.gpus.unwrap_or(model.least);
            let is_chosen = |giver: &&Giver| hardware.template.as_ref().is_none_or(|name| *name == giver.template.name);
            let own = givers.iter().filter(|giver| giver.gives(model)).filter(is_chosen);
            let mut ways = own.map(|giver| self.through(giver, model, count, hardware)).collect_vec();
            if ways.is_empty() {
                ways.push(match &hardware.template {
                    Some(name) => Err(format!("The template {name} gives no {}.", model.accelerator)),
                    None => self.directly(model, count, hardware, claim),
                });
            }
            ways
        });
        let (possible, refusals): (Vec<_>, Vec<_>) = fittings.partition_result();
        let best = possible.into_iter().min_by_key(|(verdict, _)| *verdict).map(|(_, fitting)| fitting);
        best.ok_or_else(|| match refusals.into_iter().unique().join(" ") {
            none if none.is_empty() => format!("This cluster has no {typed}. {}", there_are(&all)),
            refusals => refusals,
        })
    }

    fn through(
        &self,
        giver: &Giver,
        model: &Model,
        count: u32,
        asked: &Hardware,
    ) -> Result<(Verdict, Fitting), String> {
        let (template, accelerator) = (&giver.template, &model.accelerator);
        if !giver.is_offered || template.disabled {
            return Err(format!("An admin keeps {accelerator} for a template that this namespace cannot use."));
        }
        let mut fitting = self.by_name(&template.name, &Hardware { gpus: Some(count), ..asked.clone() })?;
        if giver.models.len() > 1 {
            let Template { node_selector, node_affinity, .. } = model.sized(model.least, "").template;
            fitting.own = Template { node_selector, node_affinity, ..fitting.own };
        }
        let mut sized = template.clone().following(&fitting.own.resources);
        sized.node_selector.extend(fitting.own.node_selector.clone());
        Ok((self.verdict(&Template { per_gpu: false, ..sized }, self.snapshot), fitting))
    }

    fn directly(&self, model: &Model, count: u32, asked: &Hardware, claim: &str) -> Result<(Verdict, Fitting), String> {
        if !(model.least..=model.most).contains(&count) {
            return Err(format!("One node gives a pod {} {}.", span(model.range()), model.accelerator));
        }
        let mut proposal = model.sized(count, claim);
        proposal.template.resources.extend(asked.requests.clone());
        let verdict = self.verdict(&proposal.template, &proposal.beside(self.namespace, self.snapshot));
        let claim = proposal.claim_template(self.namespace);
        Ok((verdict, Fitting { template: String::new(), own: proposal.template, claim, gpus: count }))
    }

    fn gpu_range(&self, template: &Template) -> Range {
        let claim = self.snapshot.get::<ResourceClaimTemplate>(self.namespace, &template.claim_template);
        let requests = claim.iter().flat_map(|claim| &claim.spec.spec.devices.requests);
        let claimed: i64 = requests.filter_map(|request| request.ways().next()?.count()).map(i64::from).sum();
        let fixed = template.accelerator().map_or(Quantity::units(claimed), |gpu| template.default_of(gpu));
        let range = template.accelerator().and_then(|gpu| template.ranges.get(gpu));
        range.copied().unwrap_or(Range { min: fixed, max: Some(fixed) })
    }

    /// For one pod.
    fn verdict(&self, template: &Template, snapshot: &Snapshot) -> Verdict {
        let pod = render::probe(template, self.namespace, snapshot);
        pod.map_or(Verdict::Conflict, |pod| {
            Rendered::of_probe(PodSet::new("", 1, pod), snapshot).outlook(snapshot).verdict
        })
    }
}

/// A template that gives GPUs, whether or not the namespace may use it.
struct Giver {
    template: Template,
    is_offered: bool,
    models: Vec<Accelerator>,
}

impl Giver {
    fn all(namespace: &str, snapshot: &Snapshot) -> Vec<Self> {
        let stock = Stock::of(snapshot);
        let in_use = catalog::offers(namespace, snapshot).into_iter().filter(|offer| offer.provenance.is_in_use());
        let shared = catalog::namespace(snapshot).into_iter().flat_map(|home| snapshot.within::<ConfigMap>(home));
        let withheld = shared.filter(|stored| catalog::find(namespace, &stored.metadata.name, snapshot).is_none());
        let all = in_use.map(|offer| (offer.config_map, true)).chain(withheld.map(|stored| (stored, false)));
        let givers = all.filter_map(|(stored, is_offered)| {
            let (template, _) = template::salvage(stored);
            let mut probe = template.clone();
            match template.accelerator() {
                Some(gpu) => {
                    _ = probe.resources.insert(gpu.to_owned(), template.default_of(gpu).max(Quantity::units(1)))
                }
                None if template.claim_template.is_empty() => return None,
                None => {}
            }
            let pod = render::probe(&probe, namespace, snapshot).ok()?;
            let mut rendered = Rendered::of_template(PodSet::new("", 1, pod), snapshot);
            let nodes = rendered.outlook(snapshot).sets.pop()?.possible();
            let supplies = forecast::accelerators_for(&rendered.pod_sets.pop()?.pod, &nodes, &stock, snapshot);
            Some(Self {
                template,
                is_offered,
                models: supplies.into_iter().map(|it| it.accelerator).unique().collect(),
            })
        });
        givers.collect()
    }

    fn gives(&self, model: &Model) -> bool {
        self.models.iter().any(|own| own.is_like(&model.accelerator))
    }
}

fn span(range: Range) -> String {
    if range.max == Some(range.min) { range.min.to_string() } else { range.to_string() }
}

fn there_are(models: &[Model]) -> String {
    match words::list(models.iter().map(|model| model.accelerator.to_string()).unique(), 12) {
        none if none.is_empty() => "It has no GPUs at all.".to_owned(),
        models => format!("It has {models}."),
    }
}
