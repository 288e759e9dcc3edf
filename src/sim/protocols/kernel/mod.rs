//! A kernel's own control ports, and the outside ports of streaming control and conduits.

mod checker;
mod driver;
mod handshake;
mod port;

pub use checker::KernelChecker;
pub use driver::{ConduitDriver, StreamingDriver};
#[cfg(test)]
pub use port::Input;
pub use port::{HandshakePorts, KernelPorts, RunPorts, StreamingPorts, kernel_wire, labelled};
