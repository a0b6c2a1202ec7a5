use axum::{Json, extract::Path};
use berth_model::views::Why;

use super::{Failure, extract::Caller};

pub async fn why(
    Caller(session): Caller,
    Path((namespace, pod)): Path<(String, String)>,
) -> Result<Json<Why>, Failure> {
    Ok(Json(session.why(&namespace, &pod).await?))
}
