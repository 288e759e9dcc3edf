//! Random traffic on every port at once.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::SelfTest;
use crate::csr::{REGISTER_BYTES, STATUS};
use crate::design::Csr;
use crate::design::registers::Block;
use crate::sim::interface::Command;
use crate::sim::{Bench, Error, Rng};

/// Chances in a cycle, from a partner that has stopped to one that never stalls.
const RATES: [f64; 6] = [0.0, 0.05, 0.3, 0.6, 0.9, 1.0];
/// The bus is never quieter than this.
const LEAST_BUS_RATE: f64 = 0.3;
/// Enough for reads and writes to meet, and for each to queue behind a stalled response.
const MAX_BACKLOG: usize = 4;

impl SelfTest<'_> {
    /// Each partner changes pace now and then, so that pipes run both full and empty. Some changes
    /// come with a reset in mid-traffic.
    pub(super) fn random_traffic(&mut self, cycles: u64) -> Result<(), Error> {
        let blocks: Vec<_> = self.design.blocks().collect();
        let mut left = cycles;
        while left > 0 {
            if self.bench.rng.random_bool(0.1) {
                self.reset()?;
            }
            let stretch = self.bench.rng.random_range(1..=100 + 2 * self.settling).min(left);
            let command_rate = self.change_pace();
            for _ in 0..stretch {
                let Bench { rigs, rng, .. } = &mut *self.bench;
                if let Some(bus) = rigs.bus.as_mut().filter(|bus| bus.host.backlog() < MAX_BACKLOG)
                    && rng.random_bool(command_rate)
                {
                    bus.host.push(random_command(&bus.csr, &blocks, rng));
                }
                self.bench.step()?;
            }
            left -= stretch;
        }
        Ok(())
    }

    /// Returns the chance of a new bus command in a cycle.
    fn change_pace(&mut self) -> f64 {
        let Bench { rigs, rng, .. } = &mut *self.bench;
        let mut pace = || *RATES.choose(rng).unwrap_or(&1.0);
        rigs.sources().for_each(|source| source.rate = pace());
        rigs.sinks().for_each(|sink| sink.rate = pace());
        for kernel in &mut rigs.kernels {
            (kernel.stand_in.finish_rate, kernel.stand_in.write_rate) = (pace(), pace());
            kernel.conduits.is_noisy = true;
            if let Some(launcher) = &mut kernel.launcher {
                (launcher.start_rate, launcher.ready_rate) = (pace(), pace());
            }
        }
        rigs.bus.iter_mut().for_each(|bus| bus.host.set_rate(pace().max(LEAST_BUS_RATE)));
        pace().max(LEAST_BUS_RATE)
    }
}

/// Mostly aimed at registers that exist, but with any direction, data and byte enables.
fn random_command(csr: &Csr, blocks: &[Block], rng: &mut Rng) -> Command {
    let (version, block) = (csr.version, blocks[rng.random_range(0..blocks.len())]);
    let counter = version.finish_counter.unwrap_or(STATUS);
    let (offset, write_chance) = match rng.random_range(0..10) {
        0 | 1 => (version.start, 0.9),
        2 | 3 => (STATUS, 0.1),
        4 => (counter + rng.random_range(0..2 * REGISTER_BYTES as u64), 0.1),
        5..=7 if block.used_bytes > version.arguments => {
            (rng.random_range(version.arguments..=block.used_bytes), 0.6)
        }
        5..=8 => (rng.random_range(0..=block.used_bytes), 0.6),
        _ => (rng.random_range(0..csr.span()), 0.5),
    };
    let all_lanes = csr.all_lanes();
    let lanes = [all_lanes, all_lanes, 0x0f, 0xf0, rng.random(), rng.random()];
    Command {
        word: (block.base + offset) % csr.span() / csr.word_bytes,
        byteenable: lanes[rng.random_range(0..lanes.len())] & all_lanes,
        writedata: rng.random_bool(write_chance).then(|| rng.random()),
    }
}
