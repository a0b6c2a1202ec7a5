//! How the API server shows that a review is its own, without a client certificate.
//!
//! It knows a [`Secret`], which is in the path of a webhook's address. When a call to a webhook with the failure policy
//! `Fail` goes wrong, it quotes that address to whoever made the request. So the secret is only ever in a webhook that
//! has `Ignore`. For `Fail`, that one puts a [`Stamp`] on the object, and a second one reviews it and takes it off.

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Answer, Request};

const ANNOTATION: &str = "berth.dev/webhook-stamp";
const SHORTEST: usize = 32;

#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

/// It is good for one namespace only: an object keeps it if its namespace opts out between the two calls.
pub struct Stamp {
    namespace: String,
    value: String,
}

/// A request as it was before it got its stamp.
pub struct Unstamped {
    pub request: Request,
    stamped: Value,
}

impl Secret {
    pub fn new(random: [u8; 32]) -> Self {
        Self(random.map(|byte| format!("{byte:02x}")).concat())
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        (text.len() >= SHORTEST).then(|| Self(text.to_owned()))
    }

    pub(super) fn text(&self) -> &str {
        &self.0
    }

    pub fn is(&self, offered: &str) -> bool {
        are_equal(&self.0, offered)
    }

    pub fn made(&self, stamp: &Stamp) -> bool {
        are_equal(&self.stamp_for(&stamp.namespace), &stamp.value)
    }

    /// The reply to the first of the two calls.
    pub fn stamp(&self, request: &Request) -> Value {
        let mut object = request.object.clone();
        let stamp = json!({ "metadata": { "annotations": { ANNOTATION: self.stamp_for(&request.namespace) } } });
        json_patch::merge(&mut object, &stamp);
        Answer::store(object).reply_to(request)
    }

    fn stamp_for(&self, namespace: &str) -> String {
        format!("{:x}", Sha256::digest(json!(["stamp", namespace, self.0]).to_string()))
    }
}

impl Stamp {
    /// Keeps nothing else of the review, which may be a stranger's and take much memory.
    pub fn on(review: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Review {
            request: Request,
        }
        #[derive(Deserialize)]
        struct Request {
            namespace: String,
            object: Object,
        }
        #[derive(Deserialize)]
        struct Object {
            metadata: Metadata,
        }
        #[derive(Deserialize)]
        struct Metadata {
            annotations: Annotations,
        }
        #[derive(Deserialize)]
        struct Annotations {
            #[serde(rename = "berth.dev/webhook-stamp")]
            stamp: String,
        }
        let Request { namespace, object } = serde_json::from_slice::<Review>(review).ok()?.request;
        Some(Self { namespace, value: object.metadata.annotations.stamp })
    }

    pub fn take_off(mut request: Request) -> Unstamped {
        let stamped = request.object.clone();
        json_patch::merge(&mut request.object, &json!({ "metadata": { "annotations": { ANNOTATION: null } } }));
        Unstamped { request, stamped }
    }
}

impl Unstamped {
    /// The reply to the second call. The object is stored without the stamp, whatever the answer.
    pub fn reply(self, mut answer: Answer) -> Value {
        let Self { mut request, stamped } = self;
        answer.object.get_or_insert(std::mem::replace(&mut request.object, stamped));
        answer.reply_to(&request)
    }
}

/// By their hashes, so that the time it takes tells nothing of either.
fn are_equal(one: &str, other: &str) -> bool {
    Sha256::digest(one) == Sha256::digest(other)
}
