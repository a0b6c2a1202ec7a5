//! Whether there could be room for a party, kept up leaf by leaf so that no search follows each victim.

use super::{Closeness, Party, Site};

pub(in crate::queue) struct Gauge<'a> {
    party: &'a Party<'a>,
    flavor: String,
    /// For each leaf, the domain that it counts towards and the workers that it holds.
    leaves: Vec<(usize, i64)>,
    sums: Vec<i64>,
    /// How many domains hold all the workers.
    roomy: usize,
}

impl<'a> Gauge<'a> {
    pub(super) fn new(party: &'a Party<'a>, site: &Site) -> Self {
        let (domains, mut leaves) = (&site.levels[party.level].domains, vec![(0, 0); site.leaf_count()]);
        if party.closeness == Closeness::Required {
            domains.iter().enumerate().for_each(|(place, domain)| leaves[domain.leaves.clone()].fill((place, 0)));
        }
        let mut gauge = Self { party, flavor: site.name().to_owned(), leaves, sums: vec![0; domains.len()], roomy: 0 };
        (0..site.leaf_count()).for_each(|leaf| gauge.note(site, leaf));
        gauge
    }

    pub fn note(&mut self, site: &Site, leaf: usize) {
        if site.name() == self.flavor {
            let ((domain, before), now) = (self.leaves[leaf], self.party.holds(site, leaf));
            let is_roomy = |sum: i64| usize::from(sum >= self.party.workers.count.into());
            let sum = self.sums[domain] + now - before;
            self.roomy = self.roomy + is_roomy(sum) - is_roomy(self.sums[domain]);
            (self.sums[domain], self.leaves[leaf].1) = (sum, now);
        }
    }

    pub fn is_enough(&self) -> bool {
        self.roomy > 0
    }
}
