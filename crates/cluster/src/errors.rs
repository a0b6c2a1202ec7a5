//! What the client's failures mean to a person.

use std::time::Duration;

use berth_model::problem::Problem;
use kube::core::Status;

/// How the API server words a 500 that is about etcd. Its others are about the request, or about a webhook.
const STORAGE_FAULTS: [&str; 3] = ["etcdserver: ", "rpc error: ", "context deadline exceeded"];

/// `name` is the object that the request was about, if it was about one.
pub(crate) fn explain(error: &kube::Error, kind: &str, name: &str) -> Problem {
    match error {
        kube::Error::Api(status) => explain_status(status, kind, name),
        other => Problem::Unreachable(innermost_cause(other)),
    }
}

/// Whether a write that ended in `error` is sure not to have been carried out.
pub(crate) fn is_refusal(error: &kube::Error) -> bool {
    match error {
        kube::Error::Api(status) => !is_breakdown(status),
        kube::Error::Auth(_) | kube::Error::BuildRequest(_) => true,
        kube::Error::Service(cause) => cause.downcast_ref().is_some_and(hyper_util::client::legacy::Error::is_connect),
        _ => false,
    }
}

/// Whether the API server, its storage or a proxy before it gave up on the request.
fn is_breakdown(status: &Status) -> bool {
    let is_about_storage =
        !status.message.contains("webhook") && STORAGE_FAULTS.iter().any(|words| status.message.contains(words));
    matches!(status.code, 502..=504) || (status.code == 500 && (status.reason == "ServerTimeout" || is_about_storage))
}

pub(crate) fn silence(patience: Duration) -> String {
    format!("no answer within {} seconds", patience.as_secs())
}

/// The innermost cause is the telling one, such as "Connection refused", and holds no request or credentials.
pub(crate) fn innermost_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}

pub(crate) fn explain_status(status: &Status, kind: &str, name: &str) -> Problem {
    let subject = format!("{kind} {name}");
    let about = status.details.as_ref().filter(|details| !details.name.is_empty());
    match (status.code, about) {
        (401, _) if status.reason == crate::identity::SIGNED_OUT => Problem::signed_out(),
        (401, _) => Problem::Forbidden("The cluster does not accept Berth's credentials.".to_owned()),
        // Admission plugins answer 403 too. Only the authorizer's message names the user.
        (403, _) if status.message.contains("forbidden: User \"") => Problem::Forbidden(status.message.clone()),
        (404, Some(details)) if details.kind == "namespaces" => {
            Problem::NotFound(format!("Namespace {}", details.name))
        }
        (404, Some(_)) => Problem::NotFound(subject),
        (404, None) => Problem::NotInstalled(kind.to_owned()),
        (409, _) if status.is_already_exists() => Problem::AlreadyExists(subject),
        (409, _) => Problem::Changed(subject),
        (code, _) if code == 429 || is_breakdown(status) => Problem::Unreachable(status.message.clone()),
        _ => Problem::Rejected(status.message.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_is_in_doubt_only_after_a_breakdown() {
        for (code, message, is_sure) in [
            (429, "Too many requests, please try again later.", true),
            (500, "failed to create typed patch object: .spec.x: field not declared in schema", true),
            (500, "Internal error occurred: failed calling webhook \"a\": context deadline exceeded", true),
            (500, "etcdserver: request timed out", false),
            (504, "Timeout: request did not complete within the allotted timeout", false),
        ] {
            let error = kube::Error::Api(Status::failure(message, "").with_code(code).boxed());
            assert_eq!(is_refusal(&error), is_sure, "{message}");
            assert!(is_sure || matches!(explain(&error, "Job", "a"), Problem::Unreachable(_)), "{message}");
        }
    }
}
