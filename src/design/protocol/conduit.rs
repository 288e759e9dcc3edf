//! The small interfaces that are cragen's own. Platform Designer knows them only as conduits.

use strum::VariantArray;

use super::RoleInfo;
use crate::spec::kernel::Handshake;

/// The handshake of a run, between the shell and a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunRole {
    Start,
    Done,
    Busy,
    ApStart,
    ApDone,
    ApReady,
    ApIdle,
}

impl RunRole {
    pub fn info(self) -> RoleInfo {
        match self {
            Self::Start => RoleInfo::output("start"),
            Self::Done => RoleInfo::input("done"),
            Self::Busy => RoleInfo::input("busy"),
            Self::ApStart => RoleInfo::output("ap_start"),
            Self::ApDone => RoleInfo::input("ap_done"),
            Self::ApReady => RoleInfo::input("ap_ready"),
            Self::ApIdle => RoleInfo::input("ap_idle"),
        }
    }
}

impl Handshake {
    /// The kernel's ports, in order.
    pub fn roles(self) -> &'static [RunRole] {
        match self {
            Self::Pulse => &[RunRole::Start, RunRole::Done],
            Self::Busy => &[RunRole::Start, RunRole::Busy],
            Self::ApCtrlHs => {
                &[RunRole::ApStart, RunRole::ApDone, RunRole::ApReady, RunRole::ApIdle]
            }
        }
    }
}

/// A kernel's ports for a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultRole {
    Value,
    Valid,
}

/// What a cluster's module has in place of its handshakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum ClusterRole {
    Enable,
    ItemValid,
}

impl ClusterRole {
    pub const fn info(self) -> RoleInfo {
        match self {
            Self::Enable => RoleInfo::output("enable"),
            Self::ItemValid => RoleInfo::output("item_valid"),
        }
    }
}

/// Streaming control: the outside ports that start a kernel and report its finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum StreamingRole {
    Start,
    ReadyOut,
    Done,
    ReadyIn,
}

impl StreamingRole {
    pub fn info(self) -> RoleInfo {
        match self {
            Self::Start => RoleInfo::output("start"),
            Self::ReadyOut => RoleInfo::input("ready_out"),
            Self::Done => RoleInfo::input("done"),
            Self::ReadyIn => RoleInfo::output("ready_in"),
        }
    }
}

/// A kernel's ports for a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalRole {
    Value,
    Write,
    WriteData,
}

/// An event at a stream port that raises a sticky flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sticky {
    /// A sink with no ready had no room for a beat.
    Overflow,
    /// A source with no valid had no beat for a ready cycle.
    Underflow,
    /// A beat broke the promise of `packed`.
    Malformed,
}

/// A sticky flag, and the input that lowers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagRole {
    Flag(Sticky),
    Clear,
}

impl FlagRole {
    /// The shell leads, since it raises the flag.
    pub fn info(self) -> RoleInfo {
        match self {
            Self::Flag(Sticky::Overflow) => RoleInfo::output("overflow"),
            Self::Flag(Sticky::Underflow) => RoleInfo::output("underflow"),
            Self::Flag(Sticky::Malformed) => RoleInfo::output("malformed"),
            Self::Clear => RoleInfo::input("clear"),
        }
    }
}

impl Sticky {
    pub fn word(self) -> &'static str {
        FlagRole::Flag(self).info().suffix
    }
}
