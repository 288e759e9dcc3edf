//! Checks that a cluster's `results` are complete when its run ends.
//!
//! With too low a `latency` they miss the last items, which a test does not notice if those leave
//! them as they were. So the module runs alone, and is watched for a while after that end.

use super::Verdict;
use super::module::{Module, Trace};
use super::stimulus::{Data, MAX_EXTRA_LATENCY, Run, with_words};
use crate::design::cluster::{Cluster, Items};
use crate::design::pipe::SLOT_TURNAROUND;
use crate::design::ports::{Direction, Port};
use crate::design::result::RunResult;
use crate::design::{Design, Kernel};
use crate::sim::Error;
use crate::sim::monitors::{Batch, ItemMonitor};

/// For each of the monitor's batches.
const RUNS: u64 = 12;
/// A longer run is cut short.
const MAX_ITEMS: u64 = 256;

pub struct RunProbe<'a> {
    kernel: &'a Kernel,
    cluster: &'a Cluster,
    monitor: &'a ItemMonitor,
    /// Each result, followed by its valid if it has one.
    outputs: Vec<Port>,
    /// The fewest cycles from a run's last item to its end.
    due: u32,
}

/// What the shell would hold of one result. `None` is unknown.
#[derive(PartialEq)]
struct Captured {
    before_run: Option<u64>,
    /// If the run ended in each cycle from the earliest on.
    at_end: Vec<Option<u64>>,
}

impl<'a> RunProbe<'a> {
    pub fn new(
        design: &Design,
        kernel: &'a Kernel,
        cluster: &'a Cluster,
        monitor: &'a ItemMonitor,
    ) -> Self {
        let ports = |result: &RunResult| {
            let valid = Port::new(result.valid_port(), Direction::Output, 1);
            let value = Port::typed(result.port(), Direction::Output, &result.ty);
            [value].into_iter().chain(result.has_valid.then_some(valid))
        };
        let due = match design.exit_fifo(kernel) {
            Some(_) => cluster.latency + SLOT_TURNAROUND,
            None => cluster.stages() + 1,
        };
        let outputs = kernel.results.iter().flat_map(ports).collect();
        Self { kernel, cluster, monitor, outputs, due }
    }

    pub fn verdict(&self, module: &mut dyn Module) -> Result<Option<Verdict>, Error> {
        if self.outputs.is_empty() {
            return Ok(None);
        }
        // Random items may stop a module, for example with a loop that never ends.
        self.verdict_on(Data::Mixed, module).or_else(|_| self.verdict_on(Data::Recorded, module))
    }

    fn verdict_on(&self, data: Data, module: &mut dyn Module) -> Result<Option<Verdict>, Error> {
        for (batch, recorded) in self.monitor.batches.iter().enumerate() {
            for choice in 0..if self.monitor.ports.item.is_empty() { 1 } else { RUNS } {
                let run = Run { data, batch, items: self.items(recorded), choice, noise: 0 };
                let (one, other) =
                    (self.play(run, module)?, self.play(Run { noise: 1, ..run }, module)?);
                let mut results = self.kernel.results.iter().zip(one.iter().zip(&other));
                let verdict =
                    results.find_map(|(result, (one, other))| self.judge(result, one, other));
                match verdict {
                    Some(_) if self.play(run, module)? != one => {
                        return Ok(Some(Verdict::Unchecked(
                            "its results are not repeatable".into(),
                        )));
                    }
                    Some(verdict) => return Ok(Some(verdict)),
                    None => {}
                }
            }
        }
        Ok(None)
    }

    fn items(&self, batch: &Batch) -> u64 {
        let count = match (self.cluster.items, self.kernel.count_argument()) {
            (Items::Fixed(count), _) => Some(count),
            (Items::Argument(_) | Items::Endless | Items::Pipelined, count) => {
                with_words(&self.monitor.ports.settings, &batch.settings)
                    .find(|(port, _)| count.is_some_and(|count| count.port == port.name))
                    .map(|(_, words)| words[0])
            }
        };
        count.unwrap_or(1).clamp(1, MAX_ITEMS)
    }

    /// The two differ only in the inputs around the run's items.
    fn judge(&self, result: &RunResult, one: &Captured, other: &Captured) -> Option<Verdict> {
        let differ =
            |one: Option<u64>, other: Option<u64>| one.zip(other).is_some_and(|(a, b)| a != b);
        let (port, last) = (result.port(), *one.at_end.last()?);
        if differ(one.at_end[0], other.at_end[0]) {
            return Some(Verdict::NotHeld { port });
        }
        // A result that keeps changing counts time, and one that returns to its old value is cleared.
        let settles = one.at_end.iter().rposition(|&value| value != last)? + 1;
        let is_late = settles < MAX_EXTRA_LATENCY as usize
            && one.at_end[settles..] == other.at_end[settles..]
            && differ(one.at_end[0], last)
            && differ(one.before_run, last);
        is_late.then(|| Verdict::Latency { port, real: self.due + settles as u32 })
    }

    fn play(&self, run: Run, module: &mut dyn Module) -> Result<Vec<Captured>, Error> {
        let trace =
            run.play(module, self.monitor, &self.outputs, self.due + 2 * MAX_EXTRA_LATENCY)?;
        let mut next = 0;
        let captured = self.kernel.results.iter().map(|result| {
            let port = next;
            next += 1 + usize::from(result.has_valid);
            self.captured(&trace, port, result.has_valid)
        });
        Ok(captured.collect())
    }

    fn captured(&self, trace: &Trace, port: usize, has_valid: bool) -> Captured {
        let (values, [first, last]) = trace.history(port);
        let valids = has_valid.then(|| trace.history(port + 1).0);
        let mut held = Some(0);
        let mut values = Vec::from_iter(values.iter().enumerate().map(|(cycle, &value)| {
            if valids.is_none_or(|valids| valids[cycle] == Some(1)) {
                held = value;
            }
            held
        }));
        let at_end = values.split_off(last + self.due as usize);
        // The arguments come a cycle before the first item.
        Captured { before_run: values[first - 2], at_end }
    }
}
