//! The bus: its protocol, a board in front of the registers, and what reads give.
//!
//! The other checkers see the accesses that the outside port accepts, so nothing between that port
//! and a register escapes them.

use super::Sheet;
use crate::board::{ID, REGISTER_SPAN, SEGMENT, SOFTWARE_RESET, WINDOW, WINDOW_BYTES};
use crate::csr::VERSION_SHIFT;
use crate::design::board::Board;
use crate::design::ports::{INTERRUPT, RESET, SOFT_RESET};
use crate::design::registers::{Agent, Bus};
use crate::emit::BOARD;

/// The wires of an accepted access. An address counts words.
pub(super) struct Access {
    pub reads: &'static str,
    pub writes: &'static str,
    pub word: &'static str,
}

const AT_PORT: Access = Access { reads: "_port_reads", writes: "_port_writes", word: "_port_word" };
/// Through the window, if there is a board.
pub(super) const AT_CORE: Access = Access { reads: "_reads", writes: "_writes", word: "_word" };
pub(super) const DATA: &str = "_data";
pub(super) const LANES: &str = "_lanes";
const IN_WINDOW: &str = "_in_window";
const SEGMENT_SHOWN: &str = "_segment_shown";

impl Sheet<'_> {
    pub(super) fn bus(&mut self, agent: &Agent) {
        self.begin(format!("the {} agent", agent.bus));
        let lane_bits = agent.word_bytes.ilog2();
        let (is_paused, in_window, word) = match self.design.board {
            Some(_) => self.board(agent),
            None => ("1'b0".into(), "1'b1".into(), AT_PORT.word.into()),
        };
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
            .connect_each(roles, signal);
        let section = &mut self.subject().section;
        let [reads, writes] =
            [AT_PORT.reads, AT_PORT.writes].map(|name| section.wire(name.into(), 1));
        section.define(AT_PORT.word, 64, port_word);
        section.define(DATA, agent.data_bits(), data);
        section.define(LANES, agent.word_bytes as u32, lanes);
        section.define(IN_WINDOW, 1, in_window);
        section.define(AT_CORE.reads, 1, format!("{reads} && {IN_WINDOW}"));
        section.define(AT_CORE.writes, 1, format!("{writes} && {IN_WINDOW}"));
        section.define(AT_CORE.word, 64, word);
        self.add(checker.connect("reads", reads).connect("writes", writes));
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

    /// It comes last, when every readable register is known.
    pub(super) fn reads(&mut self, agent: &Agent) {
        self.begin("reads".into());
        self.subject().leans_on_bus = true;
        let constant = |access: &Access, byte: u64, value: u64| {
            format!("({} == 64'd{} ? 64'h{value:x} : 64'h0)", access.word, byte / agent.word_bytes)
        };
        let mut behind = std::mem::take(&mut self.readable);
        let mut in_front = Vec::new();
        if let Some(csr) = &self.design.csr {
            let bases = self.design.blocks().map(|block| block.base).chain([0]);
            let version = u64::from(csr.version.number) << VERSION_SHIFT;
            behind.extend(bases.map(|base| constant(&AT_CORE, base, version)));
        }
        if let Some(Board { rom, .. }) = &self.design.board {
            in_front.push(constant(&AT_PORT, ID, rom.id().into()));
            in_front.extend([constant(&AT_PORT, SOFTWARE_RESET, 1), SEGMENT_SHOWN.into()]);
            let (access, words) =
                if rom.is_long() { (&AT_CORE, &mut behind) } else { (&AT_PORT, &mut in_front) };
            let (image, step) = (rom.image(), agent.word_bytes as usize);
            for (address, bytes) in rom.addresses().step_by(step).zip(image.chunks(step)) {
                let value = bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
                words.extend((value != 0).then(|| constant(access, address, value)));
            }
        }
        let shown = self.wire("shown", agent.data_bits());
        let value = format!("{IN_WINDOW} ? {} : {}", any_of(&behind), any_of(&in_front));
        self.subject().section.assigns.push((shown.clone(), value));
        let [valid, data] = match agent.bus {
            Bus::AvalonMm => ["readdatavalid", "readdata"],
            Bus::Axi4Lite => ["rvalid", "rdata"],
        };
        let answers = (self.unreset_checker("answers", ""))
            .parameter("WORD_BYTES", agent.word_bytes)
            .connect("reads", AT_PORT.reads)
            .connect("shown", shown)
            .connect("valid", agent.signal(valid))
            .connect("data", agent.signal(data));
        self.add(answers);
        self.interrupt();
    }

    fn interrupt(&mut self) {
        let controlled =
            self.design.kernels.iter().filter(|kernel| kernel.control_base().is_some());
        let done_bits = Vec::from_iter(
            controlled.map(|kernel| self.probe_core(&kernel.name, "control", ".finished", 1)),
        );
        if !done_bits.is_empty() {
            let words = "the interrupt is high exactly while some done bit is set";
            self.claim_equal("", words, INTERRUPT, &any_of(&done_bits));
        }
    }
}

/// Their OR, as a tree, since Yosys recurses for each operator.
fn any_of(terms: &[String]) -> String {
    match terms {
        [] => "1'b0".into(),
        [only] => only.clone(),
        _ => {
            let (low, high) = terms.split_at(terms.len() / 2);
            format!("({} | {})", any_of(low), any_of(high))
        }
    }
}
