//! Starts a module twice, to see how it reports the end of a run. A `done` that stays high looks like
//! a pulse in the list of ports, but would end the next run at once.

use super::{Trial, clock_or_reset, compile};
use crate::engine::power_on::Adjustable;
use crate::import::draft::Draft;
use crate::import::module::Module;
use crate::import::port::Port;
use crate::import::recognise::vocabulary::{ENABLE, READY, VALID};
use crate::verilog::logic::Word;

const MAX_CYCLES: u64 = 20_000;
/// Bounds the time for a large module.
const MAX_OPERATIONS: u64 = 40_000_000;

/// How an output behaves, if it is high once a run has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It is high for one cycle of each run, this many after the start.
    Pulse(usize),
    /// It is low in the cycle after the start, and then rises and stays high.
    Level(usize),
    /// It is high from the cycle after the start, so the runs took no time, or never began.
    Immediate,
    /// It does not mark the end of each run in a way that the shell can follow.
    Other,
    /// The module could not be simulated, or no run ended.
    Unknown,
}

impl Ending {
    /// The cycle in which it rises, counted from the start.
    pub fn cycle(self) -> Option<usize> {
        match self {
            Self::Pulse(cycle) | Self::Level(cycle) => Some(cycle),
            Self::Immediate => Some(1),
            Self::Other | Self::Unknown => None,
        }
    }
}

/// `ends` has each output to watch, with its level once a run has ended.
pub fn endings(
    module: &Module,
    draft: &Draft<'_>,
    start: &Port,
    ends: &[(&Port, bool)],
) -> Vec<Ending> {
    // Every stream flows, and each other vector is a small number, which is a short run if it is a
    // count.
    let design = compile(module, |port| {
        let watched = ends.iter().position(|(end, _)| end.name == port.name);
        match (clock_or_reset(draft, port), watched) {
            (Some(signal), _) => signal,
            (_, Some(bit)) => format!("watched[{bit}]"),
            _ if port.name == start.name => "start".into(),
            _ if !port.is_input() => String::new(),
            _ if port.bits() > 1 => "3".into(),
            _ if [VALID, READY, ENABLE].iter().any(|words| port.has(words)) => "1".into(),
            _ => "0".into(),
        }
    });
    let ending = |bit: usize| Watch::new(design.as_ref()?, bit, ends[bit].1)?.ending();
    (0..ends.len()).map(|bit| ending(bit).unwrap_or(Ending::Unknown)).collect()
}

/// A trial in which one output is watched.
struct Watch {
    trial: Trial,
    /// Its bit of `watched`, and its level once a run has ended.
    bit: usize,
    level: bool,
    max_cycles: u64,
}

impl Watch {
    fn new(design: &Adjustable, bit: usize, level: bool) -> Option<Self> {
        let max_cycles = MAX_CYCLES.min(MAX_OPERATIONS / design.size.max(1));
        Some(Self { trial: Trial::new(design, Word::ZERO)?, bit, level, max_cycles })
    }

    /// Runs one cycle, and returns whether the output is at that level.
    fn cycle(&mut self, resetn: bool, start: bool) -> Option<bool> {
        let Word { bits, unknown } = self.trial.cycle(resetn, start)?;
        let is_set = |word: u64| word >> self.bit & 1 == 1;
        Some(!is_set(unknown) && is_set(bits) == self.level)
    }

    /// The watched bit in each cycle from a start until well after the end of that run.
    fn run(&mut self) -> Option<Vec<bool>> {
        let mut trace = vec![self.cycle(true, true)?, self.cycle(true, false)?];
        let is_instant_pulse = trace == [true, false];
        while trace.last() == Some(&false) && (trace.len() as u64) < self.max_cycles {
            trace.push(self.cycle(true, false)?);
        }
        if trace.last() == Some(&false) {
            return is_instant_pulse.then_some(trace);
        }
        for _ in 0..2 * trace.len() + 64 {
            trace.push(self.cycle(true, false)?);
        }
        Some(trace)
    }

    fn ending(&mut self) -> Option<Ending> {
        let mut is_high_when_idle = false;
        for cycle in 0..24 {
            is_high_when_idle = self.cycle(cycle >= 8, false)?;
        }
        let runs = [self.run()?, self.run()?];
        let is_pulse = |trace: &Vec<bool>| trace.iter().filter(|&&high| high).count() == 1;
        let is_level = |trace: &Vec<bool>| trace[1..].is_sorted() && trace.last() == Some(&true);
        let first_high = |from| (from..runs[1].len()).find(|&cycle| runs[1][cycle]).unwrap_or(0);
        Some(match runs[1][1] {
            _ if !is_high_when_idle && runs.iter().all(is_pulse) => Ending::Pulse(first_high(0)),
            // It fell, and never rose again.
            _ if is_high_when_idle && is_pulse(&runs[0]) => Ending::Unknown,
            _ if !runs.iter().all(is_level) => Ending::Other,
            false => Ending::Level(first_high(1)),
            true => Ending::Immediate,
        })
    }
}
