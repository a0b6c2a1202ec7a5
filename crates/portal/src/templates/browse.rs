//! The templates that a namespace is offered, and what their pods could expect there.

use std::collections::BTreeMap;

use berth_k8s::ConfigMap;
use berth_model::{
    problem::Problem,
    template::{Freshness, Provenance, TemplateCard, TemplateDetail},
};
use berth_placement::{hardware::Stock, snapshot::Snapshot};
use berth_workloads::{
    template::{
        self,
        catalog::{self, Offer},
    },
    yaml,
};
use itertools::Itertools;

use super::not_found;
use crate::{Member, compute, previews::Reach};

impl Member {
    pub async fn template_cards(&self, freshness: Freshness) -> Result<Vec<TemplateCard>, Problem> {
        let snapshot = match freshness {
            Freshness::Latest => self.fresh_snapshot().await?.into(),
            Freshness::Watched => self.snapshot().await?,
        };
        let namespace = self.name.clone();
        compute(move || {
            let (offers, stock) = (catalog::offers(&namespace, &snapshot), Stock::of(&snapshot));
            Ok(offers.into_iter().map(|offer| card(offer, &namespace, &stock, &snapshot).0).collect())
        })
        .await
    }

    /// Each with whether it can be launched with. Unlike a card, it takes no forecast.
    pub async fn template_names(&self) -> Result<BTreeMap<String, bool>, Problem> {
        let namespace = self.name();
        let snapshot = self.snapshot().await?;
        let offered = catalog::offers(namespace, &snapshot).into_iter();
        let offered = offered.map(|offer| (offer.config_map.metadata.name.clone(), false));
        Ok(offered.chain(catalog::usable(namespace, &snapshot).map(|template| (template.name, true))).collect())
    }

    /// Of the namespace's own template of this name, or else the catalog's.
    pub async fn template_detail(&self, name: &str) -> Result<TemplateDetail, Problem> {
        let (snapshot, own) = tokio::try_join!(self.fresh_snapshot(), self.fetch_if_there(name))?;
        let users = self.template_users(name, &snapshot).await?.sample();
        let (namespace, name) = (self.name.clone(), name.to_owned());
        compute(move || {
            let offer = catalog::named(&namespace, &name, &snapshot).pop().ok_or_else(|| not_found(&name))?;
            let yaml = yaml::print(&template::manifest(offer.config_map))?;
            let (card, reach) = card(offer, &namespace, &Stock::of(&snapshot), &snapshot);
            Ok(TemplateDetail {
                unseen_by_kuberay: card.template.iter().flat_map(template::unseen_by_kuberay).collect(),
                card,
                map: reach.map(&snapshot),
                yaml,
                manager: own.and_then(|own| own.manager),
                users,
            })
        })
        .await
    }

    /// The template that [`template_detail`](Self::template_detail) shows.
    pub(super) async fn offered(&self, name: &str) -> Result<ConfigMap, Problem> {
        let snapshot = self.fresh_snapshot().await?;
        catalog::named(self.name(), name, &snapshot)
            .pop()
            .map(|offer| offer.config_map.clone())
            .ok_or_else(|| not_found(name))
    }
}

fn card(
    Offer { config_map, provenance }: Offer,
    namespace: &str,
    stock: &Stock,
    snapshot: &Snapshot,
) -> (TemplateCard, Reach) {
    let template = template::read(config_map);
    let reach = match (&template, &provenance) {
        (_, Provenance::Overridden { catalog }) => Reach::blocked(format!(
            "The catalog in {catalog} has a locked template of this name, which is used instead."
        )),
        (Err(broken), _) => Reach::blocked(broken.to_string()),
        (Ok(template), _) if template.disabled => Reach::blocked("It is disabled.".to_owned()),
        (Ok(template), _) => Reach::of(template, namespace, snapshot),
    };
    let revision = template::revision(config_map);
    let accelerators = reach.accelerators(stock, snapshot).into_iter().map(|supply| supply.model).unique().collect();
    (TemplateCard { template, revision, provenance, availability: reach.availability.clone(), accelerators }, reach)
}
