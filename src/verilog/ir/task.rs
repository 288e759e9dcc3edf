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
    /// Prints to standard error.
    PrintError,
    /// `$strobe`
    PrintOnceSettled,
    /// Prints the message after its location and this severity.
    Note(&'static str),
    /// Stops the simulation. In combinational logic it is cancelled if the process runs again
    /// before the design settles, so a glitch does not count.
    Stop,
    /// Like `Stop`, but it counts only at a clock edge outside reset.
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
    /// With no `width`, a number is padded to the length of the largest value of its type.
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

/// The discriminant is the number of bits in one digit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Radix {
    Binary = 1,
    Octal = 3,
    Hex = 4,
}
