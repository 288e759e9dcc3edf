//! Avalon-MM, for the control bus and for a kernel's memory ports.

mod checker;
mod driver;
mod port;
mod random_host;

pub use checker::AvalonMmChecker;
pub use driver::AvalonMmDriver;
pub use port::{AvalonMm, Burst};
pub use random_host::RandomHost;
