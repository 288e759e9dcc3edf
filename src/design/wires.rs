//! Names the wires inside the shell that a simulation watches, beside its ports.
//!
//! A port is public, and a wire is not. So a wire gives way, and can make no spec illegal.

use std::collections::{HashMap, HashSet};

use super::cluster::Items;
use super::end::{End, Loss, Side};
use super::guard::Guard;
use super::pipe::{Pipe, Storage};
use super::ports::{Direction, Group, Port};
use super::{Design, Kernel};

/// The names in one module.
pub struct Names {
    taken: HashSet<String>,
    /// By owner and role.
    parts: HashMap<(String, String), String>,
}

impl Names {
    pub fn new(module: &str, ports: &[Group]) -> Self {
        let ports = ports.iter().flat_map(|group| &group.ports).map(|port| port.name.as_str());
        // Growing would read every name again.
        let mut taken = HashSet::with_capacity(ports.clone().count() + 1);
        taken.extend(ports.chain([module]).map(str::to_lowercase));
        Self { taken, parts: HashMap::new() }
    }

    pub fn reserve(&mut self, ports: &[Port]) {
        self.taken.extend(ports.iter().map(|port| port.name.to_lowercase()));
    }

    pub fn fresh(&mut self, wanted: impl Into<String>) -> String {
        let mut name = wanted.into();
        while !self.taken.insert(name.to_lowercase()) {
            name.push_str("_x");
        }
        name
    }

    /// A fresh name for a part of a kernel, pipe or global, which a proof can look up.
    pub fn part(&mut self, owner: &str, role: &str) -> String {
        let name = self.fresh([owner, role].join("_"));
        self.parts.insert((owner.into(), role.into()), name.clone());
        name
    }

    /// The name that [`part`](Self::part) gave.
    pub fn of(&self, owner: &str, role: &str) -> &str {
        &self.parts[&(owner.into(), role.into())]
    }

    /// A prefix under which all the wires of an end are free.
    fn fresh_prefix(&mut self, mut prefix: String, pipe: &Pipe, side: Side) -> String {
        loop {
            let wires = pipe.inner_stream(side, &prefix);
            if wires.iter().all(|wire| !self.taken.contains(&wire.name.to_lowercase())) {
                self.reserve(&wires);
                return prefix;
            }
            prefix.push_str("_x");
        }
    }
}

pub(super) fn name_all(design: &mut Design, shell_ports: &[Group]) {
    let mut names = Names::new(&design.shell_name(), shell_ports);
    let Design { kernels, pipes, .. } = design;
    for pipe in pipes {
        pipe.is_direct = joins_registers_to_kernel(pipe, kernels);
        let [from, to] = pipe.ends().map(|end| named(end, pipe, kernels, &mut names));
        (pipe.from, pipe.to) = (from, to);
    }
    for Kernel { name, cluster, .. } in kernels {
        let Some(cluster) = cluster else { continue };
        if let Items::Fixed(_) | Items::Argument(_) = cluster.items {
            cluster.run_wires =
                Some(["start", "done"].map(|role| names.fresh(format!("{name}_{role}"))));
        }
    }
}

fn named(end: &End, pipe: &Pipe, kernels: &[Kernel], names: &mut Names) -> End {
    let prefix = match (private_endpoint(end, pipe, kernels), end.side) {
        (Some(endpoint), Side::Entering) => {
            names.fresh_prefix(format!("{}_from_{endpoint}", pipe.name), pipe, end.side)
        }
        (Some(endpoint), Side::Leaving) => {
            names.fresh_prefix(format!("{}_to_{endpoint}", pipe.name), pipe, end.side)
        }
        (None, Side::Entering) if end.is_csr() => pipe.to.prefix.clone(),
        (None, Side::Leaving) if end.is_csr() => pipe.from.prefix.clone(),
        (None, _) => end.prefix.clone(),
    };
    let inner_half = end.loss().map(|loss| {
        let suffix = if loss == Loss::Overflow { "fits" } else { "filled" };
        names.fresh(format!("{}_{suffix}", pipe.name))
    });
    let guard = pipe.has_software_reset.then(|| Guard::new(pipe, end, names)).flatten();
    End { prefix, inner_half, guard, ..end.clone() }
}

/// Who is at this end, if its signals are wires of its own.
fn private_endpoint<'a>(end: &End, pipe: &Pipe, kernels: &'a [Kernel]) -> Option<&'a str> {
    if end.is_csr() {
        return (!pipe.is_direct).then_some("host");
    }
    let kernel = &kernels[end.kernel()?];
    kernel.cluster.is_some().then_some(&kernel.name)
}

fn joins_registers_to_kernel(pipe: &Pipe, kernels: &[Kernel]) -> bool {
    let is_plain_kernel =
        |end: &End| end.kernel().is_some_and(|kernel| kernels[kernel].cluster.is_none());
    let ends = pipe.ends();
    pipe.storage() == Storage::None
        && ends.into_iter().any(End::is_csr)
        && ends.into_iter().any(is_plain_kernel)
}

impl Design {
    /// The wires that stand for an end's ports, if it has none.
    pub(crate) fn end_wires(&self, pipe: &Pipe, end: &End) -> Vec<Port> {
        match private_endpoint(end, pipe, &self.kernels) {
            Some(_) => pipe.inner_stream(end.side, &end.prefix),
            None => Vec::new(),
        }
    }

    /// Every wire that has its name from here.
    pub(crate) fn watched_wires(&self) -> Vec<Port> {
        let ends = || self.pipes.iter().flat_map(|pipe| pipe.ends().map(|end| (pipe, end)));
        let clusters = self.kernels.iter().filter_map(|kernel| kernel.cluster.as_ref());
        let single_bits = ends()
            .filter_map(|(_, end)| end.inner_half.as_ref())
            .chain(clusters.flat_map(|cluster| cluster.run_wires.iter().flatten()));
        let single_bits = single_bits.map(|name| Port::new(name, Direction::Output, 1));
        let guards = ends().flat_map(|(_, end)| &end.guard).flat_map(Guard::all_wires);
        let own = ends().flat_map(|(pipe, end)| self.end_wires(pipe, end));
        own.chain(single_bits).chain(guards).collect()
    }

    /// The name of the shell inside the top module. Every port there has a `_`, or is the clock or reset.
    pub(crate) fn shell_instance(&self) -> String {
        Names::new(&self.name, &[]).fresh("shell")
    }
}
