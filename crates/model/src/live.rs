//! What the server and the browser half agree on.

use serde::Deserialize;

/// On each request of the browser half. Its reply is always 200, since a browser logs any other status as an error.
pub const REQUEST: &str = "berth-live";
/// The value of [`REQUEST`] when a page only renews itself.
pub const REFRESH: &str = "refresh";
/// The status that the reply would have had.
pub const STATUS: &str = "berth-status";
/// Where the reply would have redirected to.
pub const LOCATION: &str = "berth-location";
/// Where the server functions are, below the base path.
pub const FUNCTIONS: &str = "/fn/";
/// Where those are that a button names.
pub const COMMANDS: &str = "/fn/do/";
/// The name of a button that calls a server function. Its value is the function's name, with arguments as a query.
pub const CALL: &str = "call";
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
