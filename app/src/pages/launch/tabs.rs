use berth_model::forms::LaunchKind;
use leptos::prelude::*;

use crate::urls;

pub fn tabs(ns: &str, current: LaunchKind) -> AnyView {
    let tab = |kind: LaunchKind| {
        let (href, is_current) = (urls::launch_tab(ns, kind.slug()), (kind == current).then_some("page"));
        view! { <a href=href aria-current=is_current>{kind.title()}</a> }
    };
    let links = LaunchKind::ALL.into_iter().map(tab).collect_view();
    view! { <nav class="tabs" aria-label="What to launch">{links}</nav> }.into_any()
}
