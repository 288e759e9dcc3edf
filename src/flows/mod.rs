//! What runs outside tools on a design.

pub mod lint;
pub mod mmd;
pub mod prove;
pub mod synth;
