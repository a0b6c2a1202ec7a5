use std::io::{BufRead, IsTerminal, stdin};

use anyhow::{Context, ensure};
use axum::http::Method;
use berth_model::{cluster::Me, problem::Problem};
use clap::Args;
use reqwest::Url;

use super::{
    options::namespace,
    output::print,
    remote::{self, Client, credentials::Credentials},
    report::Plain,
};
use crate::web::auth::TERMINAL_PREFIX;

#[derive(Args)]
pub struct Login {
    /// Berth's address
    #[arg(value_name = "URL", value_parser = remote::address)]
    server: Url,
    /// The namespace for commands that name none [default: your first]
    #[arg(short, long, value_name = "NS", value_parser = namespace)]
    namespace: Option<String>,
    /// Sign in with this token, which other people on this machine can then see [default: $BERTH_TOKEN, or else ask]
    #[arg(long)]
    token: Option<String>,
}

impl Login {
    pub async fn run(self) -> anyhow::Result<()> {
        let token = self.token.or_else(remote::token_in_environment);
        let mut credentials = Credentials { server: self.server.to_string(), token, namespace: self.namespace };
        let stranger = Client::remote(credentials.clone())?;
        let Me { user, namespace } = match me(&stranger).await {
            Err(Problem::SignedOut(_)) if credentials.token.is_none() => {
                credentials.token = Some(ask_for_token(&stranger).await?);
                me(&Client::remote(credentials.clone())?).await?
            }
            known => known?,
        };
        let namespace = credentials.namespace.get_or_insert(namespace).clone();
        credentials.save()?;
        let who = user.map(|user| format!(" as {user}")).unwrap_or_default();
        print(Plain(format_args!("Commands now go to {}{who}, in the namespace {namespace}.\n", self.server)))
    }
}

pub async fn log_out() -> anyhow::Result<()> {
    let Some(credentials) = Credentials::load()? else { return print("You were not signed in.\n") };
    Credentials::forget()?;
    let client = Client::remote(credentials)?;
    if let Some((http, Some(token))) =
        client.connection().filter(|(_, it)| it.is_some_and(|it| it.starts_with(TERMINAL_PREFIX)))
    {
        let ended = http.post(client.url(&["auth", "sign-out"])).bearer_auth(token).send().await;
        ended
            .and_then(reqwest::Response::error_for_status)
            .context("the login is gone from here, and not from the server")?;
    }
    print("Signed out. Commands use your kubeconfig again.\n")
}

async fn me(client: &Client) -> Result<Me, Problem> {
    client.call(Method::GET, &["me"]).json().await
}

async fn ask_for_token(client: &Client) -> anyhow::Result<String> {
    let (page, (http, _)) = (client.url(&["auth", "terminal"]), client.connection().context("there is no server")?);
    // Only a Berth with an OpenID provider has this page.
    let prompt = if http.get(page.clone()).send().await?.status().is_redirection() {
        eprintln!("Sign in at {page}");
        browse(page.as_str());
        "Paste the code that it shows: "
    } else {
        "Paste your token: "
    };
    let token = if stdin().is_terminal() {
        rpassword::prompt_password(prompt)?
    } else {
        stdin().lock().lines().next().transpose()?.unwrap_or_default()
    };
    ensure!(!token.trim().is_empty(), "no token was given");
    Ok(token.trim().to_owned())
}

/// Only for a person at a terminal. Without a browser they still have the address.
pub fn browse(url: &str) {
    if std::io::stderr().is_terminal() {
        _ = open::that_detached(url);
    }
}
