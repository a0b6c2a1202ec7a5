//! The parts of Berth that the navigation leads to.

use crate::urls;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: &'static str,
    segment: &'static str,
    /// How the addresses of its other pages begin.
    others: &'static [&'static str],
}

impl Section {
    pub const OVERVIEW: Self = Self::new("Overview", "overview", &[]);
    pub const LAUNCH: Self = Self::new("Launch", "launch", &[]);
    pub const WORKLOADS: Self = Self::new("Workloads", "workloads", &["pods", "workloads-on"]);
    pub const QUEUES: Self = Self::new("Queues", "queues", &[]);
    pub const FLEET: Self = Self::new("Fleet", "fleet", &[]);
    pub const REACH: Self = Self::new("Who can run where", "reach", &[]);
    pub const POOLS: Self = Self::new("Pools", "pools", &["new-pool"]);
    pub const WHAT_IF: Self = Self::new("What if", "what-if", &[]);
    pub const TEMPLATES: Self = Self::new("Templates", "templates", &["new-template", "import-templates"]);
    pub const POLICY: Self = Self::new("Namespace policy", "policy", &[]);
    pub const RULES: Self = Self::new("Rules", "rules", &["new-rule"]);
    pub const HISTORY: Self = Self::new("History", "history", &[]);

    /// As the navigation shows them, under their headings.
    pub const GROUPS: &[(&str, &[Self])] = &[
        ("", &[Self::OVERVIEW, Self::LAUNCH, Self::WORKLOADS, Self::QUEUES]),
        ("Cluster", &[Self::FLEET, Self::REACH, Self::POOLS, Self::WHAT_IF]),
        ("Set up", &[Self::TEMPLATES, Self::POLICY, Self::RULES, Self::HISTORY]),
    ];

    const fn new(title: &'static str, segment: &'static str, others: &'static [&'static str]) -> Self {
        Self { title, segment, others }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::GROUPS.iter().flat_map(|(_, sections)| sections.iter().copied())
    }

    pub fn url(self, namespace: &str) -> String {
        urls::within(namespace, self.segment)
    }

    /// The one that a page belongs to. `rest` is its address below the namespace.
    pub fn holding(rest: &str) -> Option<Self> {
        let first = rest.split(['/', '?']).next()?;
        Self::all().find(|section| section.segment == first || section.others.contains(&first))
    }

    /// What is most like a page in another namespace, which may lack the object that the page is about.
    pub fn elsewhere(rest: &str) -> &str {
        match Self::holding(rest) {
            Some(Self::LAUNCH) => rest,
            None if rest.starts_with("widgets/") => rest,
            section => section.unwrap_or(Self::OVERVIEW).segment,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_moves_to_another_namespace_without_the_object_that_it_is_about() {
        for (from, to) in [
            ("launch?kind=job", "launch?kind=job"),
            ("widgets/forecast?template=small", "widgets/forecast?template=small"),
            ("templates/small/edit", "templates"),
            ("new-rule", "rules"),
            ("policy?saved=true", "policy"),
            ("", "overview"),
        ] {
            assert_eq!(Section::elsewhere(from), to);
        }
    }
}
