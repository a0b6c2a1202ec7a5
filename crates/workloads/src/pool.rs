//! Declared pools.

use berth_model::{pool::Declaration, problem::Problem};

use crate::reading::read_strictly;

/// Reads a request's body, which is a declared pool's `spec`.
pub fn from_request(body: &str) -> Result<Declaration, Problem> {
    let pool: Declaration = read_strictly(body, "pool")?;
    Ok(pool.faults().into_result(pool)?)
}
