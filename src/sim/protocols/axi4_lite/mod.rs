//! AXI4-Lite, for the control bus.

mod checker;
mod driver;
mod port;

pub use checker::Axi4LiteChecker;
pub use driver::Axi4LiteDriver;
pub use port::Axi4Lite;
