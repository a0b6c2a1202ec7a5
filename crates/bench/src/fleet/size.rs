use std::ops::Add;

use serde_json::{Value, json};

use super::pools::GPU;

/// What a node has, or a container asks for.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub millicpus: u32,
    pub mebibytes: u32,
    pub gpus: u32,
}

impl Size {
    pub fn fits_in(self, room: Self) -> bool {
        self.millicpus <= room.millicpus && self.mebibytes <= room.mebibytes && self.gpus <= room.gpus
    }

    pub fn json(self) -> Value {
        let mut amounts = self.limits();
        amounts["cpu"] = format!("{}m", self.millicpus).into();
        amounts
    }

    /// A container's `resources`.
    pub fn requirements(self) -> Value {
        json!({"requests": self.json(), "limits": self.limits()})
    }

    fn limits(self) -> Value {
        let mut amounts = json!({"memory": format!("{}Mi", self.mebibytes)});
        if self.gpus > 0 {
            amounts[GPU] = self.gpus.to_string().into();
        }
        amounts
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            millicpus: self.millicpus + other.millicpus,
            mebibytes: self.mebibytes + other.mebibytes,
            gpus: self.gpus + other.gpus,
        }
    }
}
