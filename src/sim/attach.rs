//! The drivers and checkers that a [`Bench`](super::Bench) is made of, for Verilog of your own.
//!
//! Find an interface by its prefix, attach a driver and a checker to it, and clock them with a
//! [`Harness`].
//!
//! | Interface | Drivers | Checker |
//! |---|---|---|
//! | [`StreamPort`]: Avalon-ST, AXI4-Stream | [`StreamSource`], [`StreamSink`] | [`StreamChecker`] |
//! | [`BusPort`]: Avalon-MM, AXI4-Lite | [`BusHost`], [`Memory`] | [`BusChecker`] |

pub use super::harness::{Attachment, Harness};
pub use super::protocols::bus::{BusChecker, BusHost, BusPort, Memory};
pub use super::protocols::stream::{StreamChecker, StreamPort, StreamSink, StreamSource};
pub use super::random::Random;
