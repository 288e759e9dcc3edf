//! cragen writes the shell around an FPGA datapath from a YAML spec, then simulates that Verilog.
//!
//! Most users need only the `cragen` command. The library is for build scripts, test benches and
//! host programs:
//!
//! - [`Design`] reads and checks a spec, and [generates](Design::generate) its files.
//! - [`host`] launches kernels, in simulation or on a board.
//! - `sim` runs the generated Verilog as a rust_hdl `Block`.
//!
//! | Feature | Adds |
//! |---|---|
//! | None | `Design` and `host`. In a build script, use `default-features = false`. |
//! | `sim` | The `sim` module: the embedded engine, Verilator and rust_hdl. |
//! | `cli` (default) | The `cragen` command, and `sim`. |
//!
//! A program that only drives hardware can depend on the much smaller `cragen-host` instead.

// The unit tests use every feature. This is their `required-features`.
#![cfg(any(not(test), feature = "cli"))]
// The design and the front end hold facts that only the simulator or the command reads. The default
// build still finds code that nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod cleanup;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod data;
mod design;
mod diagnostic;
mod digest;
mod disk;
mod emit;
#[cfg(feature = "sim")]
mod engine;
#[cfg(feature = "cli")]
mod flows;
mod generate;
pub mod host;
#[cfg(feature = "cli")]
mod import;
mod kernels;
mod load;
mod output;
mod script;
#[cfg(feature = "sim")]
pub mod sim;
mod spec;
#[cfg(any(test, feature = "_fuzzing"))]
#[doc(hidden)]
pub mod testing;
mod text;
mod tools;
mod verilog;

use cragen_host::internal::{board, csr};
#[doc(inline)]
pub use cragen_host::{Value, ValueError};
pub use design::Design;
pub use diagnostic::Diagnostics;
pub use generate::GenerateError;

/// Values and their types, which the driver shares.
mod value {
    pub use cragen_host::internal::types::{
        Array, Enum, Field, Fixed, MAX_BITS, MAX_DEPTH, Part, Struct, Type, boolean,
    };
    pub use cragen_host::{Value, ValueError};
}

/// Runs the Rust examples in the docs.
#[cfg(all(doctest, feature = "sim"))]
#[doc = include_str!("../docs/reference/boards.md")]
#[doc = include_str!("../docs/reference/output.md")]
#[doc = include_str!("../docs/reference/simulation.md")]
#[cfg_attr(unix, doc = include_str!("../docs/reference/drivers.md"))]
struct DocExamples;
