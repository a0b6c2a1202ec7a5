//! The login, and who is signed in.

use leptos::prelude::*;

use crate::{components::Title, urls, visit::Visit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Token,
    Oidc,
    Proxy,
}

/// How a request fared at sign-in. There is none where no one signs in.
#[derive(Clone, Debug)]
pub struct SignInState {
    pub method: Method,
    pub can_sign_out: bool,
    /// What was wrong with its credentials, if it had any.
    pub reason: Option<String>,
}

/// Takes the place of a page, and leads back to it.
pub(crate) fn login(visit: &Visit) -> Option<AnyView> {
    let (SignInState { method, reason, can_sign_out }, next) = (visit.request.extensions.get().cloned()?, visit.url());
    provide_context(Title("Sign in".to_owned()));
    let way_in = match method {
        Method::Token => token_form(next),
        // Providers refuse to be framed.
        Method::Oidc => view! {
            <p class="muted">"Use your organization's account. You will come back to this page."</p>
            <a class="button primary" rel="external" target="_top" href=urls::sign_in_at_provider(&next)>"Sign in"</a>
            {can_sign_out.then(leave_provider)}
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
    let page = view! {
        <section class="card sign-in">
            <h1>"Sign in to Berth"</h1>
            {reason.map(|reason| view! { <p class="refusal" role="alert">{reason}</p> })}
            {way_in}
        </section>
    };
    Some(page.into_any())
}

/// The provider's session can outlast the login.
fn leave_provider() -> AnyView {
    view! {
        <form class="stack" method="post" action=urls::sign_out() data-signs-out="" target="_top">
            <p class="muted">"Your organization may still have you signed in. Sign out before you leave."</p>
            <button class="button">"Sign out"</button>
        </form>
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
                <input
                    id="token"
                    name="token"
                    type="password"
                    autocomplete="off"
                    required
                    aria-describedby="token-hint"
                />
                <small id="token-hint">"For a service account: " <code>"kubectl create token NAME"</code></small>
            </div>
            <button class="button primary">"Sign in"</button>
        </form>
    }
    .into_any()
}

pub(crate) fn account(visit: &Visit) -> Option<AnyView> {
    let user = visit.info.as_ref().ok()?.user.clone()?;
    let state = visit.request.extensions.get::<SignInState>().filter(|state| state.can_sign_out);
    let target = state.map(|state| if state.method == Method::Oidc { "_top" } else { "_self" });
    let sign_out = |target: &'static str| {
        view! {
            <form method="post" action=urls::sign_out() data-signs-out="" target=target>
                <button class="button quiet">"Sign out"</button>
            </form>
        }
    };
    let account = view! {
        <section class="account" aria-label="Account">
            <small>"Signed in as"</small><b>{user}</b>{target.map(sign_out)}
        </section>
    };
    Some(account.into_any())
}
