//! Finds out whether the spec misdescribes a cluster.
//!
//! No port shows a module's real latency. So this asks the test: it runs the steps again with each
//! nearby latency, on the embedded engine, which compiles at once. A cluster's inputs are spoilt between
//! items in these trials, since an input that stands still hides a latency that is stated too high.

use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;

use super::run_steps;
use crate::design::cluster::Cluster;
use crate::design::script::Test;
use crate::design::{Design, Kernel};
use crate::emit::Variant;
use crate::sim::checkers::ClusterScoreboard;
use crate::sim::{Bench, Engine, Model};
use crate::spec::cluster::MAX_LATENCY;

/// How far from the stated latency to look.
const REACH: u32 = 16;
/// A wrong latency shows with the first few items. These keep the search short when it is something else.
const MAX_CYCLES: u64 = 20_000;
const MAX_MODULES: usize = 4;
const TIMEOUT: u64 = 1000;

/// The first steps of a test, which have just run on a bench.
pub struct Trial<'a> {
    pub design: &'a Design,
    pub test: &'a Test,
    pub steps: usize,
    pub seed: u64,
    /// That they took, less those of a hang.
    pub cycles: u64,
}

pub struct Finding<'a> {
    pub kernel: &'a Kernel,
    stated: u32,
    verdict: Verdict,
}

enum Verdict {
    Untried,
    IgnoresEnable,
    RealLatency(u32),
    NoneOf(RangeInclusive<u32>),
}

impl<'a> Trial<'a> {
    /// After a failure: a finding for each module whose cluster took an item, up to the first that is to blame.
    pub fn suspects(&self, bench: &Bench) -> Vec<Finding<'a>> {
        self.search(bench, |_| true)
    }

    /// After a pass: a cluster whose items came too far apart to show that its latency is wrong.
    pub fn lucky_cluster(&self, bench: &Bench) -> Option<Finding<'a>> {
        let findings = self.search(bench, |cluster| !cluster.state.had_neighbours);
        findings.into_iter().find(|finding| matches!(finding.verdict, Verdict::RealLatency(_)))
    }

    fn search(
        &self,
        bench: &Bench,
        is_suspect: impl Fn(&ClusterScoreboard) -> bool,
    ) -> Vec<Finding<'a>> {
        let is_used =
            |cluster: &ClusterScoreboard| cluster.state.entered > 0 && is_suspect(cluster);
        let kernels = self.design.kernels.iter().zip(bench.rigs.kernels.iter());
        let mut modules = HashSet::new();
        let suspects = kernels
            .filter(|(kernel, rig)| {
                rig.cluster.as_ref().is_some_and(is_used) && modules.insert(&kernel.module.value)
            })
            .filter_map(|(kernel, _)| Some((kernel, kernel.cluster.as_ref()?)));
        let can_search = self.cycles <= MAX_CYCLES && bench.harness.rust_kernels.is_empty();
        let mut findings = Vec::new();
        for (kernel, stated) in suspects {
            let is_tried = can_search && findings.len() < MAX_MODULES;
            let verdict = if is_tried {
                self.verdict(&kernel.module.value, stated)
            } else {
                Verdict::Untried
            };
            findings.push(self.finding(kernel, stated.latency, verdict));
            if findings.last().is_some_and(Finding::is_to_blame) {
                break;
            }
        }
        findings
    }

    /// Kernels that share a module may state different latencies, and the one to name is one that is wrong.
    fn finding(&self, kernel: &'a Kernel, stated: u32, verdict: Verdict) -> Finding<'a> {
        let sharers =
            self.design.kernels.iter().filter(|other| other.module.value == kernel.module.value);
        let mut claims =
            sharers.filter_map(|kernel| Some((kernel, kernel.cluster.as_ref()?.latency)));
        let wrong = claims
            .find(|&(_, stated)| matches!(verdict, Verdict::RealLatency(real) if real != stated));
        let (kernel, stated) = wrong.unwrap_or((kernel, stated));
        Finding { kernel, stated, verdict }
    }

    fn verdict(&self, module: &str, stated: &Cluster) -> Verdict {
        if self.passes_with(module, |_| {}) != Some(false) {
            return Verdict::Untried;
        }
        if stated.stall_enable
            && self.passes_with(module, |cluster| cluster.stall_enable = false) == Some(true)
        {
            return Verdict::IgnoresEnable;
        }
        let nearby =
            stated.latency.saturating_sub(REACH).max(1)..=(stated.latency + REACH).min(MAX_LATENCY);
        let passes = |&latency: &u32| {
            self.passes_with(module, |cluster| cluster.latency = latency) == Some(true)
        };
        nearby.clone().find(passes).map_or(Verdict::NoneOf(nearby), Verdict::RealLatency)
    }

    /// `None` if the embedded engine cannot run the design.
    fn passes_with(&self, module: &str, change: impl Fn(&mut Cluster)) -> Option<bool> {
        let mut design = self.design.clone();
        let sharers = design.kernels.iter_mut().filter(|kernel| kernel.module.value == module);
        sharers.flat_map(|kernel| &mut kernel.cluster).for_each(change);
        let steps = self.test.steps.get(..self.steps)?.to_vec();
        let test = Test { name: String::new(), timeout: Some(self.cycles + TIMEOUT), steps };
        let variant = Variant { spoilt_module: Some(module), ..Variant::default() };
        let model = Model::of_variant(&design, &variant, Engine::Embedded).ok()?;
        let mut bench = Bench::before_reset(&design, &model).ok()?;
        Some(run_steps(&design, &test, &mut bench, self.seed).is_ok())
    }
}

impl Finding<'_> {
    pub fn is_to_blame(&self) -> bool {
        matches!(self.verdict, Verdict::IgnoresEnable | Verdict::RealLatency(_))
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, module, stated) = (&self.kernel.name, &self.kernel.module.value, self.stated);
        match &self.verdict {
            Verdict::Untried => write!(
                f,
                "kernel `{name}` is a cluster: check that its module's latency is {stated}"
            ),
            Verdict::IgnoresEnable => write!(
                f,
                "the steps pass with `stall_enable: false`, so module `{module}` seems to ignore `enable`: every register must hold while it is low"
            ),
            Verdict::RealLatency(real) => write!(
                f,
                "kernel `{name}` states `latency: {stated}`, but the steps pass with `latency: {real}`: count the registers from the inputs of module `{module}` to its outputs"
            ),
            Verdict::NoneOf(tried) => write!(
                f,
                "kernel `{name}` is a cluster, but no `latency` from {} to {} mends this step",
                tried.start(),
                tried.end()
            ),
        }
    }
}
