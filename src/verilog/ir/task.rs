//! System tasks, and the reports of assertions.

use super::{Location, VariableId};

#[derive(Debug, PartialEq)]
pub struct Task {
    pub action: Action,
    /// Each conversion takes the next argument.
    pub message: Vec<Piece>,
    pub at: Location,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Print,
    /// To standard error.
    PrintError,
    /// `$strobe`
    PrintOnceSettled,
    /// Prints the place and this severity first.
    Note(&'static str),
    /// In combinational logic, only if the process does not run again before all is settled. So a glitch
    /// does not count.
    Stop,
    /// The same, but only at a clock edge outside reset.
    StopOnceSampled,
    /// `$readmemh` and `$readmemb`. The arguments are the file, and perhaps the first and last address.
    Load {
        memory: VariableId,
        lowest: i64,
        radix: Radix,
        is_two_state: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// With no `width`, a number takes the room of the largest that it could be.
    Value {
        conversion: Conversion,
        width: Option<usize>,
        is_left: bool,
        pads_with_zeros: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conversion {
    Digits(Radix),
    Decimal {
        is_signed: bool,
    },
    Character,
    Text,
    /// `%e`, `%f` or `%g`.
    Real {
        style: char,
        precision: usize,
    },
}

/// Its value is the bits of a digit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Radix {
    Binary = 1,
    Octal = 3,
    Hex = 4,
}
