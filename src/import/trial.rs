//! Starts a module twice on the embedded engine, to see how it reports the end of a run. A `done` that
//! stays high looks like a pulse in the list of ports, but would end the next run at once.

use std::sync::Arc;

use super::draft::{Draft, Join};
use super::module::Module;
use super::port::Port;
use super::recognise::vocabulary::{ENABLE, READY, VALID};
use crate::engine::power_on::{Adjustable, Contents, Inspectable, Start};
use crate::engine::signals::{CLOCK, RESET, Values};
use crate::engine::{Engine, Job};
use crate::verilog::Source;
use crate::verilog::logic::Word;

const TOP: &str = "cragen$trial";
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
    let mut sources = module.sources.clone();
    sources.push(Source::generated("trial.v", bench(module, draft, start, ends)));
    let job = Job { top: TOP, sources: &sources, probes: &[] };
    let design = Adjustable::compile(&job, Engine::Embedded, &[]).ok();
    let ending = |index| Trial::new(design.as_ref()?, index)?.ending();
    (0..ends.len()).map(|index| ending(index).unwrap_or(Ending::Unknown)).collect()
}

/// Every stream flows, and each other vector is a small number, which is a short run if it is a count.
fn bench(module: &Module, draft: &Draft<'_>, start: &Port, ends: &[(&Port, bool)]) -> String {
    let domain = draft.joins().filter_map(|(port, join)| match join {
        Join::Text(text) if [CLOCK, RESET].contains(&text.trim_start_matches('~')) => {
            Some((*port, text.clone()))
        }
        _ => None,
    });
    let mut joined = Vec::from_iter(domain.chain([(start, "start".into())]));
    let watched = ends.iter().enumerate();
    joined.extend(watched.clone().map(|(index, &(port, _))| (port, format!("raw[{index}]"))));
    let connection = |port: &Port| {
        let own = joined.iter().find(|(other, _)| other.name == port.name);
        let value = match own {
            Some((_, text)) => text,
            None if !port.is_input() => "",
            None if port.bits() > 1 => "3",
            None if [VALID, READY, ENABLE].iter().any(|words| port.has(words)) => "1",
            None => "0",
        };
        format!(".\\{} ({value})", port.name)
    };
    let connections = Vec::from_iter(module.ports.iter().map(connection)).join(", ");
    let parameters = module.parameters.iter().map(|(name, value)| format!(".\\{name} ({value})"));
    let inverted: u64 = watched.map(|(index, &(_, level))| u64::from(!level) << index).sum();
    format!(
        "module {TOP} (input wire {CLOCK}, {RESET}, start, output wire [63:0] ended);
           wire [63:0] raw;
           assign ended = raw ^ 64'd{inverted};
           \\{} #({}) tried ({connections});
         endmodule",
        module.name,
        Vec::from_iter(parameters).join(", ")
    )
}

struct Trial {
    simulator: Box<dyn Inspectable>,
    values: Values,
    /// The words of the clock, the reset, `start` and `ended`.
    words: [usize; 4],
    /// The bit of `ended` to watch.
    index: usize,
    max_cycles: u64,
}

impl Trial {
    fn new(design: &Adjustable, index: usize) -> Option<Self> {
        let zeros: Contents = Arc::new(|_| Word::ZERO);
        let contents = vec![zeros; design.registers.len()];
        let start = Start { contents, is_symbolic: false, has_checks: false };
        let layout = &design.ordinary.layout;
        let [clock, reset, begin, ended] =
            [CLOCK, RESET, "start", "ended"].map(|name| Some(layout.find(name)?.first_word()));
        Some(Self {
            simulator: (design.start)(&start).ok()?,
            values: Values::new(layout),
            words: [clock?, reset?, begin?, ended?],
            index,
            max_cycles: MAX_CYCLES.min(MAX_OPERATIONS / design.size.max(1)),
        })
    }

    /// Runs one cycle, and returns the watched bit as it is just before the clock rises.
    fn cycle(&mut self, resetn: bool, start: bool) -> Option<bool> {
        let ([inputs @ .., ended], mut seen) = (self.words, false);
        for clock in [false, true] {
            for (word, level) in inputs.into_iter().zip([clock, resetn, start]) {
                self.values.bits[word] = level.into();
                self.values.new_inputs.push(word);
            }
            self.simulator.settle(&mut self.values).ok()?;
            self.values.new_inputs.clear();
            self.values.new_outputs.clear();
            let ones = self.values.bits[ended] & !self.values.unknown[ended];
            seen |= !clock && ones >> self.index & 1 == 1;
        }
        Some(seen)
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
