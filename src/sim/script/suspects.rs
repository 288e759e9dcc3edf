//! Finds out whether a test failed because the spec misdescribes a cluster.
//!
//! No port shows a module's real latency. So this asks the test: it runs the steps again with each
//! nearby latency, on the embedded engine, which compiles at once.

use std::ops::RangeInclusive;

use super::run_steps;
use crate::Design;
use crate::design::cluster::Cluster;
use crate::design::script::Test;
use crate::sim::{Bench, Engine, Model};
use crate::spec::cluster::MAX_LATENCY;

/// How far from the stated latency to look.
const REACH: u32 = 16;
/// A wrong latency shows with the first few items. These keep the search short when it is something else.
const MAX_CYCLES: u64 = 20_000;
const MAX_MODULES: usize = 4;
const TIMEOUT: u64 = 1000;

pub struct FailedRun<'a> {
    pub design: &'a Design,
    pub test: &'a Test,
    pub step: usize,
    pub seed: u64,
    /// Until it went wrong.
    pub cycles: u64,
}

impl FailedRun<'_> {
    /// The change that lets the failed step pass. Each cluster that is cleared gets a note.
    pub fn blame_a_cluster(&self, bench: &Bench, notes: &mut Vec<String>) -> Option<String> {
        let is_used = |index: usize| {
            bench.rigs.kernels[index]
                .cluster
                .as_ref()
                .is_some_and(|cluster| cluster.state.entered > 0)
        };
        let mut modules = Vec::new();
        for (index, kernel) in self.design.kernels.iter().enumerate() {
            let (name, module) = (&kernel.name, &kernel.module.value);
            let Some(stated) =
                kernel.cluster.as_ref().filter(|_| is_used(index) && !modules.contains(&module))
            else {
                continue;
            };
            modules.push(module);
            let tried = self.latencies(stated, bench).filter(|_| modules.len() <= MAX_MODULES);
            let Some(mut latencies) =
                tried.filter(|_| self.passes_with(module, |_| {}) == Some(false))
            else {
                notes.push(format!(
                    "kernel `{name}` is a cluster: check that its module's latency is {}",
                    stated.latency
                ));
                continue;
            };
            let (least, most) = (*latencies.start(), *latencies.end());
            if stated.stall_enable
                && self.passes_with(module, |cluster| cluster.stall_enable = false) == Some(true)
            {
                return Some(format!(
                    "this step passes with `stall_enable: false`, so module `{module}` seems to ignore `enable`: every register must hold while it is low"
                ));
            }
            let passes = |&latency: &u32| {
                self.passes_with(module, |cluster| cluster.latency = latency) == Some(true)
            };
            if let Some(real) = latencies.find(passes) {
                return Some(format!(
                    "kernel `{name}` states `latency: {}`, but this step passes with `latency: {real}`: count the registers from the inputs of module `{module}` to its outputs",
                    stated.latency
                ));
            }
            notes.push(format!("kernel `{name}` is a cluster, but no `latency` from {least} to {most} mends this step"));
        }
        None
    }

    /// `None` if a search would take long, or could not have the kernels that this bench has.
    fn latencies(&self, stated: &Cluster, bench: &Bench) -> Option<RangeInclusive<u32>> {
        let can_search = self.cycles <= MAX_CYCLES && bench.harness.rust_kernels.is_empty();
        can_search.then(|| {
            stated.latency.saturating_sub(REACH).max(1)..=(stated.latency + REACH).min(MAX_LATENCY)
        })
    }

    /// `None` if the embedded engine cannot run the design.
    fn passes_with(&self, module: &str, change: impl Fn(&mut Cluster)) -> Option<bool> {
        let mut design = self.design.clone();
        let sharers = design.kernels.iter_mut().filter(|kernel| kernel.module.value == module);
        sharers.flat_map(|kernel| &mut kernel.cluster).for_each(change);
        let steps = self.test.steps.get(..=self.step)?.to_vec();
        let test = Test { name: String::new(), timeout: Some(self.cycles + TIMEOUT), steps };
        let model = Model::of_design(&design, Engine::Embedded).ok()?;
        let mut bench = Bench::before_reset(&design, &model).ok()?;
        Some(run_steps(&design, &test, &mut bench, self.seed).is_ok())
    }
}
