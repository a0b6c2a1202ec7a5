use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    quantity::Quantity,
    resources::{self, CPU, MEMORY, NVIDIA_GPU},
};

/// What a map can be coloured by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Measure {
    #[default]
    Cpu,
    Memory,
    /// Every accelerator, be it a card, a slice or a share.
    Gpu,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Meter {
    pub free: Quantity,
    pub allocatable: Quantity,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Meters {
    pub cpu: Meter,
    pub memory: Meter,
    pub gpu: Meter,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Cpu, Self::Memory, Self::Gpu];

    /// As an address has it.
    pub fn slug(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Memory => "memory",
            Self::Gpu => "gpu",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Cpu => "CPU",
            Self::Memory => "memory",
            Self::Gpu => "GPUs",
        }
    }

    /// The resource in whose units and words it is told.
    pub fn resource(self) -> &'static str {
        match self {
            Self::Cpu => CPU,
            Self::Memory => MEMORY,
            Self::Gpu => NVIDIA_GPU,
        }
    }
}

impl Meter {
    /// `3 of 32 CPU`, `512 MiB of 64 GiB`.
    pub fn describe(self, resource: &str) -> String {
        let [free, all] = [self.free, self.allocatable]
            .map(|amount| resources::describe(resource, resources::rounded(resource, amount)));
        match free.split_once(' ') {
            Some((number, unit)) if self.free.is_zero() || all.contains(unit) => format!("{number} of {all}"),
            _ => format!("{free} of {all}"),
        }
    }

    pub fn percent_free(self) -> i128 {
        // A fleet's memory is too much to count in thousandths.
        let is_vast = self.allocatable > Quantity::units(1 << 40);
        let count = |amount: Quantity| i128::from(if is_vast { amount.to_units() } else { amount.to_millis() });
        let [free, all] = [self.free, self.allocatable].map(count);
        (free * 100).checked_div(all).unwrap_or_default()
    }
}

impl Meters {
    pub fn from_fn(meter: impl FnMut(Measure) -> Meter) -> Self {
        let [cpu, memory, gpu] = Measure::ALL.map(meter);
        Self { cpu, memory, gpu }
    }

    pub fn of(&self, measure: Measure) -> Meter {
        match measure {
            Measure::Cpu => self.cpu,
            Measure::Memory => self.memory,
            Measure::Gpu => self.gpu,
        }
    }

    /// Those of which there is any.
    pub fn present(&self) -> impl Iterator<Item = (Measure, Meter)> + use<> {
        Measure::ALL.map(|measure| (measure, self.of(measure))).into_iter().filter(|(_, it)| !it.allocatable.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meter_names_a_unit_once_where_it_can() {
        for (resource, free, allocatable, text, percent) in [
            (CPU, "500m", "4", "0.5 of 4 CPU", 12),
            (CPU, "286660m", "395260m", "286 of 395 CPU", 72),
            (MEMORY, "9500Mi", "46190Mi", "9.27 of 45 GiB", 20),
            (MEMORY, "0", "64Gi", "0 of 64 GiB", 0),
            (MEMORY, "512Mi", "1Gi", "512 MiB of 1 GiB", 50),
            (MEMORY, "20Pi", "80Pi", "20480 of 81920 TiB", 25),
            (NVIDIA_GPU, "1", "4", "1 of 4 GPUs", 25),
            (NVIDIA_GPU, "0", "0", "0 of 0 GPUs", 0),
        ] {
            let meter = Meter { free: free.parse().unwrap(), allocatable: allocatable.parse().unwrap() };
            assert_eq!((meter.describe(resource).as_str(), meter.percent_free()), (text, percent));
        }
    }
}
