//! The kinds of register, each with a link to the part of the design that it belongs to.
//!
//! Every output matches on [`Source`] with no wildcard arm. So a new kind of register does not
//! compile until the Verilog, the drivers, the datasheet, the scoreboard and the proofs handle it.

use crate::spec::end::Side;

/// A register's kind, and what it belongs to. No two registers have the same source.
///
/// An index is into the design's kernels, globals or pipes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The status of a block that starts no kernel. It holds only the CSR version.
    Version(Owner),
    LayoutId,
    Status {
        kernel: usize,
    },
    /// It exists only in a layout whose status has no start bit.
    Start {
        kernel: usize,
    },
    FinishCounter {
        kernel: usize,
    },
    /// The same counter, at a second address.
    FinishCounterAlias {
        kernel: usize,
    },
    WorkSize {
        kernel: usize,
        index: usize,
    },
    Argument {
        kernel: usize,
        index: usize,
    },
    Result {
        kernel: usize,
        index: usize,
    },
    Global(usize),
    PipeData(PipeEnd),
    /// Valid if the end enters, and ready if it leaves. The host reads it, and writes 1 to move a beat.
    PipeFlag(PipeEnd),
    Board(BoardRegister),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipeEnd {
    pub pipe: usize,
    pub side: Side,
}

/// The parts of a board's kernel interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoardRegister {
    Id,
    Segment,
    SoftwareReset,
    Window,
    Rom,
}

/// What a block belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The registers at address 0, when no other block is there.
    Version,
    Kernel(usize),
    /// The globals, and the csr pipes that touch no kernel.
    Shared,
    /// A board's kernel interface.
    Interface,
    /// A ROM that is too long for the kernel interface.
    Rom,
}

impl Source {
    /// The name of its kind in the JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Version(_) | Self::Status { .. } => "status",
            Self::LayoutId => "layout_id",
            Self::Start { .. } => "start",
            Self::FinishCounter { .. } => "finish_counter",
            Self::FinishCounterAlias { .. } => "finish_counter_alias",
            Self::WorkSize { .. } => "work_size",
            Self::Argument { .. } => "argument",
            Self::Result { .. } => "result",
            Self::Global(_) => "global",
            Self::PipeData(PipeEnd { side: Side::Entering, .. }) => "pipe_in",
            Self::PipeData(PipeEnd { side: Side::Leaving, .. }) => "pipe_out",
            Self::PipeFlag(PipeEnd { side: Side::Entering, .. }) => "pipe_valid",
            Self::PipeFlag(PipeEnd { side: Side::Leaving, .. }) => "pipe_ready",
            Self::Board(BoardRegister::Id) => "id",
            Self::Board(BoardRegister::Segment) => "segment",
            Self::Board(BoardRegister::SoftwareReset) => "software_reset",
            Self::Board(BoardRegister::Window) => "window",
            Self::Board(BoardRegister::Rom) => "rom",
        }
    }
}

impl Owner {
    /// The name of its kind in the JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Version => "version",
            Self::Kernel(_) => "kernel",
            Self::Shared => "shared",
            Self::Interface => "kernel_interface",
            Self::Rom => "rom",
        }
    }
}
