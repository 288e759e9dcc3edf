//! Simulation of the generated text itself: there is no second model of the hardware to drift.
//!
//! - A [`Model`] is Verilog compiled by an [`Engine`].
//! - A [`Circuit`] is a running model, as a rust_hdl `Block`. You drive its ports.
//! - A [`Bench`] is a design's circuit with a bus host, stream partners and checkers attached. It is
//!   a [`Bus`](crate::host::Bus), so a [`Driver`](crate::host::Driver) can run on it.

mod bench;
mod checkers;
mod circuit;
mod engine;
mod error;
mod hang;
mod interface;
mod model;
mod models;
mod rigs;
pub(crate) mod script;
pub(crate) mod self_test;
mod signals;
mod waveform;

pub use crate::tools::MissingTools;
pub use crate::verilog::Source;
pub(crate) use bench::DEFAULT_SEED;
pub use bench::{Beat, Bench};
pub use circuit::{Circuit, SendCircuit};
pub use engine::Engine;
pub(crate) use engine::evaluation_under_way;
pub use error::Error;
pub use model::Model;
/// The release of rust_hdl that [`Circuit`] is a `Block` of.
pub use rust_hdl_core;
pub use signals::Port;

/// Its sequence is the same on every platform, so a seed reproduces a failure anywhere.
type Rng = rand::rngs::Xoshiro256PlusPlus;
