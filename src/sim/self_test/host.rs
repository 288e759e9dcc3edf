//! A host that keeps csr pipes and clusters busy, which random accesses alone would seldom do.
//!
//! It asks the scoreboards what is due, where a real one would poll.

use super::SelfTest;
use super::registers::{Controls, whole_word};
use crate::design::Design;
use crate::design::end::Side;
use crate::sim::Error;
use crate::sim::interface::Command;
use crate::sim::rigs::Rigs;
use crate::value::MAX_BITS;

/// The most items in a run whose length the host chooses.
const MAX_ITEMS: u64 = 20;
/// On either bus, a command takes no longer than this on average.
const COMMAND_CYCLES: u64 = 4;

/// What the host sees to.
#[derive(Clone, Copy)]
pub struct Service {
    pub writes: bool,
    pub reads: bool,
    pub launches: bool,
}

/// The cycles in which the host gets round to everything once, and each cluster passes an item on.
pub fn service_cycles(design: &Design) -> u64 {
    let flags = design.csr_ends().filter(|end| end.flag.is_some()).count() as u64;
    let clusters = design.kernels.iter().filter_map(|kernel| {
        let words = kernel.count_argument().map_or(0, |count| count.ty.bytes() as u64 / 4 + 2);
        Some(u64::from(kernel.cluster.as_ref()?.latency) + (words + 2) * COMMAND_CYCLES)
    });
    let segments = design.board.as_ref().map_or(0, |_| design.blocks().count() as u64);
    (2 * flags + segments) * COMMAND_CYCLES + clusters.sum::<u64>()
}

impl SelfTest<'_> {
    /// Queues a round of commands, if the last is over.
    pub(super) fn serve(&mut self, service: Service) {
        let (Rigs { bus, kernels, .. }, random) =
            (&mut self.bench.rigs, &mut self.bench.harness.random);
        for rig in kernels.iter_mut().filter(|rig| rig.cluster.is_some()) {
            rig.conduits.is_noisy = true;
            rig.launcher
                .iter_mut()
                .for_each(|launcher| launcher.start_rate = f64::from(u8::from(service.launches)));
        }
        let (Some(bus), Some(csr)) =
            (bus.as_mut().filter(|bus| bus.host.pending() == 0), &self.design.csr)
        else {
            return;
        };
        for end in &self.csr_ends {
            let Some(flag) = end.flag.as_ref().filter(|flag| !bus.scoreboard.file.is_set(flag))
            else {
                continue;
            };
            let (is_wanted, data) = match end.end.side {
                Side::Entering => (service.writes, Some(random.word())),
                Side::Leaving => (service.reads, None),
            };
            if is_wanted {
                let byte = random.range(end.data.address..end.data.end());
                bus.push(whole_word(csr, byte, data));
                bus.push(whole_word(csr, flag.address, Some(1)));
            }
        }
        for rig in
            kernels.iter().filter(|rig| service.launches && rig.cluster.is_some() && !rig.has_run())
        {
            if let Some(register) =
                rig.kernel.count_argument().and_then(|count| count.register.as_ref())
            {
                let mut count = [0; MAX_BITS as usize / 8];
                count[0] = random.range(0..=MAX_ITEMS) as u8;
                let bytes = register.address..register.end();
                Command::for_bytes(csr.word_bytes, bytes, Some(&count[..register.ty.bytes()]))
                    .for_each(|write| bus.push(write));
            }
            rig.kernel
                .control_base()
                .into_iter()
                .for_each(|base| bus.push(Controls::new(csr, base).start));
        }
    }

    pub(super) fn finish_service(&mut self) -> Result<(), Error> {
        self.serve(Service { writes: false, reads: false, launches: false });
        if self.bench.rigs.bus.is_some() {
            self.bench.finish_commands()?;
        }
        Ok(())
    }
}
