//! A translated design: instructions on 64-bit words in four states.

use std::sync::Arc;

use crate::verilog::ir::{self, Task};
use crate::verilog::logic::{Binary, Unary, Word};
use crate::verilog::{Files, Location};

/// The place of a word in a machine's state. Variables, constants and intermediate values all have
/// them. A word's bits above its width are 0.
pub type Slot = u32;
/// The place of an instruction.
pub type Address = u32;
/// The start of a list in [`Program::watchers`].
pub type Watchers = u32;

pub const SLOT_BYTES: u64 = size_of::<Word>() as u64;
pub const NO_WATCHERS: Watchers = 0;

/// Unless an operation says otherwise, `to`, `a`, `b` and `c` are slots, and `width` is that of the
/// result. A field is the `width` bits from bit `from` on.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub width: u8,
    pub from: u8,
    pub at: u8,
    pub to: u32,
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The field of `a`.
    Extract,
    /// `b`, with the field of `a` put in at bit `at`.
    Insert,
    /// Bit `from` of `a`, in every place.
    Spread,
    /// The `at` bits of `a` from bit `from` on.
    SignExtend,
    /// This and the next three work on the field of `a`, and on that of `b` from bit `at` on.
    Not,
    And,
    Or,
    Xor,
    /// `a` with 0 for its unknown bits.
    Known,
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Less,
    /// Of operands that have `width` bits.
    LessSigned,
    /// This and the next five take the field of `a`.
    Equal,
    Identical,
    MatchesZ,
    Any,
    All,
    Parity,
    /// `a` if bit `from` of `c` is 1, else `b`.
    Choose,
    /// The index `a`, or X unless it is below the number `b`.
    Within,
    /// From the value of `c` bits that starts at `a`, the bits from the index `b` on.
    Select,
    /// The slot `a` plus `b` times the stride that `from` and `at` hold, or X unless `b` is below
    /// the number `c`.
    Load,
    /// Anything else: `a` is an index into [`Program::wide`].
    Wide,
    Time,
    Random,

    /// Puts the field of `a` in `to` at bit `at`, and tells the watchers `b`.
    Store,
    /// The same, once all else has run.
    Defer,
    /// Puts the field of `a` in element `b` of the array `to`, at the index `c`.
    StoreAt,
    DeferAt,
    /// Fires the clocked processes `b` if bit `from` of `a` has risen since it was `to`, and `c` if
    /// it has fallen.
    Edge,

    /// To the address `to`.
    Jump,
    /// If the field of `a` is the number `b`.
    JumpIfSame,
    JumpUnlessSame,
    /// By the field of `a`, through [`Program::targets`] from `b` on. To `to` if it is not below `c`.
    Switch,
    /// Jumps back, over `b` instructions. `a` is an index into [`Program::loops`].
    Repeat,
    /// `a` is an index into [`Program::calls`].
    Task,
    /// Has the code after it run once all is settled, and jumps.
    Postpone,
    /// Waits for the femtoseconds in `a`. `b` is an index into [`Program::loops`].
    Delay,
    /// Keeps a clocked process from being skipped at its next edge.
    Rerun,
    End,
}

/// Sets bits in a machine's flags when one of some bits of a word changes.
#[derive(Clone, Copy)]
pub struct Watcher {
    pub bits: u64,
    pub flags: u64,
    /// The word of the flags.
    pub index: u32,
    pub is_last: bool,
}

/// A value of any width, in consecutive slots.
#[derive(Clone, Copy)]
pub struct Operand {
    pub first: Slot,
    pub width: u32,
}

pub enum Wide {
    Unary(Unary, Operand, Operand),
    Binary(Binary, [Operand; 2], Operand),
}

/// A variable that is written at a variable index.
#[derive(Clone, Copy)]
pub struct Array {
    pub first: Slot,
    pub width: u32,
    pub elements: u32,
    pub watchers: Watchers,
}

pub struct Call {
    pub task: Arc<Task>,
    pub arguments: Vec<Operand>,
    /// What `$readmemh` loads.
    pub memory: Option<Array>,
}

/// An asynchronous reset.
pub struct Reset {
    /// Holds its level.
    pub slot: Slot,
    pub is_active_high: bool,
    pub process: u32,
}

/// A variable that a waveform shows.
pub struct Named {
    pub scope: usize,
    pub name: Arc<str>,
    pub value: Operand,
    pub dimensions: Vec<(i64, u32)>,
}

/// A machine has a flag for each process and each output word, in words of 64. That of a
/// combinational process says that it must run, and that of a clocked one that an input has changed
/// since it last did.
#[derive(Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    pub targets: Vec<Address>,
    pub watchers: Vec<Watcher>,
    pub wide: Vec<Wide>,
    pub arrays: Vec<Array>,
    pub calls: Vec<Call>,
    /// Of each loop and each delay.
    pub loops: Vec<Location>,
    /// For each flag, where its process starts, and where it is written.
    pub entries: Vec<Address>,
    pub origins: Vec<Location>,
    /// The words of the flags at which the clocked processes and the outputs start.
    pub first_clocked: usize,
    pub first_output: usize,
    /// The flags at power-on.
    pub flags: Vec<u64>,
    /// Whether a combinational process can wake an earlier one.
    pub has_feedback: bool,
    pub initializers: Vec<Address>,
    /// The flags of the continuous assignments.
    pub wires: Vec<u32>,
    pub initial_blocks: Vec<Address>,
    pub resets: Vec<Reset>,
    /// The slots at power-on: each run of words, and how often it repeats.
    pub power_on: Vec<(smallvec::SmallVec<[Word; 1]>, u32)>,
    pub slots: u32,
    /// For each word of the ports, its slot and watchers if it is an input.
    pub inputs: Vec<Option<(Slot, Watchers)>>,
    /// For each flag of an output, its word of the ports and its slot.
    pub outputs: Vec<(usize, Slot)>,
    /// The words of the ports `clock` and `resetn`.
    pub clock: Option<usize>,
    pub resetn: Option<usize>,
    pub scopes: Vec<ir::Scope>,
    pub named: Vec<Named>,
    pub files: Files,
}

impl Program {
    /// What each machine that runs it takes.
    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.slots) * SLOT_BYTES
    }
}

impl Instruction {
    pub fn new(operation: Operation) -> Self {
        Self { operation, width: 64, from: 0, at: 0, to: 0, a: 0, b: 0, c: 0 }
    }
}
