//! What reads give: the word that the map has in a read's second cycle.
//!
//! With a RAM for read-back, the solver picks one word to watch. What holds for that one holds for all.

use std::fmt::LowerHex;

use num_bigint::BigUint;

use super::PropertyBuilder;
use super::bus::{AT_CORE, AT_PORT, Access, READ_IN_WINDOW, SEGMENT_SHOWN};
use super::checker::{concatenation, select};
use crate::board::SOFTWARE_RESET;
use crate::design::board::Board;
use crate::design::bus::{Agent, Bus};
use crate::design::expr::runs_of_ones;
use crate::design::mirror::Mirror;
use crate::design::ports::INTERRUPT;
use crate::design::protocol::{AvalonRole, AxiLiteRole};
use crate::design::regmap::{BoardRegister, Register};
use crate::design::shell::bus::{BOARD, CORE};
use crate::design::shell::core::MIRROR;

impl PropertyBuilder<'_> {
    /// It comes last, when every readable register is known.
    pub(super) fn reads(&mut self, agent: &Agent) {
        self.begin("register reads".into(), agent.domain);
        self.subject().assumes_bus = true;
        let over = self.design.board.as_ref().map(|_| self.software_reset_shown());
        self.readable_at_port.extend(over);
        let [behind, in_front] =
            [&self.readable, &self.readable_at_port].map(|words| any_of(words));
        let [held, shown] = ["held", "shown"].map(|role| self.wire(role, agent.space.data_bits()));
        let value = format!("{READ_IN_WINDOW} ? {held} : {in_front}");
        self.subject().items.assigns.extend([(held.clone(), behind), (shown.clone(), value)]);
        self.design.mirror.iter().for_each(|mirror| self.mirror(mirror, agent, &held));
        let [valid, data] = match agent.space.bus {
            Bus::AvalonMm => {
                [AvalonRole::ReadDataValid, AvalonRole::ReadData].map(AvalonRole::info)
            }
            Bus::Axi4Lite => [AxiLiteRole::RValid, AxiLiteRole::RData].map(AxiLiteRole::info),
        };
        let is_watched =
            format!("!{READ_IN_WINDOW} || {} == {}", AT_CORE.read_word, AT_CORE.shown_word);
        let answers = (self.unreset_checker("answers", ""))
            .parameter("WORD_BYTES", agent.space.word_bytes)
            .connect("reading", AT_PORT.reading)
            .connect("shown", shown)
            .connect("is_watched", is_watched)
            .connect("valid", agent.port(valid))
            .connect("data", agent.port(data))
            .connect("chosen", self.chosen_word(agent));
        self.add(answers);
        self.interrupt();
    }

    /// Says what a board's own register reads as.
    pub(super) fn board_register(&mut self, kind: BoardRegister, register: &Register) {
        self.checked.insert(register.source);
        match kind {
            BoardRegister::Id => {
                let id = self.constant_word(&AT_PORT, register.address, register.reset());
                self.readable_at_port.push(id);
            }
            // The bus's subject has its checker, since that also decodes the window.
            BoardRegister::Segment => self.readable_at_port.push(SEGMENT_SHOWN.into()),
            // See `software_reset_shown`.
            BoardRegister::SoftwareReset => {}
            // It shows the words in `readable`.
            BoardRegister::Window => {}
            BoardRegister::Rom => self.rom(register),
        }
    }

    /// It adds a claim, so it is called once the subject of reads has begun.
    fn software_reset_shown(&mut self) -> String {
        let over = self.constant_word(&AT_PORT, SOFTWARE_RESET, 1u8);
        format!("({} ? {over} : 64'h0)", self.reset_is_over())
    }

    fn rom(&mut self, register: &Register) {
        let Some(Board { rom, .. }) = &self.design.board else { return };
        let access = if rom.is_long() { &AT_CORE } else { &AT_PORT };
        let (image, step) = (rom.image(), self.word_bytes() as usize);
        let words = (register.address..).step_by(step).zip(image.chunks(step));
        let words = words.filter(|(_, bytes)| bytes.iter().any(|&byte| byte != 0));
        let words = Vec::from_iter(words.map(|(address, bytes)| {
            self.constant_word(access, address, BigUint::from_bytes_le(bytes))
        }));
        if rom.is_long() { &mut self.readable } else { &mut self.readable_at_port }.extend(words);
    }

    /// It is 0 unless this byte's word is addressed.
    fn constant_word(&self, access: &Access, byte: u64, value: impl LowerHex) -> String {
        format!("({} ? 64'h{value:x} : 64'h0)", self.is_at(access.shown_word, byte))
    }

    /// What the shell is about to answer.
    fn chosen_word(&mut self, agent: &Agent) -> String {
        let bits = agent.space.data_bits();
        match (&self.design.board, &self.design.csr) {
            (None, _) => self.probe_core(&self.core().reads.next_data),
            (Some(_), None) => self.probe(BOARD, "readdata_d", bits),
            (Some(_), Some(_)) => {
                let core = self.probe_core(&self.core().reads.next_data);
                let board = self.probe(BOARD, "readdata_d", bits);
                format!("{} ? {core} : {board}", self.probe(BOARD, "at_csr_q", 1))
            }
        }
    }

    /// `held` is what the registers hold at the watched word.
    fn mirror(&mut self, mirror: &Mirror, agent: &Agent, held: &str) {
        let (instance, watched) = (format!("{CORE}.{MIRROR}"), AT_CORE.shown_word);
        let slot = runs_of_ones(mirror.slot_mask).map(|run| select(watched, 64, run));
        let shown_slot = self.probe_name(&instance, "_slot", mirror.slot_bits());
        self.subject().items.assigns.push((shown_slot, concatenation(&Vec::from_iter(slot))));
        let runs = mirror.words.chunk_by(|low, high| low.word + 1 == high.word).map(|run| {
            let (first, last) = (run[0].word, run[run.len() - 1].word);
            format!("({watched} >= 64'd{first} && {watched} <= 64'd{last})")
        });
        let is_mirrored = any_of(&Vec::from_iter(runs));
        let is_swept = self.probe(&instance, "_is_swept", 1);
        let copy = self.probe(&instance, "_copy", agent.space.data_bits());
        let is_true_copy = format!("!{is_mirrored} || {held} == ({is_swept} ? {copy} : 0)");
        self.claim("", "lemma the RAM holds what the arguments hold", is_true_copy);
    }

    fn interrupt(&mut self) {
        let regmap = &self.design.regmap;
        let controlled =
            (0..self.design.kernels.len()).filter(|&own| regmap.run_control(own).is_some());
        let done_bits =
            Vec::from_iter(controlled.map(|own| self.probe_control(own, "finished", 1)));
        if !done_bits.is_empty() {
            let words = "the interrupt is high exactly while some done bit is set";
            self.claim_equal("", words, INTERRUPT, any_of(&done_bits));
        }
    }
}

/// Their OR, as a tree, since Yosys recurses for each operator.
pub(super) fn any_of(terms: &[String]) -> String {
    match terms {
        [] => "1'b0".into(),
        [only] => only.clone(),
        _ => {
            let (low, high) = terms.split_at(terms.len() / 2);
            format!("({} | {})", any_of(low), any_of(high))
        }
    }
}
