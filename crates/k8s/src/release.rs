//! Releases of Kubernetes, and what each has on by default.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A minor release of Kubernetes 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Release(u16);

/// A way in which releases place pods differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// A volume that is still attached counts towards its node's limit.
    AttachmentsCount,
    /// A pod without requests gets no score for balance.
    BalanceSkipsBestEffort,
    PodLevelResources,
    SidecarHostPorts,
    /// `resource.k8s.io/v1`.
    DeviceClaims,
    /// A pool gives no devices while some of its slices are missing.
    WholePoolsOnly,
    /// A node scores by how early its choices come in `firstAvailable`.
    DeviceScores,
    /// A DeviceClass can stand behind a resource such as `nvidia.com/gpu`.
    DevicesAsResources,
    /// `All` works in any choice of `firstAvailable`, and not only in the first.
    AllAsLaterChoice,
    NodeDeclaredFeatures,
    /// The score for balance is how much the pod improves it.
    BalanceByChange,
    /// `preventPodSchedulingIfMissing`.
    RequiredCsiDrivers,
}

impl Feature {
    pub const fn since(self) -> Release {
        Release(match self {
            Self::AttachmentsCount => 32,
            Self::BalanceSkipsBestEffort => 33,
            Self::PodLevelResources | Self::SidecarHostPorts | Self::DeviceClaims => 34,
            Self::WholePoolsOnly | Self::DeviceScores => 35,
            Self::DevicesAsResources | Self::AllAsLaterChoice | Self::NodeDeclaredFeatures | Self::BalanceByChange => {
                36
            }
            Self::RequiredCsiDrivers => 37,
        })
    }
}

impl Release {
    pub const OLDEST: Self = Self(31);
    pub const NEWEST: Self = Self(37);
    /// For a cluster of which nothing tells.
    pub const ASSUMED: Self = Self(34);

    pub const fn minor(minor: u16) -> Self {
        Self(minor)
    }

    pub fn has(self, feature: Feature) -> bool {
        self >= feature.since()
    }
}

/// Reads `1.36` as well as `v1.33.5-eks-113cf36`.
impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rest = text.trim().trim_start_matches('v').strip_prefix("1.");
        let minor = rest.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse().ok());
        minor.map(Self).ok_or_else(|| format!("{text:?} is not a release of Kubernetes; write one like 1.36"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_is_read_as_people_and_servers_write_it() {
        for text in ["1.36", "v1.36", " 1.36.2", "v1.36.5-eks-113cf36", "v1.36.0+k3s1", "1.36+"] {
            assert_eq!(text.parse(), Ok(Release(36)), "{text}");
        }
        for text in ["", "36", "2.0", "1.", "1.x", "1.99999"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }
}
