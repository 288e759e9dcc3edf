//! A drawn module's ends of pipes. Each moves one value, as a packet of its own.

use num_bigint::BigUint;

use super::wiring::Signal;
use super::{Module, only_while};
use crate::testing::random::legalize::pipe::Payload;

pub struct StreamEnd<'a> {
    /// The prefix of its signals.
    pub port: &'a str,
    pub payload: &'a Payload,
    pub is_axi: bool,
    pub has_ready: bool,
    pub beat: &'a BigUint,
    /// The test is at the other end, and no beat can be lost or made up on the way.
    pub is_tested: bool,
}

impl StreamEnd<'_> {
    fn name(&self, role: &str) -> String {
        format!("{}_{}{role}", self.port, if self.is_axi { "t" } else { "" })
    }

    fn data(&self) -> Signal {
        let data = Signal::typed(self.name("data"), &self.payload.ty);
        if self.is_axi { data.padded_to_bytes() } else { data }
    }

    /// Each with whether it is all ones or all zeros, in a packet of one full beat.
    fn sidebands(&self) -> Vec<(Signal, bool)> {
        let symbols = self.payload.ty.bits() / self.payload.symbol_bits();
        let (marks, (role, bits)): (&[_], _) = match self.is_axi {
            true => (&["last"], ("keep", symbols)),
            false => {
                (&["startofpacket", "endofpacket"], ("empty", symbols.next_power_of_two().ilog2()))
            }
        };
        let marks = marks.iter().filter(|_| self.payload.packets == Some(true));
        let count = (self.payload.uses_empty == Some(true))
            .then(|| (Signal::plain(self.name(role), bits), self.is_axi));
        marks.map(|mark| (Signal::bit(self.name(mark)), true)).chain(count).collect()
    }
}

impl Module<'_> {
    pub fn read_stream(&mut self, end: &StreamEnd<'_>) {
        self.has_only_tested_pipes &= end.is_tested;
        let mut checks = vec![self.is_right(&end.data(), end.beat)];
        for (signal, is_all_ones) in end.sidebands() {
            if !self.wiring.leaves_out() {
                let wire = self.wiring.input(&signal);
                checks.push(format!("{}{wire}", if is_all_ones { "&" } else { "~|" }));
            }
        }
        if self.is_cluster() {
            return self.item_checks.extend(checks);
        }
        let valid = self.wiring.input(&Signal::bit(end.name("valid")));
        if end.has_ready {
            self.wiring.constant(&Signal::bit(end.name("ready")), end.is_tested);
        }
        if end.is_tested {
            let was_right = self.flip_flop(&valid, &checks.join(" && "));
            self.wiring.checks.push(was_right);
        }
    }

    pub fn write_stream(&mut self, end: &StreamEnd<'_>) {
        self.has_only_tested_pipes &= end.is_tested;
        let is_due = if self.is_cluster() { "_is_due".into() } else { self.offer(end) };
        self.wiring.output(&end.data(), &only_while(&is_due, &end.data(), end.beat));
        for (signal, is_all_ones) in end.sidebands() {
            self.wiring.constant(&signal, is_all_ones);
        }
    }

    /// Offers one beat if the test takes it, and returns the valid.
    fn offer(&mut self, end: &StreamEnd<'_>) -> String {
        let ready = end.has_ready.then(|| self.wiring.input(&Signal::bit(end.name("ready"))));
        let valid = match ready.filter(|_| end.is_tested) {
            Some(ready) => {
                format!("_go && !{}", self.flip_flop(&format!("_go && {ready}"), "1'b1"))
            }
            None => "1'b0".into(),
        };
        self.wiring.output(&Signal::bit(end.name("valid")), &valid);
        valid
    }
}
