//! What the server and the browser half agree on. `ARCHITECTURE.md` has the attributes that pages use.

use serde::Deserialize;

/// On each request of the browser half. Its reply is always 200, since a browser logs any other status as an error.
pub const REQUEST: &str = "berth-live";
/// The value of [`REQUEST`] when a page only renews itself.
pub const REFRESH: &str = "refresh";
/// The status that the reply would have had.
pub const STATUS: &str = "berth-status";
/// Where the reply would have redirected to.
pub const LOCATION: &str = "berth-location";
/// The objects that a launch wrote, as JSON.
pub const SUBMITTED: &str = "berth-submitted";
/// The cookie that keeps a choice of [`Theme`].
pub const THEME_COOKIE: &str = "berth-theme";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::System, Self::Light, Self::Dark];

    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|theme| theme.name() == name)
    }
}
