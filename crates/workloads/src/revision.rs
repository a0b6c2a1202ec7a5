//! Names for stored content. Unlike resource versions they are the same offline, and outlive unrelated edits.

use serde::Serialize;
use sha2::{Digest, Sha256};

pub fn of(content: &impl Serialize) -> String {
    Sha256::digest(serde_json::json!(content).to_string()).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}
