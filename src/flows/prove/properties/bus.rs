//! The bus: its protocol, and a board in front of the registers.
//!
//! The other checkers see the accesses that the outside port accepts, so nothing between that port
//! and a register escapes them.

use super::PropertyBuilder;
use crate::board::{REGISTER_SPAN, SEGMENT, SOFTWARE_RESET, WINDOW, WINDOW_BYTES};
use crate::design::ports::{RESET, SOFT_RESET};
use crate::design::registers::{Agent, Bus};
use crate::emit::parts::HIGH;
use crate::emit::{AGENT, BOARD, CORE, MIRROR};

/// The wires of the accepted accesses. An address counts words.
pub(super) struct Access {
    pub writes: &'static str,
    pub word: &'static str,
    /// A read is in its second cycle, and its address.
    pub reading: &'static str,
    pub read_word: &'static str,
    /// The address at which the map is looked up.
    pub shown_word: &'static str,
}

pub(super) const AT_PORT: Access = Access {
    writes: "_port_writes",
    word: "_port_word",
    reading: "_port_reading",
    read_word: "_port_read_word",
    shown_word: "_port_read_word",
};
/// Through the window, if there is a board.
pub(super) const AT_CORE: Access = Access {
    writes: "_writes",
    word: "_word",
    reading: "_reading",
    read_word: "_read_word",
    shown_word: "_shown_word",
};
pub(super) const DATA: &str = "_data";
pub(super) const LANES: &str = "_lanes";
pub(super) const READ_LANES: &str = "_read_lanes";
pub(super) const READ_IN_WINDOW: &str = "_read_in_window";
pub(super) const SEGMENT_SHOWN: &str = "_segment_shown";
const IN_WINDOW: &str = "_in_window";

impl PropertyBuilder<'_> {
    pub(super) fn bus(&mut self, agent: &Agent) {
        self.begin(format!("the {} agent", agent.bus));
        let lane_bits = agent.word_bytes.ilog2();
        let (is_paused, in_window, word) = match self.design.board {
            Some(_) => self.board(agent),
            None => ("1'b0".into(), "1'b1".into(), AT_PORT.word.into()),
        };
        let is_paused = format!("{is_paused} || {}", self.clearing());
        let signal = |role: &str| agent.signal(role);
        let (module, roles, [port_word, data, lanes]): (_, &[_], _) = match agent.bus {
            Bus::AvalonMm => (
                "avalon_mm",
                &["read", "write", "waitrequest", "readdatavalid"],
                ["address", "writedata", "byteenable"].map(signal),
            ),
            Bus::Axi4Lite => {
                let either = |write, read| format!("{} ? {write} : {read}", AT_PORT.writes);
                // A read takes the bytes from its address up, in halves of four.
                let read_lanes = format!("~0 << ({} & {})", signal("araddr"), agent.word_bytes - 4);
                let address = either(signal("awaddr"), signal("araddr"));
                (
                    "axi4_lite",
                    &[
                        "awvalid", "awready", "wvalid", "wready", "bvalid", "bready", "bresp",
                        "arvalid", "arready", "rvalid", "rready", "rresp",
                    ],
                    [
                        format!("({address}) >> {lane_bits}"),
                        signal("wdata"),
                        either(signal("wstrb"), read_lanes),
                    ],
                )
            }
        };
        let checker = (self.unreset_checker(module, "").connect(RESET, RESET))
            .connect("is_paused", is_paused)
            .connect_each(roles, signal)
            .connect("reading", AT_PORT.reading);
        let section = &mut self.subject().section;
        let [reads, writes] =
            ["_port_reads", AT_PORT.writes].map(|name| section.wire(name.into(), 1));
        section.define(AT_PORT.word, 64, port_word);
        section.define(DATA, agent.data_bits(), data);
        section.define(LANES, agent.word_bytes as u32, lanes);
        section.define(IN_WINDOW, 1, in_window);
        section.define(AT_CORE.writes, 1, format!("{writes} && {IN_WINDOW}"));
        section.define(AT_CORE.word, 64, word);
        self.add(checker.connect("reads", &reads).connect("writes", writes));
        self.second_cycle(agent, reads);
    }

    /// Follows each read into its second cycle.
    fn second_cycle(&mut self, agent: &Agent, reads: String) {
        let checker = (self.unreset_checker("read", "").connect(RESET, RESET))
            .parameter("WORD_BYTES", agent.word_bytes);
        let shown_word = if self.design.mirror.is_some() { "$anyconst" } else { AT_CORE.read_word };
        let section = &mut self.subject().section;
        let mut wire = |name: &str, bits| section.wire(name.into(), bits);
        let checker = (checker.connect("reads", reads).connect("in_window", IN_WINDOW))
            .connect("port_word", AT_PORT.word)
            .connect("word", AT_CORE.word)
            .connect("lanes", LANES)
            .connect("reading", wire(AT_PORT.reading, 1))
            .connect("read_in_window", wire(READ_IN_WINDOW, 1))
            .connect("read_port_word", wire(AT_PORT.read_word, 64))
            .connect("read_word", wire(AT_CORE.read_word, 64))
            .connect("read_lanes", wire(READ_LANES, agent.word_bytes as u32));
        section.define(AT_CORE.reading, 1, format!("{} && {READ_IN_WINDOW}", AT_PORT.reading));
        section.define(AT_CORE.shown_word, 64, shown_word.into());
        self.add(checker);

        let on_board = self.design.board.is_some();
        let mut followers = vec![(AGENT, AT_PORT.reading.to_owned())];
        followers.extend(on_board.then(|| (BOARD, AT_PORT.reading.into())));
        if self.design.csr.is_some() {
            let is_reached = if on_board { self.probe(BOARD, "at_csr", 1) } else { HIGH.into() };
            followers.push((CORE, format!("({} && {is_reached})", AT_PORT.reading)));
        }
        for (part, is_due) in followers {
            let actual = self.probe(part, "reading", 1);
            self.claim_equal(part, "lemma a read is in its second cycle", &actual, &is_due);
        }
    }

    /// Returns whether the bus waits for a RAM to be cleared.
    fn clearing(&mut self) -> String {
        let Some(mirror) = &self.design.mirror else { return "1'b0".into() };
        let (is_paused, bits) = (self.wire("is_clearing", 1), mirror.slot_bits());
        let checker = (self.unreset_checker("clearing", "").connect(RESET, RESET))
            .parameter("SLOT_BITS", bits)
            .connect("is_paused", &is_paused)
            .connect("sweep", self.probe(&format!("{CORE}.{MIRROR}"), "sweep", bits + 1));
        self.add(checker);
        is_paused
    }

    /// Returns whether the bus is paused, whether an access is in the window, and its word there.
    fn board(&mut self, agent: &Agent) -> (String, String, String) {
        let word = |byte: u64| byte / agent.word_bytes;
        let Access { writes, word: port, .. } = AT_PORT;
        let is_paused = self.wire("is_paused", 1);
        let is_written =
            format!("{writes} && {port} == {} && {LANES}[3:0] != 0", word(SOFTWARE_RESET));
        let reset = (self.unreset_checker("board", "the software reset").connect(RESET, RESET))
            .connect("is_written", is_written)
            .connect("soft_resetn", SOFT_RESET)
            .connect("is_paused", &is_paused)
            .connect("resetting", self.probe(BOARD, "resetting", 2));
        self.add(reset);

        let segment = format!("{{2'd0, {}, 12'd0}}", self.probe(BOARD, "segment", 18));
        let shown = self.subject().section.wire(SEGMENT_SHOWN.into(), agent.data_bits());
        let register = (self.register_checker("the segment", RESET, SEGMENT, 32, &AT_PORT))
            .parameter("WRITABLE", REGISTER_SPAN - WINDOW_BYTES)
            .connect("loads", "1'b0")
            .connect("load", "32'd0")
            .connect("value", &segment)
            .connect("visible", &segment)
            .connect("shown", shown);
        self.add(register);
        let in_window =
            format!("{port} >= {} && {port} < {}", word(WINDOW.start), word(WINDOW.end));
        let behind = format!(
            "({segment} >> {}) | ({port} & {})",
            agent.word_bytes.ilog2(),
            word(WINDOW_BYTES) - 1
        );
        (is_paused, in_window, behind)
    }
}
