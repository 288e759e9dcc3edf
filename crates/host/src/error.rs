//! Why a call of the driver failed.

use crate::ValueError;
use crate::internal::csr::VERSIONS;

/// The error of a [`Bus`](crate::Bus) or of [`Ports`](crate::Ports), whatever its type.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a call of the [`Driver`](crate::Driver) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bus failed. This holds the [`Bus::Error`](crate::Bus::Error).
    #[error(transparent)]
    Bus(Cause),

    /// A wait for a kernel reached the time limit of the bus. The call can be made again: a `launch`
    /// that fails so was waiting for a slot, and has started nothing.
    #[error("kernel `{kernel}` has not finished: {cause}")]
    #[non_exhaustive]
    Unfinished {
        /// The kernel that was waited for.
        kernel: String,
        /// The [`Bus::Error`](crate::Bus::Error) that ended the wait.
        cause: Cause,
    },

    /// A blocking call on a pipe reached the time limit of the bus. No beat has moved, so the call can
    /// be made again.
    #[error("pipe `{pipe}` is blocked: {cause}")]
    #[non_exhaustive]
    Blocked {
        /// The pipe that stayed full, or empty.
        pipe: String,
        /// The [`Bus::Error`](crate::Bus::Error) that ended the wait.
        cause: Cause,
    },

    /// A pipe's flag read as neither 0 nor 1, as it does on a board that has gone away.
    #[error(
        "the flag of pipe `{pipe}` reads {found:#x}, not 0 or 1: is the design loaded, out of reset and at this address?"
    )]
    #[non_exhaustive]
    Flag {
        /// The pipe.
        pipe: String,
        /// The low 32 bits of the flag.
        found: u32,
    },

    /// The hardware is not the design that the register map describes.
    #[error("{}", wrong_version(*found, *expected))]
    #[non_exhaustive]
    Version {
        /// Bits 31:16 of the status register.
        found: u16,
        /// The register map's version.
        expected: u16,
    },

    /// The hardware was generated from a spec with other registers.
    #[error(
        "the hardware's layout ID is {found:#010x}, not {expected:#010x}: generate the hardware from the spec that this program uses"
    )]
    #[non_exhaustive]
    Layout {
        /// What register address 0x04 reads. Hardware from before there was an ID gives 0.
        found: u32,
        /// The register map's ID.
        expected: u32,
    },

    /// What the bus reaches is no board, or its autodiscovery string is malformed.
    #[error("{message}")]
    #[non_exhaustive]
    Discovery {
        /// What was found, and where.
        message: String,
    },

    /// The design has no kernel, argument, pipe or global of this name.
    #[error("{message}")]
    #[non_exhaustive]
    Unknown {
        /// The name that was given.
        name: String,
        /// What was looked for, and the nearest name or the choices.
        message: String,
    },

    /// The design or the bus does not offer what was asked, such as a launch of an autorun kernel.
    /// Nothing was written.
    #[error("{message}")]
    #[non_exhaustive]
    Refused {
        /// What is missing.
        message: String,
    },

    /// A value does not fit its register or port. Nothing was written.
    #[error("bad value for `{name}`: {reason}")]
    #[non_exhaustive]
    Value {
        /// The argument, work size, pipe or global.
        name: String,
        /// What is wrong with the value.
        reason: ValueError,
    },
}

impl Error {
    pub(crate) fn bus(error: impl Into<Cause>) -> Self {
        Self::Bus(error.into())
    }

    pub(crate) fn discovery(message: String) -> Self {
        Self::Discovery { message }
    }

    pub(crate) fn refused(message: String) -> Self {
        Self::Refused { message }
    }
}

fn wrong_version(found: u16, expected: u16) -> String {
    if VERSIONS.iter().any(|version| version.number == found) {
        format!(
            "the hardware reports CSR version {found}, but the register map is for version {expected}"
        )
    } else {
        format!(
            "the hardware reports the unknown CSR version {found}, not {expected}: is the design loaded, out of reset and at this address?"
        )
    }
}
