//! What server functions answer, and the client that calls them from a page.

use berth_model::{forecast::Verdict, live::FUNCTIONS, plan::Effect, problem::FieldErrors};
use futures::{Sink, Stream};
use send_wrapper::SendWrapper;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use server_fn::{
    Bytes, ContentType, Decodes, Encodes, Format, FormatType,
    codec::{JsonEncoding, Post},
    error::{FromServerFnError, ServerFnErrorErr},
    request::browser::BrowserRequest,
    response::ClientRes,
};

use crate::dom::requests::{self, Body, Reply};

/// A write that was carried out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Done {
    /// Where to go on. `None` stays on the page.
    pub to: Option<String>,
    /// What a host is told was launched.
    pub submitted: Vec<Submitted>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submitted {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub effect: Effect,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Failure {
    /// The function was not reached, or its answer was not. This says why.
    Unanswered(String),
    Setback(Setback),
}

/// Why a function did not do what it was asked: a plan to confirm, or a problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setback {
    pub status: u16,
    /// The id of the element that shows `html`.
    pub slot: String,
    pub html: String,
    pub errors: FieldErrors,
    /// The verdict, if that is what stands in the way.
    pub verdict: Option<Verdict>,
    pub is_review: bool,
}

impl Done {
    pub fn going_to(address: String) -> Self {
        Self { to: Some(address), submitted: Vec::new() }
    }
}

impl Failure {
    pub fn setback(self) -> Option<Setback> {
        if let Self::Setback(setback) = self { Some(setback) } else { None }
    }

    /// As after an upgrade of Berth.
    pub(crate) fn garbled() -> Self {
        Self::Unanswered("This page does not understand Berth's answer. Reload it.".to_owned())
    }
}

impl FromServerFnError for Failure {
    type Encoder = TextEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Args(why) => Self::Unanswered(format!("The request cannot be read: {why}")),
            _ => Self::garbled(),
        }
    }
}

/// JSON that is read as text, as an island's props are. Reading it as bytes would put every parser in the wasm twice.
pub type JsonText = Post<TextEncoding>;

pub struct TextEncoding;

impl ContentType for TextEncoding {
    const CONTENT_TYPE: &'static str = JsonEncoding::CONTENT_TYPE;
}

impl FormatType for TextEncoding {
    const FORMAT_TYPE: Format = Format::Text;
}

impl<T: Serialize> Encodes<T> for TextEncoding {
    type Error = serde_json::Error;

    fn encode(value: &T) -> serde_json::Result<Bytes> {
        JsonEncoding::encode(value)
    }
}

impl<T: DeserializeOwned> Decodes<T> for TextEncoding {
    type Error = serde_json::Error;

    fn decode(bytes: Bytes) -> serde_json::Result<T> {
        serde_json::from_str(&String::from_utf8_lossy(&bytes))
    }
}

/// Sends a call as every other request of the page is sent: below the base path, and with the host's token.
pub struct Client;

impl server_fn::client::Client<Failure> for Client {
    type Request = BrowserRequest;
    type Response = Answer;

    fn send(request: BrowserRequest) -> impl Future<Output = Result<Answer, Failure>> + Send {
        SendWrapper::new(async move {
            let (url, content_type) = (request.url(), request.headers().get("content-type").unwrap_or_default());
            let text = request.text().await.map_err(|error| Failure::Unanswered(error.to_string()))?;
            let name = url.rsplit('/').next().unwrap_or_default();
            requests::call(&format!("{FUNCTIONS}{name}"), Body { content_type, text })
                .await
                .map(Answer)
                .map_err(Failure::Unanswered)
        })
    }

    /// A WebSocket could not carry the token.
    async fn open_websocket(
        _: &str,
    ) -> Result<(impl Stream<Item = Result<Bytes, Bytes>> + Send + 'static, impl Sink<Bytes> + Send + 'static), Failure>
    {
        Err::<(futures::stream::Empty<_>, futures::sink::Drain<_>), _>(Failure::Unanswered("No streams.".to_owned()))
    }

    fn spawn(future: impl Future<Output = ()> + Send + 'static) {
        wasm_bindgen_futures::spawn_local(future);
    }
}

pub struct Answer(Reply);

impl ClientRes<Failure> for Answer {
    async fn try_into_string(self) -> Result<String, Failure> {
        Ok(self.0.text)
    }

    async fn try_into_bytes(self) -> Result<Bytes, Failure> {
        Ok(self.0.text.into())
    }

    fn try_into_stream(self) -> Result<impl Stream<Item = Result<Bytes, Bytes>> + Send + Sync + 'static, Failure> {
        Ok(futures::stream::iter([Ok(self.0.text.into())]))
    }

    fn status(&self) -> u16 {
        self.0.status
    }

    fn status_text(&self) -> String {
        String::new()
    }

    fn location(&self) -> String {
        String::new()
    }

    fn has_redirect(&self) -> bool {
        false
    }
}
