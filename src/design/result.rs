//! A value that a run gives back.

use super::regmap::Source;
use crate::text::Span;
use crate::value::Type;

#[derive(Clone, Debug)]
pub struct RunResult {
    pub name: String,
    pub origin: Span,
    pub description: String,
    pub ty: Type,
    /// The link to its register in the map. `None` under streaming control, where it is an outside port.
    pub register: Option<Source>,
    /// The kernel says when to capture it. Otherwise it is captured as the run ends.
    pub has_valid: bool,
}

impl RunResult {
    /// The name of its port on the kernel.
    pub fn port(&self) -> String {
        format!("result_{}", self.name)
    }

    pub fn valid_port(&self) -> String {
        format!("{}_valid", self.port())
    }
}
