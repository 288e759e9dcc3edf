//! The words that give away a port's purpose, where more than one kind of interface needs them.

pub const VALID: &[&str] = &["valid", "vld", "tvalid", "dv", "dval"];
pub const READY: &[&str] = &["ready", "rdy", "tready", "ack", "accept"];
pub const ENABLE: &[&str] = &["ce", "cen", "clken", "aclken", "clkena", "en", "ena", "enable"];
pub const DATA: &[&str] = &["data", "tdata", "dat", "din", "dout", "payload", "bits", "sample"];
pub const ADDRESS: &[&str] = &["addr", "address", "adr", "waddr", "raddr", "wraddr", "rdaddr"];

/// An input that begins some work.
pub const TRIGGER: &[&str] =
    &["start", "go", "init", "next", "load", "ld", "run", "trig", "trigger", "kick", "stb"];

/// A single bit that marks a transfer.
#[rustfmt::skip]
pub const STROBE: &[&str] = &[
    "we", "wen", "wena", "wren", "wr", "write", "re", "ren", "rden", "rd", "read", "cs", "push", "pop",
    "req", "request", "gnt", "grant", "strobe", "stb", "load", "ld", "yumi",
];

/// A port that tells of the module as a whole or controls it, and so is not part of a beat.
#[rustfmt::skip]
pub const CONTROL: &[&str] = &[
    "busy", "idle", "active", "done", "full", "empty", "almost", "afull", "aempty", "level", "fill",
    "usage", "room", "depth", "occupancy", "overflow", "underflow", "overrun", "irq", "interrupt",
    "clk", "clock", "rst", "reset", "flush", "clr", "clear", "abort", "kill", "stall", "pause", "halt",
    "start", "en", "ena", "enable", "ce", "cfg", "config", "test", "testmode", "scan", "debug", "dbg",
];
