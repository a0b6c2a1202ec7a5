//! A login is a token, sealed in the database. Its row's id and its key both derive from a secret that only the browser
//! has, so every replica can open it, and a copy of the database opens nothing.

use axum::{
    http::{HeaderMap, header::SET_COOKIE},
    response::IntoResponse,
};
use axum_extra::extract::cookie::{Cookie, Key, PrivateCookieJar};
use berth_portal::Portal;
use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256, Sha512};

use super::{Crumb, Refusal};

const LONGEST: SignedDuration = SignedDuration::from_hours(12);

pub struct Login {
    secret: String,
}

impl Login {
    /// The one that a request's cookie names. It may have ended.
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        Crumb::Login.read(headers).map(|secret| Self { secret })
    }

    /// It ends when the token `expires`, if that is known and comes first.
    pub async fn start(portal: &Portal, token: &str, expires: Option<Timestamp>) -> Result<Self, Refusal> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| Refusal::unavailable("no randomness", anyhow::anyhow!(error)))?;
        let login = Self { secret: random.map(|byte| format!("{byte:02x}")).concat() };
        let latest = Timestamp::now() + LONGEST;
        let sealed = login.seal(token).ok_or(Refusal::Unavailable)?;
        portal.keep_login(&login.id(), &sealed, expires.map_or(latest, |expires| expires.min(latest))).await?;
        Ok(login)
    }

    pub async fn token(&self, portal: &Portal) -> Result<Option<String>, Refusal> {
        Ok(portal.login(&self.id()).await?.and_then(|sealed| self.open(sealed)))
    }

    pub async fn end(&self, portal: &Portal) -> Result<(), Refusal> {
        Ok(portal.end_login(&self.id()).await?)
    }

    pub fn id(&self) -> String {
        format!("{:x}", Sha256::new_with_prefix("berth login id ").chain_update(&self.secret).finalize())
    }

    pub fn into_secret(self) -> String {
        self.secret
    }

    /// A private cookie is AES-256-GCM with a fresh nonce. This one goes to the database in place of the browser.
    fn seal(&self, token: &str) -> Option<String> {
        let response = self.jar().add(Cookie::new("token", token.to_owned())).into_response();
        Some(response.headers().get(SET_COOKIE)?.to_str().ok()?.to_owned())
    }

    fn open(&self, sealed: String) -> Option<String> {
        Some(self.jar().decrypt(Cookie::parse_encoded(sealed).ok()?)?.value().to_owned())
    }

    fn jar(&self) -> PrivateCookieJar {
        let key = Sha512::new_with_prefix("berth login key ").chain_update(&self.secret).finalize();
        PrivateCookieJar::new(Key::from(&key[..]))
    }
}

#[cfg(test)]
mod tests {
    use super::Login;

    #[test]
    fn a_sealed_token_opens_only_with_its_own_secret() {
        let [own, other] = ["one", "two"].map(|secret| Login { secret: secret.to_owned() });
        let sealed = own.seal("a.b+c/d=").unwrap();
        assert_eq!(own.open(sealed.clone()).as_deref(), Some("a.b+c/d="));
        assert_eq!(other.open(sealed), None);
    }
}
