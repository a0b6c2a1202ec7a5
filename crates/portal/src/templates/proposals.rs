//! The templates that Berth proposes for the cluster's hardware, and publishing them.

use berth_cluster::Mode;
use berth_k8s::{Kind, Resource, devices::ResourceClaimTemplate};
use berth_model::{consent::Consent, plan::Plan, problem::Problem, template::TemplateProposal};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    template::{
        self, catalog,
        proposal::{self, Proposal},
    },
    yaml,
};
use serde_json::Value;

use super::TEMPLATES;
use crate::{
    Member, NamespaceHandle, compute,
    plan::{Planned, Setting},
    previews::Reach,
};

const CLAIM_TEMPLATES: &Resource = Kind::ResourceClaimTemplate.resource();

/// For one pool, or for the whole cluster.
pub(super) fn proposed(pool: Option<&str>, snapshot: &Snapshot) -> Result<Vec<Proposal>, Problem> {
    let Some(pool) = pool else { return Ok(proposal::for_cluster(snapshot)) };
    let found = Some(proposal::for_pool(pool, snapshot)).filter(|found| !found.is_empty());
    found.ok_or_else(|| Problem::NotFound(format!("The node pool {pool}")))
}

impl Member {
    pub async fn template_proposals(&self, pool: Option<String>) -> Result<Vec<TemplateProposal>, Problem> {
        let (snapshot, namespace) = (self.snapshot().await?, self.name.clone());
        compute(move || {
            let proposals = proposed(pool.as_deref(), &snapshot)?.into_iter().map(|proposal| {
                let claim_template = proposal.claim_template(&namespace);
                let cluster = proposal.beside(&namespace, &snapshot);
                Ok(TemplateProposal {
                    id: proposal.id(),
                    availability: Reach::of(&proposal.template, &namespace, &cluster).availability,
                    exists: catalog::find(&namespace, &proposal.template.name, &snapshot).is_some(),
                    template: proposal.template,
                    claim_template: claim_template.as_ref().map(yaml::print).transpose()?,
                })
            });
            proposals.collect()
        })
        .await
    }
}

impl NamespaceHandle {
    /// It only creates, and only what is still proposed as it was when it got its id.
    pub async fn publish_templates(
        &self,
        ids: &[String],
        pool: Option<&str>,
        consent: &Consent,
    ) -> Result<Plan, Problem> {
        self.cluster.write(consent, || self.plan_publication(ids, pool, consent)).await
    }

    async fn plan_publication(
        &self,
        ids: &[String],
        pool: Option<&str>,
        consent: &Consent,
    ) -> Result<Planned, Problem> {
        let (snapshot, namespace) = (self.member().await?.snapshot().await?, self.name());
        if ids.is_empty() {
            return Err(Problem::at("ids", "Choose at least one template."));
        }
        let (seen, pool) = (snapshot.clone(), pool.map(str::to_owned));
        let mut chosen = compute(move || proposed(pool.as_deref(), &seen)).await?;
        chosen.retain(|proposal| ids.contains(&proposal.id()));
        if !ids.iter().all(|id| chosen.iter().any(|proposal| proposal.id() == *id)) {
            return Err(Problem::Changed("The proposal".to_owned()));
        }
        let mut settings = Vec::new();
        for proposal in chosen {
            let (name, data) =
                (&proposal.template.name, template::written_over(&proposal.template, namespace, &[].into()));
            let claim = proposal.claim_template(namespace).filter(|claim| !is_there(claim, &snapshot));
            let manifest = template::manifest(&template::stored(namespace, name, data.clone()));
            // A name that is taken or a right that is missing then stops all of them.
            for (resource, object) in claim.iter().map(|claim| (CLAIM_TEMPLATES, claim)).chain([(TEMPLATES, &manifest)])
            {
                if !consent.is_dry_run {
                    self.api().create(resource, object, Mode::DryRun).await?;
                }
            }
            settings.extend(claim.map(|claim| self.claim_setting(name, claim)).transpose()?);
            settings.push(self.template_setting(name, None, Some(&data))?);
        }
        self.cluster.plan_settings(settings)
    }

    fn claim_setting(&self, name: &str, manifest: Value) -> Result<Setting, Problem> {
        let (home, own) = (self.name.clone(), name.to_owned());
        Ok(Setting {
            kind: "ResourceClaimTemplate",
            scope: self.scope().into_owned(),
            address: self.api().address(CLAIM_TEMPLATES, self.scope(), name)?,
            stored: None,
            field: "/spec",
            before: None,
            after: Some([("spec".to_owned(), yaml::print(&manifest["spec"])?)].into()),
            wanted: Some(manifest),
            detail: format!("for the template {name}"),
            consequences: Vec::new(),
            is_shown_by: Box::new(move |snapshot| snapshot.get::<ResourceClaimTemplate>(&home, &own).is_some()),
        })
    }
}

/// One stays behind when its template is deleted. The API server has filled in its defaults.
fn is_there(manifest: &Value, snapshot: &Snapshot) -> bool {
    let choices = |claim: &ResourceClaimTemplate| {
        let ways = claim.spec.spec.devices.requests.iter().flat_map(|request| request.ways());
        ways.map(|way| (way.device_class_name.clone(), way.selectors.clone(), way.count())).collect::<Vec<_>>()
    };
    berth_k8s::read::<ResourceClaimTemplate>(manifest.clone()).is_ok_and(|new| {
        snapshot.get(&new.metadata.namespace, &new.metadata.name).is_some_and(|old| choices(old) == choices(&new))
    })
}
