//! Each stream pipe's rate and capacity.

use super::SelfTest;
use crate::sim::Error;
use crate::sim::checkers::AvalonStChecker;
use crate::sim::rigs::PipeRig;
use crate::text::counted;

impl SelfTest<'_> {
    /// The pipes with a stream at both ends, and those ends.
    pub(super) fn streams(&self) -> impl Iterator<Item = (&PipeRig, [&AvalonStChecker; 2])> {
        self.bench
            .rigs
            .pipes
            .iter()
            .filter_map(|rig| Some((rig, [rig.entering.as_ref()?, rig.leaving.as_ref()?])))
    }

    pub(super) fn set_rates(&mut self, sources: f64, sinks: f64) {
        self.bench.rigs.sources().for_each(|source| source.rate = sources);
        self.bench.rigs.sinks().for_each(|sink| sink.rate = sinks);
    }

    /// With no stall at either end, a beat moves in every cycle.
    pub(super) fn full_rate(&mut self) -> Result<(), Error> {
        self.set_rates(1.0, 1.0);
        self.bench.idle(self.settling)?;
        for _ in 0..4 * self.settling {
            self.bench.step()?;
            let stalled = self.streams().find(|(_, ends)| ends.iter().any(|end| !end.moves()));
            self.fail_if(stalled.map(|(rig, _)| {
                format!("pipe `{}` does not sustain a beat a cycle", rig.pipe.name)
            }))?;
        }
        Ok(())
    }

    /// With nobody reading, each pipe takes its `min_capacity`, up to `most` beats. Then it runs at
    /// full rate from there.
    pub(super) fn fill_and_drain(&mut self, most: u64) -> Result<(), Error> {
        let deepest = self
            .design
            .pipes
            .iter()
            .map(|pipe| u64::from(pipe.storage().capacity()))
            .max()
            .unwrap_or(0);
        self.set_rates(1.0, 0.0);
        self.bench.idle(deepest.min(most) + 2 * self.settling)?;
        let short = self.streams().find_map(|(rig, _)| {
            let (held, promised) = (rig.scoreboard.held() as u64, u64::from(rig.pipe.min_capacity));
            (held < promised.min(most)).then(|| {
                format!(
                    "pipe `{}` holds {}, but its `min_capacity` is {promised}",
                    rig.pipe.name,
                    counted(held, "beat")
                )
            })
        });
        self.fail_if(short)?;
        self.full_rate()?;
        self.drain()
    }

    /// Whatever has entered comes out.
    pub(super) fn drain(&mut self) -> Result<(), Error> {
        self.set_rates(0.0, 1.0);
        let fullest = self.streams().map(|(rig, _)| rig.scoreboard.held()).max().unwrap_or(0);
        self.bench.idle(fullest as u64 + self.settling)?;
        let stuck = self.streams().find(|(rig, _)| rig.scoreboard.held() > 0);
        self.fail_if(stuck.map(|(rig, _)| {
            format!("pipe `{}` has lost {}", rig.pipe.name, counted(rig.scoreboard.held(), "beat"))
        }))
    }
}
