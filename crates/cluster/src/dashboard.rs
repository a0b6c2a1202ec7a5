//! The job API of a Ray head's dashboard.
//!
//! Whoever owns a Ray cluster decides what its head answers, so replies are bounded and never lead anywhere else.

use std::time::Duration;

use berth_model::problem::Problem;
use berth_workloads::running::entrance::DASHBOARD_PORT;
use reqwest::{Client, Method, StatusCode, Url, redirect};
use serde_json::Value;

use crate::{AddressPattern, errors::innermost_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// For the whole exchange. A head that has just started takes some seconds over its first job.
const TIMEOUT: Duration = Duration::from_secs(30);
const LARGEST_REPLY_MIB: usize = 16;
const LONGEST_COMPLAINT: usize = 500;

/// The dashboard behind one head service.
pub struct Dashboard {
    client: Client,
    base: Url,
    service: String,
}

impl Dashboard {
    /// Makes no request.
    pub fn at(pattern: &AddressPattern, namespace: &str, service: &str) -> Result<Self, Problem> {
        let client = Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT)
            .user_agent("berth")
            .build()
            .map_err(|error| Problem::Internal(format!("No client for Ray: {error}")))?;
        Ok(Self { client, base: pattern.url(namespace, service, DASHBOARD_PORT)?, service: service.to_owned() })
    }

    /// Gives the submission's id, which Ray makes up if the request has none.
    pub async fn submit(&self, request: &Value) -> Result<String, Problem> {
        let id = request["submission_id"].as_str().unwrap_or_default();
        if !fits_in_path(id) {
            return Err(Problem::at("submissionId", "Use no control characters, and more than dots."));
        }
        let reply = self.send(Method::POST, &[""], Some(request), id).await?;
        self.text(&reply["submission_id"])
    }

    pub async fn jobs(&self) -> Result<Vec<Value>, Problem> {
        match self.send(Method::GET, &[""], None, "").await? {
            Value::Array(jobs) => Ok(jobs),
            _ => Err(self.misbehaved("no list of jobs")),
        }
    }

    pub async fn job(&self, id: &str) -> Result<Value, Problem> {
        self.send(Method::GET, &[id], None, id).await
    }

    pub async fn log(&self, id: &str) -> Result<String, Problem> {
        self.text(&self.send(Method::GET, &[id, "logs"], None, id).await?["logs"])
    }

    /// Whether there was anything to stop.
    pub async fn stop(&self, id: &str) -> Result<bool, Problem> {
        Ok(self.send(Method::POST, &[id, "stop"], None, id).await?["stopped"] == true)
    }

    pub async fn delete(&self, id: &str) -> Result<(), Problem> {
        self.send(Method::DELETE, &[id], None, id).await.map(drop)
    }

    /// `path` is under `/api/jobs`. `id` is the submission that the request is about, if there is one.
    async fn send(&self, method: Method, path: &[&str], body: Option<&Value>, id: &str) -> Result<Value, Problem> {
        let subject = format!("Job submission {id}");
        let mut url = self.base.clone();
        match url.path_segments_mut() {
            Ok(mut segments) if fits_in_path(id) => segments.pop_if_empty().extend(["api", "jobs"]).extend(path),
            _ => return Err(Problem::NotFound(subject)),
        };
        let is_write = method != Method::GET;
        let mut request = self.client.request(method, url);
        if let Some(body) = body {
            request = request.json(body);
        }
        // Once the head has a write, only its own refusal tells that the write was not carried out.
        let doubt = |problem| match problem {
            Problem::Unreachable(cause) | Problem::Internal(cause) if is_write => {
                Problem::Unconfirmed { subject: subject.trim_end().to_owned(), cause }
            }
            problem => problem,
        };
        let response = match request.send().await {
            Err(error) if error.is_connect() => return Err(self.silent(&error)),
            sent => sent.map_err(|error| doubt(self.silent(&error)))?,
        };
        let (status, reply) = (response.status(), self.body_of(response).await.map_err(doubt)?);
        if status.is_success() {
            return serde_json::from_slice(&reply).map_err(|_| doubt(self.misbehaved("something other than JSON")));
        }
        // Ray answers with a traceback, and with 500 for some mistakes of the caller's.
        let complaint = last_line(&String::from_utf8_lossy(&reply));
        Err(match status {
            _ if status.is_redirection() => self.misbehaved("a redirect, which Berth does not follow"),
            StatusCode::NOT_FOUND if !id.is_empty() && body.is_none() => Problem::NotFound(subject),
            _ if complaint.contains("use a different submission_id") => Problem::AlreadyExists(subject),
            _ if status == StatusCode::BAD_REQUEST || complaint.contains("non-terminal state") => {
                Problem::Rejected(format!("Ray turned this down: {complaint}"))
            }
            // These come from a proxy before the head.
            _ if matches!(status.as_u16(), 502..=504) => doubt(self.misbehaved(&format!("{status}: {complaint}"))),
            _ => self.misbehaved(&format!("{status}: {complaint}")),
        })
    }

    async fn body_of(&self, mut response: reqwest::Response) -> Result<Vec<u8>, Problem> {
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.silent(&error))? {
            reply.extend_from_slice(&chunk);
            if reply.len() > LARGEST_REPLY_MIB << 20 {
                return Err(self.misbehaved(&format!("more than {LARGEST_REPLY_MIB} MiB")));
            }
        }
        Ok(reply)
    }

    fn silent(&self, error: &reqwest::Error) -> Problem {
        Problem::Unreachable(format!("the Ray head at {} gave no answer: {}", self.service, innermost_cause(error)))
    }

    fn text(&self, field: &Value) -> Result<String, Problem> {
        field.as_str().map(str::to_owned).ok_or_else(|| self.misbehaved("JSON of another shape than Ray's"))
    }

    fn misbehaved(&self, answer: &str) -> Problem {
        Problem::Internal(format!("The Ray head at {} answered with {}.", self.service, answer.trim_end_matches('.')))
    }
}

/// URLs escape any text in a segment, except that they resolve dots and drop some control characters.
fn fits_in_path(id: &str) -> bool {
    !matches!(id, "." | "..") && !id.contains(char::is_control)
}

/// Ray may end a traceback with a line that is only a full stop.
fn last_line(text: &str) -> String {
    let line = text.lines().rfind(|line| line.contains(char::is_alphanumeric));
    line.unwrap_or_default().trim().chars().take(LONGEST_COMPLAINT).collect()
}
