use axum::{
    Json,
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use berth_model::{cluster::Me, problem::Problem};
use tokio::fs::File;
use tokio_util::io::ReaderStream;
use utoipa_axum::routes;

use super::{Failure, Reply, extract::Caller};
use crate::web::section::Route;

pub const BINARY: &str = "application/octet-stream";
const CHUNK_BYTES: usize = 256 << 10;

pub fn routes() -> Vec<Route> {
    vec![routes!(get_me), routes!(download_cli)]
}

/// Tell who is calling, and their first namespace
#[utoipa::path(get, path = "/me", responses((status = 200, body = Me)))]
async fn get_me(Caller(cluster): Caller) -> Reply<Me> {
    Ok(Json(cluster.me().await?))
}

/// Download the `berth` command
///
/// It is the server's own program, and so for the server's system and processor.
#[utoipa::path(get, path = "/cli", responses((status = 200, body = String, content_type = "application/octet-stream")))]
async fn download_cli(_: Caller) -> Result<Response, Failure> {
    let read = async {
        let file = File::open(std::env::current_exe()?).await?;
        Ok::<_, std::io::Error>((file.metadata().await?.len(), file))
    };
    let (length, file) =
        read.await.map_err(|error| Problem::Internal(format!("Berth cannot read its own program: {error}")))?;
    let headers = [
        (header::CONTENT_TYPE, BINARY.to_owned()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CONTENT_DISPOSITION, "attachment; filename=berth".to_owned()),
    ];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file, CHUNK_BYTES))).into_response())
}
