//! Whether people could sign in.

use super::finding::{Check, Finding};
use crate::{cli::sign_in::SignInOptions, one_line, web::auth::Mode};

pub async fn check(options: SignInOptions) -> Finding {
    match options.set_up().await.map(|sign_in| sign_in.mode) {
        Ok(Mode::None) => {
            Check::SignIn.note("No one signs in, so Berth serves only on loopback.", "To share it, set --auth.")
        }
        Ok(Mode::Oidc(oidc)) if !oidc.has_provider().await => Check::SignIn.failure(
            "The OIDC provider does not answer. The cause is on standard error.",
            "Check --oidc-issuer-url, and that the provider is up. A private authority goes in SSL_CERT_FILE.",
        ),
        Ok(_) => Check::SignIn.ok("Sign-in is set up."),
        Err(error) => {
            Check::SignIn.failure(one_line(&error), "Correct the flags that `berth serve --help` lists under Sign-in.")
        }
    }
}
