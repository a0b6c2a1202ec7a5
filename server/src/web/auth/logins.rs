//! A login is a token, sealed in the database. Its row's id and its key both derive from a secret that only the browser
//! has, so every replica can open it, and a copy of the database opens nothing.

use axum::{
    http::{HeaderMap, header::SET_COOKIE},
    response::IntoResponse,
};
use axum_extra::extract::cookie::{Cookie, Key, PrivateCookieJar};
use berth_portal::{Portal, random_secret};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use openidconnect::RefreshToken;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha512};

use super::{AuthError, CookieName, bearer};

/// With this before it, the secret of a login is a bearer token.
pub const TERMINAL_PREFIX: &str = "berth_";
const LONGEST: SignedDuration = SignedDuration::from_hours(12);
/// A provider's session may outlast the login, and some end theirs only for an ID token.
const KEPT_FOR_SIGN_OUT: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Clone)]
pub struct Login {
    secret: String,
}

#[derive(Clone)]
pub struct Credentials {
    pub token: String,
    /// Without one, the login lasts as long as its row.
    pub term: Option<Validity>,
}

/// How long a login at an OpenID provider lasts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Validity {
    /// Of the ID token.
    pub expires: Timestamp,
    /// No renewal leads past this.
    pub limit: Timestamp,
    pub renewal: Option<Renewal>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Renewal {
    pub refresh_token: RefreshToken,
    /// Whom the next ID token must be for.
    pub subject: String,
    pub due: Timestamp,
    /// Until then, one request on one replica has the refresh token to itself.
    pub claimed_until: Option<Timestamp>,
}

/// A login as it was read.
pub struct StoredLogin {
    pub content: Credentials,
    sealed: String,
}

impl Credentials {
    pub fn has_ended(&self, now: Timestamp) -> bool {
        self.term.as_ref().is_some_and(|term| now >= term.limit || (term.renewal.is_none() && now >= term.expires))
    }
}

impl Validity {
    pub fn begin(expires: Timestamp, renewal: Option<Renewal>) -> Self {
        Self { expires, limit: Timestamp::now() + LONGEST, renewal }
    }
}

impl Login {
    /// The one that a request's cookie names, or a terminal's token. It may have ended.
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        let secret = match bearer::token(headers).ok()? {
            Some(token) => token.strip_prefix(TERMINAL_PREFIX).map(str::to_owned),
            None => CookieName::Login.read(headers),
        };
        secret.map(|secret| Self { secret })
    }

    pub async fn start(portal: &Portal, content: &Credentials) -> Result<Self, AuthError> {
        let login = Self { secret: random_secret()? };
        let kept_for = if content.term.is_some() { KEPT_FOR_SIGN_OUT } else { LONGEST };
        portal.keep_login(&login.id(), &login.seal(content)?, Timestamp::now() + kept_for).await?;
        Ok(login)
    }

    /// Also one that [has ended](Credentials::has_ended).
    pub async fn read(&self, portal: &Portal) -> Result<Option<StoredLogin>, AuthError> {
        Ok(portal
            .login(&self.id())
            .await?
            .and_then(|sealed| Some(StoredLogin { content: self.open(&sealed)?, sealed })))
    }

    /// `None` if the login is no longer as it was read.
    pub async fn replace(
        &self,
        portal: &Portal,
        read: &StoredLogin,
        content: Credentials,
    ) -> Result<Option<StoredLogin>, AuthError> {
        let sealed = self.seal(&content)?;
        Ok(portal.replace_login(&self.id(), &read.sealed, &sealed).await?.then_some(StoredLogin { content, sealed }))
    }

    pub async fn end(&self, portal: &Portal) -> Result<(), AuthError> {
        Ok(portal.end_login(&self.id()).await?)
    }

    pub fn id(&self) -> String {
        format!("{:x}", Sha256::new_with_prefix("berth login id ").chain_update(&self.secret).finalize())
    }

    pub fn into_secret(self) -> String {
        self.secret
    }

    /// A private cookie is AES-256-GCM with a fresh nonce. These go to the database in place of the browser.
    fn seal(&self, Credentials { token, term }: &Credentials) -> Result<String, AuthError> {
        let term = serde_json::to_string(term).map_err(|error| AuthError::unavailable("cannot seal a login", error))?;
        let sealed = [("token", token.clone()), ("term", term)].map(|part| self.jar().add(part).into_response());
        Ok(sealed.iter().filter_map(|response| response.headers().get(SET_COOKIE)?.to_str().ok()).join("; "))
    }

    fn open(&self, sealed: &str) -> Option<Credentials> {
        let part = |name| Cookie::split_parse_encoded(sealed.to_owned()).flatten().find(|part| part.name() == name);
        let token = self.jar().decrypt(part("token")?)?.value().to_owned();
        let term = match part("term") {
            Some(term) => serde_json::from_str(self.jar().decrypt(term)?.value()).ok()?,
            None => None,
        };
        Some(Credentials { token, term })
    }

    fn jar(&self) -> PrivateCookieJar {
        let key = Sha512::new_with_prefix("berth login key ").chain_update(&self.secret).finalize();
        PrivateCookieJar::new(Key::from(&key[..]))
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::{Credentials, Login, Validity};

    #[test]
    fn a_sealed_token_opens_only_with_its_own_secret() {
        let [own, other] = ["one", "two"].map(|secret| Login { secret: secret.to_owned() });
        let term = Some(Validity::begin(Timestamp::UNIX_EPOCH, None));
        let sealed = own.seal(&Credentials { token: "a.b+c/d=".to_owned(), term }).unwrap();
        let opened = own.open(&sealed).unwrap();
        assert!(opened.token == "a.b+c/d=" && opened.has_ended(Timestamp::now()));
        assert!(other.open(&sealed).is_none());
    }

    #[test]
    fn a_login_of_release_0_1_opens() {
        let sealed = "token=cRbjAHH3uR4RZmVBAj7LnNhVdzc87lfbmF6exSUQPepvmguWuQcukFas";
        let opened = Login { secret: "aff1b1f7c574475ae2de5077526040aa681cdd034313281476fdd8f83a20d9b7".to_owned() }
            .open(sealed)
            .unwrap();
        assert!(opened.token == "a-token-of-0.1" && !opened.has_ended(Timestamp::now()));
    }
}
