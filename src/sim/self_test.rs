//! The shell's self-test: traffic against stand-in kernels, judged by the bench's checkers and scoreboards.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::checkers::AvalonStChecker;
use super::interface::Command;
use super::rigs::PipeRig;
use super::signals::bytes_of;
use super::{Bench, Error, Rng};
use crate::Value;
use crate::design::{Csr, Design, Kernel};
use crate::host::{Bus, Driver};
use crate::text::counted;

pub const DEFAULT_CYCLES: u64 = 5000;
/// However short the test, it fills pipes of up to this many beats.
const ALWAYS_FILLED: u64 = 4096;
/// A counter this wide saturates quickly enough to try.
const MAX_SATURATED_BITS: u32 = 10;
/// Chances in a cycle, from a partner that has stopped to one that never stalls.
const RATES: [f64; 6] = [0.0, 0.05, 0.3, 0.6, 0.9, 1.0];

#[derive(Debug, Default)]
pub struct Report {
    pub cycles: u64,
    pub runs: u64,
    pub beats: u64,
    pub accesses: u64,
    /// What the test was too short to show.
    pub notes: Vec<String>,
}

/// Runs on a bench around `<name>_shell`. `cycles` is the length of the random part.
pub fn run(design: &Design, bench: &mut Bench, cycles: u64) -> Result<Report, Error> {
    bench.rigs.sources().for_each(|source| source.is_endless = true);
    bench.rigs.sinks().for_each(|sink| sink.wanted = Some(0));
    let latencies =
        design.pipes.iter().map(|pipe| pipe.from.ready_latency() + pipe.to.ready_latency());
    let settling = u64::from(latencies.max().unwrap_or(0)) + 8;
    let mut test = SelfTest { design, bench, settling, report: Report::default() };
    let fullest = cycles.max(ALWAYS_FILLED);
    test.bench.reset()?;
    test.full_rate()?;
    test.reset()?;
    test.fill_and_drain(ALWAYS_FILLED)?;
    if let Some(csr) = &design.csr {
        test.launch_through_the_driver()?;
        test.coincidences(csr)?;
        test.saturate_a_counter(csr)?;
    }
    test.random_traffic(cycles)?;
    // Again with no reset between, since a pipe that has leaked its room loses no beat.
    test.drain()?;
    test.fill_and_drain(fullest)?;
    for pipe in design.pipes.iter().filter(|pipe| u64::from(pipe.min_capacity) > fullest) {
        let (name, all) = (&pipe.name, pipe.min_capacity);
        test.report.notes.push(format!("pipe `{name}` was filled to {fullest} beats only; `--cycles {all}` checks its whole capacity"));
    }
    test.tally();
    Ok(Report {
        cycles: test.bench.cycle(),
        accesses: test.bench.bus_reads() + test.bench.bus_writes(),
        ..test.report
    })
}

struct SelfTest<'a> {
    design: &'a Design,
    bench: &'a mut Bench,
    /// Cycles in which a change of pace reaches both ends of every pipe.
    settling: u64,
    report: Report,
}

impl SelfTest<'_> {
    /// The pipes with a stream at both ends, and those ends.
    fn streams(&self) -> impl Iterator<Item = (&PipeRig, [&AvalonStChecker; 2])> {
        self.bench
            .rigs
            .pipes
            .iter()
            .filter_map(|rig| Some((rig, [rig.entering.as_ref()?, rig.leaving.as_ref()?])))
    }

    fn set_rates(&mut self, sources: f64, sinks: f64) {
        self.bench.rigs.sources().for_each(|source| source.rate = sources);
        self.bench.rigs.sinks().for_each(|sink| sink.rate = sinks);
    }

    fn set_finish_rate(&mut self, rate: f64) {
        self.bench.rigs.stand_ins().for_each(|stand_in| stand_in.finish_rate = rate);
    }

    /// One cycle. The scoreboard judges what a read gives, so nothing waits for it.
    fn step_with(&mut self, command: Option<Command>) -> Result<(), Error> {
        if let Some(bus) = &mut self.bench.rigs.bus {
            bus.host.responses.clear();
            bus.host.commands.extend(command);
        }
        self.bench.step()
    }

    fn tally(&mut self) {
        self.report.beats += self.streams().map(|(_, [_, leaving])| leaving.beats).sum::<u64>();
        self.report.runs +=
            self.bench.rigs.kernels.iter().map(|rig| rig.checker.finishes).sum::<u64>();
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.tally();
        self.bench.reset()
    }

    fn fail_if(&self, fault: Option<String>) -> Result<(), Error> {
        fault.map_or(Ok(()), |message| Err(self.bench.violation(message)))
    }

    /// With no stall at either end, a beat moves in every cycle.
    fn full_rate(&mut self) -> Result<(), Error> {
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
    fn fill_and_drain(&mut self, most: u64) -> Result<(), Error> {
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
    fn drain(&mut self) -> Result<(), Error> {
        self.set_rates(0.0, 1.0);
        let fullest = self.streams().map(|(rig, _)| rig.scoreboard.held()).max().unwrap_or(0);
        self.bench.idle(fullest as u64 + self.settling)?;
        let stuck = self.streams().find(|(rig, _)| rig.scoreboard.held() > 0);
        self.fail_if(stuck.map(|(rig, _)| {
            format!("pipe `{}` has lost {}", rig.pipe.name, counted(rig.scoreboard.held(), "beat"))
        }))
    }

    /// The real driver queues more runs than there are slots, and must account for each.
    fn launch_through_the_driver(&mut self) -> Result<(), Error> {
        const LAUNCHES: u64 = 3;
        let mut driver = Driver::connect(&mut *self.bench, self.design.register_map())?;
        for (index, kernel) in self.design.kernels.iter().enumerate() {
            let mut args = Vec::new();
            for _ in 0..LAUNCHES {
                args = random_arguments(kernel, &mut driver.bus_mut().rng);
                driver.launch(&kernel.name, &args)?;
            }
            let counted = driver.wait(&kernel.name)?;
            let bench = driver.bus();
            let seen = kernel.args.iter().zip(&bench.rigs.kernels[index].checker.arguments);
            let is_right = seen
                .map(|(arg, words)| arg.ty.decode(&bytes_of(words)))
                .eq(args.into_iter().map(|(_, value)| value));
            if counted != LAUNCHES || !is_right {
                let message = format!(
                    "{LAUNCHES} launches of kernel `{}` gave {counted} finishes, or the wrong arguments",
                    kernel.name
                );
                return Err(bench.violation(message));
            }
        }
        Ok(())
    }

    /// Each kind of access, with and without `done` in its cycle, while the kernel is idle, running
    /// and busy. Every kernel has the same control module, so the first will do.
    fn coincidences(&mut self, csr: &Csr) -> Result<(), Error> {
        let (base, version) = (self.design.kernels[0].base, csr.version);
        let command = |offset: u64, writedata| Command {
            word: (base + offset) / csr.word_bytes,
            byteenable: csr.all_lanes(),
            writedata,
        };
        let [status, counter] =
            [version.status, version.finish_counter].map(|offset| command(offset, None));
        let start = command(version.start, Some(1));
        for (starts, done) in (0..=2).flat_map(|starts| [(starts, false), (starts, true)]) {
            let argument = command(version.arguments, Some(self.bench.rng.random()));
            for access in [start, counter, status, argument] {
                let before = std::iter::repeat_n((start, false), starts);
                let after = [
                    (status, false),
                    (counter, false),
                    (status, true),
                    (status, true),
                    (counter, true),
                ];
                for (command, done) in before.chain([(access, done)]).chain(after) {
                    self.set_finish_rate(f64::from(u8::from(done)));
                    self.step_with(Some(command))?;
                }
            }
        }
        self.bench.idle(self.settling)
    }

    /// More runs finish than the counter can hold.
    fn saturate_a_counter(&mut self, csr: &Csr) -> Result<(), Error> {
        if csr.finish_counter_bits > MAX_SATURATED_BITS {
            return Ok(());
        }
        let kernel = &self.design.kernels[0];
        self.set_finish_rate(1.0);
        for _ in 0..(1 << csr.finish_counter_bits) + 2 {
            self.bench.write(kernel.base + csr.version.start, &[1])?;
        }
        self.bench.read(kernel.base + csr.version.finish_counter, &mut [0])
    }

    /// Each partner changes pace now and then, so that pipes run both full and empty. Some changes
    /// come with a reset in mid-traffic.
    fn random_traffic(&mut self, cycles: u64) -> Result<(), Error> {
        let mut left = cycles;
        while left > 0 {
            if self.bench.rng.random_bool(0.1) {
                self.reset()?;
            }
            let Bench { rigs, rng, .. } = &mut *self.bench;
            let stretch = rng.random_range(1..=100 + 2 * self.settling).min(left);
            let mut pace = || *RATES.choose(rng).unwrap_or(&1.0);
            rigs.sources().for_each(|source| source.rate = pace());
            rigs.sinks().for_each(|sink| sink.rate = pace());
            rigs.stand_ins().for_each(|stand_in| stand_in.finish_rate = pace());
            let bus_rate = pace().max(0.3);
            for _ in 0..stretch {
                let rng = &mut self.bench.rng;
                let csr = self.design.csr.as_ref().filter(|_| rng.random_bool(bus_rate));
                let command = csr.map(|csr| random_command(self.design, csr, rng));
                self.step_with(command)?;
            }
            left -= stretch;
        }
        Ok(())
    }
}

fn random_arguments<'k>(kernel: &'k Kernel, rng: &mut Rng) -> Vec<(&'k str, Value)> {
    let mut random_bytes = |length: usize| (0..length).map(|_| rng.random()).collect::<Vec<u8>>();
    kernel
        .args
        .iter()
        .map(|arg| (arg.name.as_str(), arg.ty.decode(&random_bytes(arg.ty.bytes()))))
        .collect()
}

/// Mostly aimed at registers that exist, but with any direction, data and byte enables.
fn random_command(design: &Design, csr: &Csr, rng: &mut Rng) -> Command {
    let kernel = &design.kernels[rng.random_range(0..design.kernels.len())];
    let version = csr.version;
    let (address, write_chance) = match rng.random_range(0..10) {
        0 | 1 => (kernel.base + version.start, 0.9),
        2 | 3 => (kernel.base + version.status, 0.1),
        4 => (kernel.base + version.finish_counter, 0.1),
        5..=8 => (kernel.base + rng.random_range(version.arguments..=kernel.used_bytes), 0.6),
        _ => (rng.random_range(0..csr.span()), 0.5),
    };
    let all_lanes = csr.all_lanes();
    let lanes = [all_lanes, all_lanes, 0x0f, 0xf0, rng.random(), rng.random()];
    Command {
        word: address % csr.span() / csr.word_bytes,
        byteenable: lanes[rng.random_range(0..lanes.len())] & all_lanes,
        writedata: rng.random_bool(write_chance).then(|| rng.random()),
    }
}

#[cfg(test)]
mod tests;
