//! The bus models and checkers that a [`Bench`](super::Bench) is made of, for Verilog of your own.
//!
//! Find an interface by its prefix, put a model and a checker on it, and clock them with a [`Harness`].
//!
//! | Interface | Models | Checker |
//! |---|---|---|
//! | [`StreamPort`]: Avalon-ST, AXI4-Stream | [`StreamSource`], [`StreamSink`] | [`StreamChecker`] |
//! | [`BusPort`]: Avalon-MM, AXI4-Lite | [`BusHost`], [`Memory`] | [`BusChecker`] |

pub use super::harness::{Attachment, Harness};
pub use super::protocols::bus::{BusChecker, BusHost, BusPort, Memory};
pub use super::protocols::stream::{StreamChecker, StreamPort, StreamSink, StreamSource};
pub use super::random::Random;
