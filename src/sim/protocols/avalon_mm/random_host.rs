//! An Avalon-MM host that makes random reads and writes, in bursts, for a dummy kernel's memory
//! port.

use super::port::AvalonMm;
use crate::sim::harness::Attachment;
use crate::sim::{Circuit, Random};

/// Commands address only this many words, so that the memory stays small. The random values between
/// commands toggle the other address bits.
const WORDS_USED: u64 = 2048;

pub struct RandomHost {
    bus: AvalonMm,
    /// The chance of offering a command in a cycle.
    pub rate: f64,
    is_stalled: bool,
    /// Words of a write burst that are still to go.
    unwritten: u64,
}

impl RandomHost {
    pub fn new(bus: AvalonMm) -> Self {
        Self { bus, rate: 0.0, is_stalled: false, unwritten: 0 }
    }
}

impl Attachment for RandomHost {
    fn reset(&mut self, circuit: &mut Circuit) {
        (self.is_stalled, self.unwritten) = (false, 0);
        self.bus.read.set(circuit, false);
        self.bus.write.set(circuit, false);
    }

    fn drive(&mut self, circuit: &mut Circuit, random: &mut Random) {
        if self.is_stalled {
            return;
        }
        let bus = &self.bus;
        bus.host_wires().for_each(|wire| circuit.set_words(wire.port, random.noise()));
        let offers = random.chance(self.rate);
        let writes =
            self.unwritten > 0 || !bus.read.exists() || (bus.write.exists() && random.chance(0.5));
        bus.read.set(circuit, offers && !writes);
        bus.write.set(circuit, offers && writes);
        if offers && self.unwritten == 0 {
            let span = 1u64.checked_shl(bus.address.port.bits()).unwrap_or(u64::MAX);
            let used = (span / bus.word_bytes()).min(WORDS_USED);
            let longest = random.pick(&[1, 4, bus.max_burst]).min(bus.max_burst).min(used);
            let words = random.range(1..=longest);
            circuit.set(bus.address.port, random.range(0..=used - words) * bus.word_bytes());
            bus.burstcount.set(circuit, words);
            self.unwritten = if writes { words } else { 0 };
        }
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let (reads, writes) = (self.bus.read.is_high(circuit)?, self.bus.write.is_high(circuit)?);
        self.is_stalled = (reads || writes) && self.bus.waitrequest.is_high(circuit)?;
        self.unwritten -= u64::from(writes && !self.is_stalled);
        Ok(())
    }
}
