//! The beats that an endless source invents.

use super::beats::Framing;
use super::port::StreamPort;
use crate::engine::words::low_ones;
use crate::sim::{Circuit, Random};

/// The chance that a beat is its packet's last.
const END_RATE: f64 = 0.25;

#[derive(Clone, Debug, Default)]
pub struct RandomBeats {
    /// The chance that a beat's `tkeep` has any pattern at all. Otherwise the null bytes are the top
    /// ones of a last beat, which may be all of them.
    pub hole_rate: f64,
    /// The open packet has had such a beat.
    has_hole: bool,
}

impl RandomBeats {
    /// Drives a beat that keeps the protocol. `empty` is noise where nobody may read it.
    pub fn drive(
        &mut self,
        port: &StreamPort,
        starts: bool,
        circuit: &mut Circuit,
        random: &mut Random,
    ) {
        circuit.set_words(port.data.port, random.noise());
        self.has_hole &= !starts;
        // A hole slows the rest of its packet, which must not outlast the phase that wanted holes.
        let ends = random.chance(END_RATE) || (self.has_hole && self.hole_rate <= 0.0);
        let empty = random.range(0..port.symbols);
        port.set_framing(Framing { starts, ends, empty: if ends { empty } else { 0 } }, circuit);
        if !port.has_keep() {
            if !ends {
                port.tail.set_words(circuit, random.noise());
            }
        } else if random.chance(self.hole_rate) {
            self.has_hole = true;
            drive_any_keep(port, circuit, random);
        } else if ends && random.chance(END_RATE) {
            port.tail.set(circuit, false);
        }
    }
}

/// Noise alone would never give a wide beat the patterns at which a repacker changes its course.
fn drive_any_keep(port: &StreamPort, circuit: &mut Circuit, random: &mut Random) {
    let (keep, lane) = (&port.tail, random.range(0..port.symbols));
    let one_lane = low_ones(lane).zip(low_ones(lane + 1)).map(|(below, through)| below ^ through);
    match random.range(0..8) {
        0 => keep.set(circuit, false),
        1 => keep.set_words(circuit, one_lane),
        2 => keep.set_words(circuit, one_lane.map(|word| !word)),
        3 => keep.set_words(circuit, low_ones(lane)),
        4 => keep.set_words(circuit, low_ones(lane).map(|word| !word)),
        _ => keep.set_words(circuit, random.noise()),
    }
}
