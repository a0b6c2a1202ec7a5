//! The parts of Berth that the navigation leads to.

use berth_model::access::Ability;

use super::{NAVIGATION, PATHS, Route};

/// One link of the navigation. If it has several sections, tabs lead from one to another.
pub struct Entry {
    pub title: &'static str,
    pub sections: &'static [Section],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: &'static str,
    pub route: Route<'static>,
    /// Someone who lacks one of these gets no link to it.
    pub needs: &'static [Ability],
}

impl Entry {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        NAVIGATION.iter().flat_map(|entries| entries.iter())
    }
}

impl Section {
    pub fn all() -> impl Iterator<Item = Self> {
        Entry::all().flat_map(|entry| entry.sections.iter().copied())
    }

    /// The one that a page belongs to. `rest` is its address below the namespace.
    pub fn holding(rest: &str) -> Option<Self> {
        let (path, named) = PATHS.iter().find(|(path, _)| first_segment(path) == first_segment(rest))?;
        Self::all().find(|section| named.contains(&section.route) || section.route.path() == *path)
    }

    /// What is most like a page in another namespace, which may lack the object that the page is about.
    pub fn elsewhere(rest: &str) -> String {
        match Self::holding(rest).map(|section| section.route) {
            Some(Route::Launch) => rest.to_owned(),
            None if is_widget(rest) => rest.to_owned(),
            route => route.unwrap_or(Route::Overview).path(),
        }
    }
}

/// Whether an address below a namespace is that of a part which a host shows alone.
pub fn is_widget(rest: &str) -> bool {
    [Route::TemplatesWidget, Route::ForecastWidget].iter().any(|widget| rest.starts_with(&widget.path()))
}

/// Whether the page at an address below a namespace can be about all clusters.
pub fn spans_clusters(rest: &str) -> bool {
    use Route::{Find, Fleet, Launch, Namespaces, Notifications, Overview, Usage, Workloads};
    let path = rest.split('?').next().unwrap_or_default();
    [Overview, Launch, Workloads, Notifications, Fleet, Usage, Find, Namespaces]
        .iter()
        .any(|route| route.path() == path)
}

fn first_segment(rest: &str) -> &str {
    rest.split(['/', '?']).next().unwrap_or_default()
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
