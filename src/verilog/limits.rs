//! Limits on the Verilog that the front end accepts. Each one bounds time or memory, and
//! `docs/reference/verilog.md` lists them.

/// The size of one file.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// The tokens in all the user's sources, after macros are expanded.
pub const MAX_TOKENS: usize = 2_000_000;
/// The tokens that the preprocessor may read or produce, including skipped and intermediate text.
pub const MAX_PREPROCESSOR_STEPS: usize = 8 * MAX_TOKENS;
/// The nesting depth of includes and macros.
pub const MAX_MACRO_DEPTH: usize = 200;

pub const MAX_OPERATOR_DEPTH: usize = 2000;
pub const MAX_KEYWORD_DEPTH: usize = 20_000;
/// The combined nesting depth of instances, blocks, calls and operators.
pub const MAX_NESTING: u32 = 5000;

/// The width of a vector, or of an array that is used as a whole.
pub const MAX_BITS: u32 = 1 << 20;
/// The length of a decimal number. Converting one takes quadratic time.
pub const MAX_DECIMAL_DIGITS: usize = 20_000;
/// The total width of the drivers on nets that have more than one.
pub const MAX_RESOLVED_BITS: u64 = 1 << 24;
pub const MAX_ELEMENTS: u64 = 1 << 28;

/// Operators, statements and declarations that copies of modules and generate blocks may add.
pub const MAX_ELABORATED: u64 = 3_000_000;
/// Operators and statements that constant functions may run, in all.
pub const MAX_CONSTANT_STEPS: u64 = 30_000_000;
/// The depth of recursion in constant functions.
pub const MAX_CALL_DEPTH: usize = 256;
/// The depth of recursion in other functions, where each level is an inlined copy.
pub const MAX_INLINED_RECURSION: usize = 33;

/// The length of the bytecode.
pub const MAX_INSTRUCTIONS: usize = 4_000_000;
/// The instructions that one change of the inputs may run.
pub const MAX_SETTLING_STEPS: i64 = 300_000_000;
/// The non-blocking assignments that a loop may make at one edge.
pub const MAX_PENDING_WRITES: usize = 4_000_000;
