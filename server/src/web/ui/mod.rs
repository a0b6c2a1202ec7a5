//! Pages, server functions and assets.

use axum::Router;
use berth_portal::Portal;

pub fn router(_portal: Portal) -> Router {
    Router::new()
}
