//! What reads give: the word that the map has in a read's second cycle.
//!
//! With a RAM for read-back, the solver picks one word to watch. What holds for that one holds for all.

use super::PropertyBuilder;
use super::bus::{AT_CORE, AT_PORT, Access, READ_IN_WINDOW, SEGMENT_SHOWN};
use super::checker::{concatenation, select};
use crate::board::{ID, SOFTWARE_RESET};
use crate::csr::{LAYOUT_ID, VERSION_SHIFT};
use crate::design::board::Board;
use crate::design::mirror::Mirror;
use crate::design::ports::INTERRUPT;
use crate::design::protocol::{AvalonRole, AxiLiteRole};
use crate::design::registers::{Agent, Bus};
use crate::design::shell::bus::{BOARD, CORE};
use crate::emit::MIRROR;
use crate::emit::parts::text::runs_of_ones;

impl PropertyBuilder<'_> {
    /// It comes last, when every readable register is known.
    pub(super) fn reads(&mut self, agent: &Agent) {
        self.begin("reads".into(), agent.domain);
        self.subject().assumes_bus = true;
        let [behind, in_front] = self.map(agent).map(|words| any_of(&words));
        let [held, shown] = ["held", "shown"].map(|role| self.wire(role, agent.data_bits()));
        let value = format!("{READ_IN_WINDOW} ? {held} : {in_front}");
        self.subject().items.assigns.extend([(held.clone(), behind), (shown.clone(), value)]);
        self.design.mirror.iter().for_each(|mirror| self.mirror(mirror, agent, &held));
        let [valid, data] = match agent.bus {
            Bus::AvalonMm => {
                [AvalonRole::ReadDataValid, AvalonRole::ReadData].map(AvalonRole::info)
            }
            Bus::Axi4Lite => [AxiLiteRole::RValid, AxiLiteRole::RData].map(AxiLiteRole::info),
        };
        let is_watched =
            format!("!{READ_IN_WINDOW} || {} == {}", AT_CORE.read_word, AT_CORE.shown_word);
        let answers = (self.unreset_checker("answers", ""))
            .parameter("WORD_BYTES", agent.word_bytes)
            .connect("reading", AT_PORT.reading)
            .connect("shown", shown)
            .connect("is_watched", is_watched)
            .connect("valid", agent.port(valid))
            .connect("data", agent.port(data))
            .connect("chosen", self.chosen_word(agent));
        self.add(answers);
        self.interrupt();
    }

    /// The words behind the window and those in front of it. Each is 0 unless it is addressed.
    fn map(&mut self, agent: &Agent) -> [Vec<String>; 2] {
        let constant = |access: &Access, byte: u64, value: u64| {
            let word = byte / agent.word_bytes;
            format!("({} == 64'd{word} ? 64'h{value:x} : 64'h0)", access.shown_word)
        };
        let mut behind = std::mem::take(&mut self.readable);
        let mut in_front = Vec::new();
        if let Some(csr) = &self.design.csr {
            let bases = self.design.blocks().map(|block| block.base).chain([0]);
            let version = u64::from(csr.version.number) << VERSION_SHIFT;
            behind.extend(bases.map(|base| constant(&AT_CORE, base, version)));
            let id = u64::from(csr.layout_id) << (8 * (LAYOUT_ID % agent.word_bytes));
            behind.push(constant(&AT_CORE, LAYOUT_ID, id));
        }
        if let Some(Board { rom, .. }) = &self.design.board {
            in_front.push(constant(&AT_PORT, ID, rom.id().into()));
            let over = constant(&AT_PORT, SOFTWARE_RESET, 1);
            in_front.push(format!("({} ? {over} : 64'h0)", self.reset_is_over()));
            in_front.push(SEGMENT_SHOWN.into());
            let (access, words) =
                if rom.is_long() { (&AT_CORE, &mut behind) } else { (&AT_PORT, &mut in_front) };
            let (image, step) = (rom.image(), agent.word_bytes as usize);
            for (address, bytes) in rom.addresses().step_by(step).zip(image.chunks(step)) {
                let value = bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
                words.extend((value != 0).then(|| constant(access, address, value)));
            }
        }
        [behind, in_front]
    }

    /// What the shell is about to answer.
    fn chosen_word(&mut self, agent: &Agent) -> String {
        let bits = agent.data_bits();
        match (&self.design.board, &self.design.csr) {
            (None, _) => self.probe(CORE, "word", bits),
            (Some(_), None) => self.probe(BOARD, "readdata_d", bits),
            (Some(_), Some(_)) => {
                let core = self.probe(CORE, "word", bits);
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
        let copy = self.probe(&instance, "_copy", agent.data_bits());
        let is_true_copy = format!("!{is_mirrored} || {held} == ({is_swept} ? {copy} : 0)");
        self.claim("", "lemma the RAM holds what the arguments hold", is_true_copy);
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
