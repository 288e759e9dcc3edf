//! A translated design: instructions on 64-bit words in four states.

use std::sync::Arc;

use crate::verilog::ir::{self, Task};
use crate::verilog::logic::{Binary, Unary, Word};
use crate::verilog::{Files, Location, MemoryFiles};

/// The place of a word in a machine's state. Variables, constants and intermediate values all have
/// them. A word's bits above its width are 0.
pub type Slot = u32;
/// The place of an instruction.
pub type Address = u32;
/// The start of a list in [`Program::watchers`].
pub type Watchers = u32;

pub const SLOT_BYTES: u64 = size_of::<Word>() as u64;
/// Of code that ends at once.
pub const NOTHING: Address = 0;
pub const NO_WATCHERS: Watchers = 0;

/// An instruction takes a field of slot `a`: the bits from `from` on that `mask` keeps. Its operation
/// makes a value of that, and its effect uses the value.
///
/// Most instructions only copy or test a field. The machine tells those apart by conditional
/// branches, which a processor predicts far better than a jump through a table.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub mask: u64,
    pub a: Slot,
    pub b: u32,
    pub c: u32,
    /// A slot or an address.
    pub to: u32,
    /// The watchers of a store, or the number that a jump compares with.
    pub extra: u32,
    pub operation: Operation,
    pub from: u8,
    pub at: u8,
    pub effect: Effect,
}

/// A set of flags. With none, the value goes into slot `to`.
pub type Effect = u8;
/// Also tells the watchers of a change.
pub const STORE: Effect = 1;
/// Stores it once all else has run.
pub const DEFER: Effect = 2;
/// Goes to the address `to` if the value is not the number.
pub const JUMP: Effect = 4;
/// With [`JUMP`], if it is.
pub const IF_SAME: Effect = 8;
/// The process ends here.
pub const END: Effect = 16;

/// Flags for the `c` of [`Operation::And`], which make it serve for `|` and `~` too.
pub const INVERT_A: u32 = 1;
pub const INVERT_B: u32 = 2;
pub const INVERT_RESULT: u32 = 4;

/// `b` and `c` are slots unless an operation says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    /// The field as it is.
    Extract,
    /// `b`, with the field put in at bit `at`.
    Insert,
    /// The field's lowest bit, in every place of the mask.
    Spread,
    /// The field's lowest `at` bits, extended to the mask.
    SignExtend,
    /// This and the next take the field of `b` that starts at bit `at`.
    And,
    Xor,
    /// With 0 for each unknown bit.
    Known,
    /// From here to `LessByBits`, `a` is whole, and the mask is only that of the result.
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Less,
    /// Of operands that have `at` bits.
    LessSigned,
    /// These three are for a symbolic run. They leave known what the unknown bits cannot change.
    AddByBits,
    SubtractByBits,
    /// Signed unless `at` is 0.
    LessByBits,
    Equal,
    Identical,
    MatchesZ,
    Any,
    All,
    Parity,
    /// The field if bit `at` of `c` is 1, else `b`.
    Choose,
    /// The field, or X unless it is below the number `b`.
    Within,
    /// From the value of `c` bits that starts at `a`, the bits from the index `b` on.
    Select,
    /// The slot `a` plus `b` times the stride that `from` and `at` hold, or X unless `b` is below
    /// the number `c`.
    Load,
    /// The field. If its one bit has risen since it was `to`, it fires the clocked processes in the
    /// list `b`, and if it has fallen, those in `c`.
    Edge,

    /// The rest make no value, and have no effect. This one defers the field to bit `at` of `to`.
    DeferField,
    /// By the field, through [`Program::targets`] from `b` on. To `to` if it is not below `c`.
    Switch,
    /// This and the next write `to`.
    Time,
    Random,
    /// Puts the field in element `b` of the array `to`, at the index `c`.
    StoreAt,
    DeferAt,
    /// The same, but the write only may happen unless both indexes are known and the slot `extra` is 1.
    MergeAt,
    DeferMergeAt,
    /// Any other operator: `b` is an index into [`Program::wide`], and `c` one into [`Program::places`].
    Wide,
    /// Jumps back, over `b` instructions. `c` is an index into [`Program::places`].
    Repeat,
    /// `b` is an index into [`Program::calls`].
    Task,
    /// Has the code after it run once all is settled, and jumps.
    Postpone,
    /// Waits for the femtoseconds in `a`. `c` is an index into [`Program::places`].
    Delay,
    /// Keeps the clocked process with the flag `b` from being skipped at its next edge.
    Rerun,
    /// Forgets the violations that the process with the flag `b` found when it last ran.
    Acquit,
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

/// The bits of each slot that a process reads.
type Inputs = Arc<[(Slot, u64)]>;

pub struct Call {
    pub task: Arc<Task>,
    /// In a combinational process, its flag and its inputs.
    pub logic: Option<(u32, Inputs)>,
    pub arguments: Vec<Operand>,
    /// What `$readmemh` loads.
    pub memory: Option<Array>,
}

/// An asynchronous reset.
pub struct Reset {
    /// Holds its level.
    pub slot: Slot,
    pub is_active_high: bool,
    /// Its flag.
    pub process: u32,
}

/// A variable that a waveform shows.
pub struct Named {
    pub scope: usize,
    pub name: Arc<str>,
    pub value: Operand,
    pub dimensions: Vec<(i64, u32)>,
}

/// A machine has flags, in words of 64 and in four groups:
///
/// 1. A combinational process must run.
/// 2. A clocked process must run.
/// 3. An input of a clocked process has changed since it last ran.
/// 4. An output word has changed.
#[derive(Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    pub targets: Vec<Address>,
    pub watchers: Vec<Watcher>,
    pub wide: Vec<Wide>,
    pub arrays: Vec<Array>,
    pub calls: Vec<Call>,
    /// Of what may take too long.
    pub places: Vec<Location>,
    /// For each flag, where its process starts and how long it is, and where it is written.
    pub entries: Vec<(Address, u32)>,
    pub origins: Vec<Location>,
    /// The words of the flags at which the last three groups start.
    pub first_clocked: usize,
    pub first_stale: usize,
    pub first_output: usize,
    /// The flags at power-on.
    pub flags: Vec<u64>,
    /// For each word of the processes' flags, the first word that its processes can set a flag in.
    pub feedback: Vec<u32>,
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
    pub memory_files: MemoryFiles,
    /// The bit that starts the `final` blocks.
    pub ending: Option<(Slot, Watchers)>,
    /// The latest level of each bit whose edges start processes.
    pub clocks: Vec<Slot>,
    /// Of each variable that has storage of its own.
    pub first_slots: Vec<Slot>,
}

impl Program {
    /// What each machine that runs it takes.
    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.slots) * SLOT_BYTES
    }
}

impl Instruction {
    /// With slot 0, which is spare, as its operands.
    pub fn new(operation: Operation) -> Self {
        Self {
            mask: u64::MAX,
            a: 0,
            b: 0,
            c: 0,
            to: 0,
            extra: 0,
            operation,
            from: 0,
            at: 0,
            effect: 0,
        }
    }

    pub fn end() -> Self {
        Self { effect: END, ..Self::new(Operation::Extract) }
    }

    pub fn jump() -> Self {
        Self { mask: 0, effect: JUMP | IF_SAME, ..Self::new(Operation::Extract) }
    }

    /// And does nothing else.
    pub fn makes_value(&self) -> bool {
        self.operation < Operation::Edge
    }

    /// Of the mask.
    #[inline(always)]
    pub fn width(&self) -> u32 {
        64 - self.mask.leading_zeros()
    }
}
