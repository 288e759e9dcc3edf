//! A pipe's two ends. Each beat that enters is stored as it is, and each stored beat leaves as it is,
//! so with the storage's own proof none is lost, repeated, reordered or changed.

use super::storage::Stored;
use super::{PropertyBuilder, Store, bit};
use crate::design::end::{End, Loss, Protocol};
use crate::design::pipe::{NullBytes, Pipe, Storage};
use crate::design::ports::RESET;
use crate::emit::parts::{concatenation, or_high, select, zero_extended};

impl PropertyBuilder<'_> {
    pub(super) fn pipe(&mut self, pipe: &Pipe) {
        if pipe.repacks() {
            self.repacker(pipe);
        }
        self.begin(format!("pipe {}", pipe.name));
        pipe.csr_ends().for_each(|end| self.csr_end(&end));
        let (width, storage) = (pipe.carried_bits(), pipe.storage());
        let beat = self.entering_beat(pipe);
        let (ready_cycle, leaves) = (self.wire("ready_cycle", 1), self.wire("leaves", 1));
        let stored = match Store::new(storage, width, pipe.is_ready_in_reset()) {
            Some(store) => {
                let role = match storage {
                    Storage::Stage => "stage",
                    Storage::Skid => "skid",
                    _ => "fifo",
                };
                self.assume_store(&store, self.shell.names.of(&pipe.name, role))
            }
            None => {
                let [valid, _] = self.offered_handshake(pipe);
                Stored {
                    in_data: beat.clone(),
                    in_valid: valid.clone(),
                    in_ready: ready_cycle.clone(),
                    out_data: beat.clone(),
                    out_valid: valid,
                    out_ready: ready_cycle.clone(),
                    held: "1'b0".into(),
                }
            }
        };
        self.entering(pipe, &beat, &stored, &leaves);
        self.leaving(pipe, &stored, &ready_cycle, &leaves);
        pipe.ends().into_iter().for_each(|end| self.stream_guard(pipe, end));
    }

    /// The beat on offer, as [`Pipe::carried`] lays it out.
    fn entering_beat(&mut self, pipe: &Pipe) -> String {
        let (end, symbol_bits) = (&pipe.from, pipe.symbol_bits);
        let is_axi = end.speaks(Protocol::AxiStream);
        let (port, port_bits) = match is_axi {
            true => (self.offered(pipe, "tdata"), pipe.axi_data_bits()),
            false => (end.signal("data"), pipe.ty.bits()),
        };
        let marks = (is_axi && pipe.packets).then(|| self.axi_marks(pipe));
        let fields = pipe.carried().into_iter().map(|(role, bits)| match (role, &marks) {
            ("data", _) if pipe.reverses_symbols() => {
                let lows = (0..bits).step_by(symbol_bits as usize).rev();
                concatenation(&Vec::from_iter(
                    lows.map(|low| select(&port, port_bits, low..low + symbol_bits)),
                ))
            }
            ("data", _) => select(&port, port_bits, 0..bits),
            (_, None) => end.signal(role),
            ("startofpacket", Some([start, _])) => start.clone(),
            ("endofpacket", _) => self.offered(pipe, "tlast"),
            ("keep", _) => self.offered(pipe, "tkeep"),
            (_, Some([_, empty])) => empty.clone(),
        });
        let value = concatenation(&Vec::from_iter(fields));
        let beat = self.wire("beat", pipe.carried_bits());
        self.subject().section.assigns.push((beat.clone(), value));
        beat
    }

    fn entering(&mut self, pipe: &Pipe, beat: &str, stored: &Stored, leaves: &str) {
        let (end, [valid, ready]) = (&pipe.from, self.offered_handshake(pipe));
        let capacity = pipe.storage().capacity();
        // The flag's own checker shows that a leaving register holds one more.
        let min_capacity = pipe.min_capacity.saturating_sub(pipe.to.has_flag().into());
        let mut checker = (self.checker("entering", ""))
            .parameter("WIDTH", pipe.carried_bits())
            .parameter("CAPACITY", capacity)
            .parameter("MIN_CAPACITY", min_capacity)
            .parameter("CANNOT_WAIT", bit(end.loss().is_some()))
            .connect("source_resetn", RESET)
            .connect("valid", &valid)
            .connect("ready", &ready)
            .connect("beat", beat)
            .connect("leaves", leaves)
            .connect("in_valid", &stored.in_valid)
            .connect("in_ready", &stored.in_ready)
            .connect("in_data", &stored.in_data)
            .connect("stored", &stored.held);
        if pipe.counts_credits() {
            let latency = end.ready_latency();
            checker = (checker.parameter("LATENCY", latency))
                .connect(
                    "credits",
                    self.probe_part(&pipe.name, "sink", "credits", capacity.ilog2() + 1),
                )
                .connect("past_ready", self.probe_part(&pipe.name, "sink", "past_ready", latency));
            if pipe.keeps_promises() {
                let unpromised =
                    self.probe_part(&pipe.name, "sink", "unpromised", capacity.ilog2() + 1);
                checker = checker.parameter("KEEPS_PROMISES", 1).connect("unpromised", unpromised);
            }
        } else if end.ready_latency() > 0 {
            // Then a beat enters whenever it is valid, as it would with no latency.
            let is_ready = format!("{ready} || !{}", self.design.inner_reset());
            self.claim("", "a pipe that keeps no promises of room is always ready", is_ready);
        }
        self.add(checker);
        self.loss(pipe, end, &valid, &format!("{valid} && {ready}"));
    }

    fn leaving(&mut self, pipe: &Pipe, stored: &Stored, ready_cycle: &str, leaves: &str) {
        let (end, [valid, ready]) = (&pipe.to, handshake(&pipe.to));
        let oldest = self.wire("oldest", pipe.carried_bits());
        self.subject().section.assigns.push((oldest.clone(), stored.out_data.clone()));
        let (mut payload, mut beat, mut width) = (Vec::new(), Vec::new(), 0);
        for (role, bits) in pipe.leaving_payload() {
            payload.push(end.signal(role));
            beat.push(shown_at(pipe, &oldest, role, bits));
            width += bits;
        }
        let latency = end.ready_latency();
        let mut checker = (self.checker("leaving", ""))
            .parameter("WIDTH", width)
            .parameter("LATENCY", latency)
            .parameter("IS_AXI", bit(end.speaks(Protocol::AxiStream)))
            .parameter("HAS_VALID", bit(end.uses_valid()))
            .connect("valid", valid)
            .connect("ready", ready)
            .connect("payload", concatenation(&payload))
            .connect("ready_cycle", ready_cycle)
            .connect("leaves", leaves)
            .connect("out_valid", &stored.out_valid)
            .connect("out_ready", &stored.out_ready)
            .connect("beat", concatenation(&beat));
        if latency > 0 {
            checker = checker.connect(
                "past_ready",
                self.probe_part(&pipe.name, "source", "past_ready", latency),
            );
        }
        self.add(checker);
        self.loss(pipe, end, ready_cycle, leaves);
    }

    fn loss(&mut self, pipe: &Pipe, end: &End, is_due: &str, moves: &str) {
        let Some(loss) = end.loss() else { return };
        let mut checker = (self.checker("loss", loss.role()))
            .connect("is_due", is_due)
            .connect("moves", moves)
            .connect("clear", end.signal("clear"))
            .connect("flag", end.signal(loss.role()));
        if loss == Loss::Underflow {
            checker = (checker.parameter("AWAITS_FIRST_BEAT", 1))
                .connect("has_begun", self.probe_part(&pipe.name, "gaps", "begun", 1));
        }
        self.add(checker);
    }
}

pub(super) fn handshake(end: &End) -> [String; 2] {
    end.handshake().map(or_high)
}

/// What a leaving port of this role and width should show of a stored word.
fn shown_at(pipe: &Pipe, word: &str, role: &str, bits: u32) -> String {
    let field = |wanted: &str| {
        let carried = pipe.carried();
        let low: u32 =
            carried.iter().take_while(|(role, _)| *role != wanted).map(|(_, bits)| bits).sum();
        let own = carried.iter().find(|(role, _)| *role == wanted).map_or(0, |(_, bits)| *bits);
        select(word, pipe.carried_bits(), low..low + own)
    };
    match role {
        "tdata" => zero_extended(&field("data"), pipe.ty.bits(), bits),
        "tlast" => field("endofpacket"),
        "tkeep" if pipe.null_bytes() == Some(NullBytes::Passed) => field("keep"),
        "tkeep" => {
            format!("{} ? ~{bits}'d0 >> {} : ~{bits}'d0", field("endofpacket"), field("empty"))
        }
        _ => field(role),
    }
}
