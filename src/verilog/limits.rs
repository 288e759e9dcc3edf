//! How much Verilog the front end takes. Each limit bounds time or memory, and `docs/reference/simulation.md`
//! states them.

/// Of one file.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// Of all the user's sources, once macros are expanded.
pub const MAX_TOKENS: usize = 2_000_000;
/// What the preprocessor may look at or make, skipped text and passing forms included.
pub const MAX_PREPROCESSOR_STEPS: usize = 8 * MAX_TOKENS;
/// Includes and macros within each other.
pub const MAX_MACRO_DEPTH: usize = 200;

pub const MAX_OPERATOR_DEPTH: usize = 2000;
pub const MAX_KEYWORD_DEPTH: usize = 20_000;
/// Of all that lies within each other: instances, blocks, calls and operators.
pub const MAX_NESTING: u32 = 5000;

/// Of a vector, or of an array that is used whole.
pub const MAX_BITS: u32 = 1 << 20;
/// Of a decimal number, whose time to convert grows with the square.
pub const MAX_DECIMAL_DIGITS: usize = 20_000;
/// Of all the drivers of nets that have several.
pub const MAX_RESOLVED_BITS: u64 = 1 << 24;
pub const MAX_ELEMENTS: u64 = 1 << 28;

/// Operators, statements and declarations that copies of modules and generate blocks may add.
pub const MAX_ELABORATED: u64 = 3_000_000;
/// Operators and statements that constant functions may run, in all.
pub const MAX_CONSTANT_STEPS: u64 = 30_000_000;
/// Of recursive calls.
pub const MAX_CALL_DEPTH: usize = 256;
/// Of those that are not constant, each of which is a copy of the function.
pub const MAX_INLINED_RECURSION: usize = 33;

/// Of bytecode.
pub const MAX_INSTRUCTIONS: usize = 4_000_000;
/// The instructions that one change of the inputs may run.
pub const MAX_SETTLING_STEPS: i64 = 300_000_000;
/// The non-blocking assignments that a loop may make at one edge.
pub const MAX_PENDING_WRITES: usize = 4_000_000;
