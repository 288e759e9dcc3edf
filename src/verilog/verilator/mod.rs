//! Verilator as a second reader of Verilog. It preprocesses sources, and lists a module's ports.

mod parameters;
mod ports;
pub mod text;
mod workspace;

pub use ports::{HeaderPort, declared_ports, header_ports, verilog_name};
pub use workspace::{Error, Workspace};
