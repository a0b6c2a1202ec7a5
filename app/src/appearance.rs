use axum::{extract::Request, middleware::Next, response::Response};
use berth_model::{cluster::PARAMETER, live::Theme};
use leptos::prelude::*;

use crate::urls;

/// How the address asks a page to look, and which cluster to show. Every link and redirect passes it on, because a frame
/// may have no cookies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    pub is_embedded: bool,
    pub theme: Theme,
    /// A name, or [`ALL`](berth_model::cluster::ALL). Once the caller is known, it is set only where there are several.
    pub cluster: Option<String>,
}

/// Gives a request a context of its own, in which every address that `urls` makes passes on how pages should look.
pub async fn keep_appearance(request: Request, next: Next) -> Response {
    let owner = Owner::new();
    let answer = owner.with(|| {
        provide_context(Appearance::of(request.uri().query().unwrap_or_default()));
        ScopedFuture::new(next.run(request))
    });
    answer.await
}

impl Appearance {
    pub fn of(query: &str) -> Self {
        let has = |pair: &str| query.split('&').any(|given| given == pair);
        let theme = [Theme::Light, Theme::Dark].into_iter().find(|theme| has(&format!("theme={}", theme.name())));
        let cluster =
            form_urlencoded::parse(query.as_bytes()).find(|(name, value)| name == PARAMETER && !value.is_empty());
        Self {
            is_embedded: has("embed=1"),
            theme: theme.unwrap_or_default(),
            cluster: cluster.map(|(_, it)| it.into()),
        }
    }

    /// That of the request being answered.
    pub(crate) fn current() -> Self {
        use_context().unwrap_or_default()
    }

    /// Runs `work` in a context in which addresses lead to another cluster.
    pub(crate) fn on<T>(cluster: Option<&str>, work: impl FnOnce() -> T) -> T {
        Owner::new().with(|| {
            provide_context(Self { cluster: cluster.map(str::to_owned), ..Self::current() });
            work()
        })
    }

    /// For a form that is sent by `GET`, whose inputs take the place of the query.
    pub(crate) fn inputs(self) -> AnyView {
        self.parameters()
            .map(|(name, value)| view! { <input type="hidden" name=name value=value /> })
            .collect_view()
            .into_any()
    }

    fn parameters(self) -> impl Iterator<Item = (&'static str, String)> {
        let theme = (self.theme != Theme::System).then_some(("theme", self.theme.name()));
        let look = self.is_embedded.then_some(("embed", "1")).into_iter().chain(theme);
        self.cluster.map(|name| (PARAMETER, name)).into_iter().chain(look.map(|(name, value)| (name, value.to_owned())))
    }

    /// Makes `address` ask for this appearance and no other.
    pub(crate) fn put_on(self, address: &str) -> String {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let is_about_the_page =
            |pair: &&str| !matches!(pair.split('=').next(), Some("" | "embed" | "theme" | PARAMETER));
        let mut pairs: Vec<_> = query.split('&').filter(is_about_the_page).map(str::to_owned).collect();
        pairs.extend(self.parameters().map(|(name, value)| format!("{name}={}", urls::escape(&value))));
        if pairs.is_empty() { path.to_owned() } else { format!("{path}?{}", pairs.join("&")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_takes_over_the_appearance_and_keeps_the_rest_of_its_query() {
        for (query, address, expected) in [
            ("", "/a", "/a"),
            ("kind=job&embed=1", "/a", "/a?embed=1"),
            ("theme=dark&embed=1", "/a?kind=job", "/a?kind=job&embed=1&theme=dark"),
            ("theme=light", "/a?theme=dark&embed=1&name=theme", "/a?name=theme&theme=light"),
            ("cluster=a%2Fb&embed=1", "/a?cluster=c", "/a?cluster=a%2Fb&embed=1"),
            ("embed=0&theme=%22%3E", "/a?", "/a"),
        ] {
            assert_eq!(Appearance::of(query).put_on(address), expected);
        }
    }
}
