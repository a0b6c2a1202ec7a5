//! What the client's failures mean to a person.

use berth_model::problem::Problem;
use kube::core::Status;

/// `name` is the object that the request was about, if it was about one.
pub(crate) fn explain(error: &kube::Error, kind: &str, name: &str) -> Problem {
    match error {
        kube::Error::Api(status) => explain_status(status, kind, name),
        other => Problem::Unreachable(innermost_cause(other)),
    }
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
        (429 | 502..=504, _) => Problem::Unreachable(status.message.clone()),
        _ => Problem::Rejected(status.message.clone()),
    }
}
