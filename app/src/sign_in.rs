//! The login, and who is signed in.

use berth_model::{problem::Problem, views::ClusterInfo};
use leptos::prelude::*;
use leptos_meta::Title;
use leptos_router::hooks::use_location;
use serde::{Deserialize, Serialize};

use crate::urls;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    Token,
    Oidc,
    Proxy,
}

/// How the request for a page fared at sign-in. There is none where no one signs in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standing {
    pub method: Method,
    pub is_signed_out: bool,
    pub can_sign_out: bool,
    /// What was wrong with its credentials, if it had any.
    pub reason: Option<String>,
}

/// Hands the server's [`Standing`] to the browser half.
pub(crate) fn share_standing() {
    let standing = SharedValue::new(|| use_context::<Option<Standing>>().flatten());
    provide_context(standing.into_inner());
}

pub(crate) fn standing() -> Option<Standing> {
    use_context::<Option<Standing>>().flatten()
}

/// Takes the place of a page, and leads back to it.
pub(crate) fn login(Standing { method, reason, .. }: Standing) -> AnyView {
    let location = use_location();
    let (path, query) = (location.pathname.get_untracked(), location.query.get_untracked().to_query_string());
    let next = format!("{path}{query}");
    let way_in = match method {
        Method::Token => token_form(next),
        // Providers refuse to be framed.
        Method::Oidc => view! {
            <p class="muted">"Use your organization's account. You will come back to this page."</p>
            <a class="button primary" rel="external" target="_top" href=urls::sign_in_at_provider(&next)>"Sign in"</a>
        }
        .into_any(),
        Method::Proxy => view! {
            <p class="muted">
                "A proxy in front of Berth signs people in. Open Berth at the proxy's address. "
                "If you did, show this page to whoever runs it."
            </p>
        }
        .into_any(),
    };
    view! {
        <Title text="Sign in" />
        <section class="card sign-in">
            <h1>"Sign in to Berth"</h1>
            {reason.map(|reason| view! { <p class="refusal" role="alert">{reason}</p> })}
            {way_in}
        </section>
    }
    .into_any()
}

fn token_form(next: String) -> AnyView {
    view! {
        <form class="stack" method="post" action=urls::sign_in()>
            <p class="muted">"Berth acts with your own rights in Kubernetes."</p>
            <input type="hidden" name="next" value=next />
            <div class="field">
                <label for="token">"Kubernetes token"</label>
                <input id="token" name="token" type="password" autocomplete="off" required aria-describedby="token-hint" />
                <small id="token-hint">"For a service account: " <code>"kubectl create token NAME"</code></small>
            </div>
            <button class="button primary">"Sign in"</button>
        </form>
    }
    .into_any()
}

#[component]
pub(crate) fn Account(cluster: Resource<Result<ClusterInfo, Problem>>) -> impl IntoView {
    let user = move || cluster.get()?.ok()?.user;
    let standing = standing().filter(|standing| standing.can_sign_out);
    let target = standing.map(|standing| if standing.method == Method::Oidc { "_top" } else { "_self" });
    let sign_out = |target: &'static str| {
        view! {
            <form method="post" action=urls::sign_out() target=target>
                <button class="button quiet">"Sign out"</button>
            </form>
        }
    };
    let account = move |user: String| {
        view! {
            <section class="account" aria-label="Account">
                <small>"Signed in as"</small>
                <b>{user}</b>
                {target.map(sign_out)}
            </section>
        }
    };
    view! { <Transition>{move || user().map(account)}</Transition> }.into_any()
}

/// For a page that outlasted its login. A new tab leaves what was typed here as it is.
pub(crate) fn signed_out_banner() -> AnyView {
    view! {
        <p class="banner" role="status">
            <b>"You are signed out. "</b>
            <a href=urls::home() target="_blank" rel="external noopener">"Sign in again in a new tab"</a>
            ", then carry on here."
        </p>
    }
    .into_any()
}
