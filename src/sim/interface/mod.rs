//! The ports of one interface, bound by their prefix once. Models and checkers work through these.

mod avalon_mm;
mod axi4_lite;
mod bus;
mod kernel;
mod pipe;
mod stream;
mod wire;

pub use avalon_mm::{AvalonMm, Burst};
pub use axi4_lite::{Axi4Lite, Channel, Payload};
pub use bus::{BusKind, BusPort, Command, Traffic};
#[cfg(test)]
pub use kernel::Input;
pub use kernel::{KernelPorts, RunPorts, StreamingPorts, kernel_wire};
pub use pipe::end_wire;
pub use stream::{ReadyCycles, StreamPort};
pub use wire::{Role, Wire, existing, require_inputs};
