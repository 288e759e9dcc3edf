//! Predicts the beats that leave a repacker, which removes null bytes for an end that has `empty`.

use crate::sim::protocols::stream::Framing;

/// Gathers kept bytes into whole beats.
pub struct Repacking {
    beat_bytes: usize,
    /// The bytes of the unfinished beat. A full beat waits, since it may be its packet's last.
    gathered: Vec<u8>,
    in_packet: bool,
}

impl Repacking {
    pub fn new(beat_bytes: u32) -> Self {
        Self { beat_bytes: beat_bytes as usize, gathered: Vec::new(), in_packet: false }
    }

    pub fn reset(&mut self) {
        self.gathered.clear();
        self.in_packet = false;
    }

    /// Adds an entering beat, and calls `finish` for each leaving beat that it completes: at most
    /// two.
    pub fn enter(
        &mut self,
        data: impl Iterator<Item = u64>,
        keep: &[u64],
        is_last: bool,
        mut finish: impl FnMut(&[u8], Framing),
    ) {
        for (lane, byte) in data.flat_map(u64::to_le_bytes).take(self.beat_bytes).enumerate() {
            if keep[lane / 64] >> (lane % 64) & 1 == 1 {
                if self.gathered.len() == self.beat_bytes {
                    self.finish_beat(false, &mut finish);
                }
                self.gathered.push(byte);
            }
        }
        if is_last && !self.gathered.is_empty() {
            self.finish_beat(true, &mut finish);
        }
    }

    fn finish_beat(&mut self, ends: bool, finish: &mut impl FnMut(&[u8], Framing)) {
        let empty = (self.beat_bytes - self.gathered.len()) as u32;
        self.gathered.resize(self.beat_bytes, 0);
        finish(&self.gathered, Framing { starts: !self.in_packet, ends, empty });
        self.gathered.clear();
        self.in_packet = !ends;
    }
}
