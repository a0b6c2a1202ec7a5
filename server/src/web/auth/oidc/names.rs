//! From claims to a user and groups, by the rules of kube-apiserver's `--oidc-*` flags, so that the same bindings hold.

use berth_portal::Identity;
use serde_json::Value;

use super::AuthError;
use crate::web::auth::ListedGroups;

const EMAIL: &str = "email";

pub struct ClaimMapping {
    pub user_claim: String,
    pub user_prefix: String,
    pub groups_claim: Option<String>,
    pub groups_prefix: String,
    pub listed_groups: ListedGroups,
}

impl ClaimMapping {
    /// Unless one is `given`, any name but an email address gets its issuer in front. `-` stands for no prefix.
    pub fn user_prefix(given: Option<&str>, claim: &str, issuer: &str) -> String {
        match given {
            None | Some("") if claim != EMAIL => format!("{issuer}#"),
            None | Some("-") => String::new(),
            Some(prefix) => prefix.to_owned(),
        }
    }

    pub(super) fn identity(&self, claims: &Value) -> Result<Identity, AuthError> {
        let unusable = |claim: &str| AuthError::Rejected(format!("The ID token has no usable claim {claim}."));
        let user = claims[&self.user_claim].as_str().filter(|user| !user.trim().is_empty());
        let user = user.ok_or_else(|| unusable(&self.user_claim))?;
        if self.user_claim == EMAIL
            && claims.get("email_verified").is_some_and(|verified| verified != &Value::Bool(true))
        {
            return Err(AuthError::rejected("The provider has not verified your email address."));
        }
        let groups = match &self.groups_claim {
            Some(claim) => strings(&claims[claim]).ok_or_else(|| unusable(claim))?,
            None => Vec::new(),
        };
        let groups = groups.into_iter().map(|group| format!("{}{group}", self.groups_prefix));
        let groups = groups.filter(|group| self.listed_groups.keeps(group));
        Ok(Identity::asserted(&format!("{}{user}", self.user_prefix), groups)?)
    }
}

fn strings(claim: &Value) -> Option<Vec<&str>> {
    match claim {
        Value::Null => Some(Vec::new()),
        Value::Array(items) => items.iter().map(Value::as_str).collect(),
        one => Some(vec![one.as_str()?]),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{ClaimMapping, ListedGroups};

    fn user(claim: &str, prefix: Option<&str>, claims: Value) -> Option<String> {
        let names = ClaimMapping {
            user_claim: claim.to_owned(),
            user_prefix: ClaimMapping::user_prefix(prefix, claim, "https://id.example"),
            groups_claim: Some("groups".to_owned()),
            groups_prefix: String::new(),
            listed_groups: ListedGroups::default(),
        };
        names.identity(&claims).ok().map(|identity| identity.user().to_owned())
    }

    #[test]
    fn a_name_gets_the_prefix_that_the_api_server_would_give_it() {
        for (claim, prefix, expected) in [
            ("sub", None, "https://id.example#7"),
            ("sub", Some("-"), "7"),
            ("sub", Some("id:"), "id:7"),
            ("email", None, "a@id.example"),
        ] {
            assert_eq!(user(claim, prefix, json!({ "sub": "7", "email": "a@id.example" })).as_deref(), Some(expected));
        }
    }

    #[test]
    fn claims_that_name_no_one_for_sure_are_refused() {
        for claims in [
            json!({ "sub": "7" }),
            json!({ "email": "a@id.example", "email_verified": false }),
            json!({ "email": "a@id.example", "groups": [1] }),
            json!({ "email": "system:admin" }),
        ] {
            assert_eq!(user("email", None, claims.clone()), None, "{claims}");
        }
    }
}
