//! What ties an error that a person sees to the lines in the log.

use std::sync::Arc;

use berth_model::problem::Problem;

const LONGEST: usize = 64;

tokio::task_local! {
    static CURRENT: RequestId;
}

#[derive(Clone)]
pub struct RequestId(Arc<str>);

impl RequestId {
    pub fn random() -> Self {
        Self(format!("{:016x}", fastrand::u64(..)).into())
    }

    /// The caller's own, if it is short and plain enough for a log, a header and a page.
    pub fn given(text: &str) -> Option<Self> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        (is_plain && (1..=LONGEST).contains(&text.len())).then(|| Self(text.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Makes this the id that [`cite`](Self::cite) names during `request`.
    pub fn scope<F: Future>(self, request: F) -> impl Future<Output = F::Output> {
        CURRENT.scope(self, request)
    }

    /// A problem's message. If the fault is Berth's own, it names the request.
    pub fn cite(problem: &Problem) -> String {
        match (problem, CURRENT.try_with(Self::clone)) {
            (Problem::Internal(message), Ok(Self(id))) => format!("{message} The request's id is {id}."),
            _ => problem.to_string(),
        }
    }
}
