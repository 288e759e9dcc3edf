//! Reserved words. They matter only where a name from the spec is used with no prefix, which never
//! happens in C or Tcl.

/// Not keywords of the standard, but Icarus or Verilator refuses them as a module's name.
const RESERVED_BY_TOOLS: [&str; 6] = ["bool", "mailbox", "process", "semaphore", "std", "wreal"];

/// The primitives of Quartus's library `altera_primitives`, with `lcell` and the buffer `wire`.
#[rustfmt::skip]
const QUARTUS_PRIMITIVES: &[&str] = &[
    "alt_bidir_buf", "alt_bidir_diff", "alt_inbuf", "alt_inbuf_diff", "alt_iobuf", "alt_iobuf_diff",
    "alt_outbuf", "alt_outbuf_diff", "alt_outbuf_tri", "alt_outbuf_tri_diff", "carry", "carry_sum",
    "cascade", "clklock", "dff", "dffe", "dffea", "dffeas", "dlatch", "exp", "global", "jkff", "jkffe",
    "latch", "lcell", "lut_input", "lut_output", "opndrn", "row_global", "soft", "srff", "srffe", "tff",
    "tffe", "tri", "wire",
];

/// The keywords of every edition of Rust.
#[rustfmt::skip]
pub const RUST: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in",
    "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof", "unsafe", "unsized",
    "use", "virtual", "where", "while", "yield",
];

/// Python's keywords, and `self`, which every method takes.
#[rustfmt::skip]
pub const PYTHON: &[&str] = &[
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in",
    "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "self", "try", "while", "with",
    "yield",
];

/// Quartus ignores case here.
pub fn is_quartus_primitive(module: &str) -> bool {
    QUARTUS_PRIMITIVES.iter().any(|primitive| primitive.eq_ignore_ascii_case(module))
}

pub fn is_reserved_in_verilog(module: &str) -> bool {
    sv_lexer::is_keyword(module) || RESERVED_BY_TOOLS.contains(&module)
}

/// The name of a user's port or parameter, as Verilog must write it.
pub fn escaped(name: &str) -> String {
    let is_plain = crate::text::is_identifier(name) && !sv_lexer::is_keyword(name);
    if is_plain { name.into() } else { format!("\\{name} ") }
}
