//! The fixed part of a kernel's register block. The Verilog, the driver and the checkers all read
//! it from here.

/// Byte offsets within a block, for one version of Intel's CSR protocol.
#[derive(Debug, PartialEq, Eq)]
pub struct Version {
    pub number: u16,
    pub status: u64,
    pub start: u64,
    pub finish_counter: u64,
    pub arguments: u64,
}

pub const VERSION_5: Version =
    Version { number: 5, status: 0x00, start: 0x08, finish_counter: 0x30, arguments: 0x80 };

/// Status, start and the finish counter are each this wide.
pub const REGISTER_BYTES: usize = 4;

pub const DONE_BIT: u32 = 1;
pub const BUSY_BIT: u32 = 2;
pub const RUNNING_BIT: u32 = 15;
pub const VERSION_SHIFT: u32 = 16;

/// A kernel's status register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub version: u16,
    /// The finish counter is not 0.
    pub done: bool,
    /// A start waits behind the current run.
    pub busy: bool,
    pub running: bool,
}

impl Status {
    pub fn from_bits(bits: u32) -> Self {
        let is_set = |bit: u32| bits >> bit & 1 == 1;
        Self {
            version: (bits >> VERSION_SHIFT) as u16,
            done: is_set(DONE_BIT),
            busy: is_set(BUSY_BIT),
            running: is_set(RUNNING_BIT),
        }
    }

    pub fn to_bits(self) -> u32 {
        u32::from(self.version) << VERSION_SHIFT
            | u32::from(self.running) << RUNNING_BIT
            | u32::from(self.busy) << BUSY_BIT
            | u32::from(self.done) << DONE_BIT
    }
}
