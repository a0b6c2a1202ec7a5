//! Every entry that passes a filter, as one file. It is sent a page at a time, so its size does not matter.

use axum::{
    BoxError,
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use berth_model::{
    history::{Entry, FilterForm, Page},
    problem::Problem,
};
use berth_portal::{ClusterHandle, Scope};
use futures::{StreamExt, stream};
use tracing::{Instrument, Span};

use crate::web::api::spreadsheet::{self, Format};

const CSV_HEAD: &str = "id,at,user,via,action,namespace,kind,name,detail,outcome,error,rollsBack,verdict,forecast,diff";

/// If a later page cannot be read the download breaks off, so that no one takes a part for the whole.
pub async fn download(
    format: Format,
    cluster: ClusterHandle,
    scope: Scope<String>,
    filter: FilterForm,
) -> Result<Response, Problem> {
    let first = cluster.history_reader(scope.as_deref()).await?.page(&filter).await?;
    let (media_type, disposition, head, tail) = match format {
        Format::Csv => (spreadsheet::MEDIA_TYPE, "attachment; filename=history.csv", spreadsheet::head(CSV_HEAD), ""),
        Format::Json => ("application/json", "attachment; filename=history.json", Vec::from("["), "\n]\n"),
    };
    let request = Span::current();
    let later = stream::try_unfold(first.next, move |before| {
        let (cluster, scope, filter) = (cluster.clone(), scope.clone(), filter.starting(before));
        async move {
            if before.is_none() {
                return Ok(None);
            }
            // A download may outlast the right to it.
            let Page { items, next } = cluster.history_reader(scope.as_deref()).await?.page(&filter).await?;
            Ok::<_, BoxError>(Some((format.print(&items, false)?, next)))
        }
        .instrument(request.clone())
    });
    let start = stream::iter([Ok(head), format.print(&first.items, true)]);
    let body = start.chain(later).chain(stream::iter([Ok(Vec::from(tail))]));
    let headers = [(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, disposition)];
    Ok((headers, Body::from_stream(body)).into_response())
}

impl Format {
    fn print(self, entries: &[Entry], are_first: bool) -> Result<Vec<u8>, BoxError> {
        let mut text = Vec::new();
        match self {
            Self::Json => {
                for (index, entry) in entries.iter().enumerate() {
                    text.extend(if are_first && index == 0 { "\n" } else { ",\n" }.bytes());
                    serde_json::to_writer(&mut text, entry)?;
                }
            }
            Self::Csv => text = spreadsheet::rows(entries.iter().cloned().map(cells))?,
        }
        Ok(text)
    }
}

fn cells(Entry { id, at, write, outcome, error, .. }: Entry) -> [String; 15] {
    let forecast = write
        .forecast
        .map(|forecast| (forecast.verdict.to_string(), [vec![forecast.summary], forecast.causes].concat().join("\n")));
    let (verdict, forecast) = forecast.unwrap_or_default();
    [
        id.to_string(),
        at.to_string(),
        write.user,
        write.via.to_string(),
        write.action.to_string(),
        write.namespace,
        write.kind,
        write.name,
        write.detail,
        outcome.to_string(),
        error.unwrap_or_default(),
        write.rolls_back.map(|id| id.to_string()).unwrap_or_default(),
        verdict,
        forecast,
        write.diff.unwrap_or_default(),
    ]
}
