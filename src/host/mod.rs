//! The host's side: a [`Driver`] that launches kernels over any [`Bus`].
//!
//! Nothing here knows of simulation or of specs, so the code that a test bench exercises is the
//! code that can run against hardware.

mod bus;
mod driver;
pub(crate) mod map;

pub use bus::{Bus, Wait};
pub use driver::Driver;
pub use map::RegisterMap;

use crate::ValueError;

/// Why a call of the [`Driver`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An access failed, or a wait ran out of time. This holds the [`Bus::Error`].
    #[error(transparent)]
    Bus(Box<dyn std::error::Error + Send + Sync>),

    /// The hardware is not the design that the register map describes.
    #[error(
        "the hardware reports CSR version {found}, but the register map is for version {expected}"
    )]
    #[non_exhaustive]
    Version {
        /// Bits 31:16 of the status register.
        found: u16,
        /// The register map's version.
        expected: u16,
    },

    /// The design has no kernel, argument or pipe of this name.
    #[error("{message}")]
    #[non_exhaustive]
    Unknown {
        /// The name that was given.
        name: String,
        /// What was looked for, and the nearest name or the choices.
        message: String,
    },

    /// A value does not fit its argument or pipe. Nothing was written.
    #[error("bad value for `{name}`: {reason}")]
    #[non_exhaustive]
    Value {
        /// The argument or pipe.
        name: String,
        /// What is wrong with the value.
        reason: ValueError,
    },
}
