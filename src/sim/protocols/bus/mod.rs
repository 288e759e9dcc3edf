//! The public parts for a memory-mapped bus of any protocol. Only `port` lists the protocols.

mod checker;
mod host;
mod memory;
mod port;

pub use checker::BusChecker;
pub use host::BusHost;
pub use memory::Memory;
pub use port::BusPort;
