//! The pages and their assets.

pub mod assets;
pub mod live;

use axum::{Extension, Router, routing::get};
use berth_app::Site;
use berth_portal::Portal;

use super::embedding::FrameAncestors;

pub fn router(portal: Portal, ancestors: &FrameAncestors) -> Router {
    let site = Site { assets: assets::ASSETS, frame_ancestors: ancestors.to_string() };
    berth_app::router().layer(Extension(site)).route("/assets/{name}", get(assets::serve)).with_state(portal)
}
