//! The inside of `<name>_shell` and `<name>`: every instance and wire, with its name and connections.
//!
//! `emit` prints the netlists. The proofs read the same parts to learn what each instance is called.

pub mod board;
mod builder;
pub mod bus;
pub mod cluster;
pub mod core;
mod handshake;
pub mod launch;
pub mod memory;
pub mod pipe;
pub mod top;

use std::collections::BTreeSet;

use self::core::Core;
use super::Design;
use super::expr::{Expr, Signal};
use super::library::{Library, Module};
use super::namespace::Names;
use super::netlist::{Netlist, Section};
use super::ports::intel::{EXCEPTION_BUS, EXCEPTION_BUS_BITS, FREEZE};
use builder::Builder;
use cluster::ClusterParts;
use launch::Launch;
use memory::MemoryGuard;
use pipe::PipeGraph;

pub struct Shell<'a> {
    pub netlist: Netlist,
    /// The library modules that it instantiates.
    pub modules: BTreeSet<Module>,
    /// `None` with no register block.
    pub core: Option<Core>,
    pub kernels: Vec<KernelParts<'a>>,
    pub pipes: Vec<PipeGraph<'a>>,
    pub memory_guards: Vec<MemoryGuard<'a>>,
}

/// What the shell has for one kernel.
pub struct KernelParts<'a> {
    pub launch: Launch<'a>,
    /// The instance for streaming control, unless its runs overlap.
    pub streaming_control: Option<String>,
    /// The instance that adapts `busy` or `ap_ctrl_hs`.
    pub handshake: Option<String>,
    pub cluster: Option<ClusterParts>,
}

impl Design {
    pub(crate) fn shell(&self) -> Shell<'_> {
        let ports = self.shell_ports();
        let mut names = Names::new(&self.shell_name(), &ports);
        self.watched_wires().iter().for_each(|wire| names.reserve(&wire.name));
        let launches = Vec::from_iter(
            self.kernels.iter().map(|own| Launch::new(own, &self.regmap, &mut names)),
        );
        let mut builder =
            Builder { design: self, names, library: Library::new(self), sections: Vec::new() };

        let core = self.csr.as_ref().map(|csr| Core::build(&mut builder, csr, &launches));
        if let Some(agent) = &self.agent() {
            bus::build(&mut builder, agent, core.as_ref(), &launches);
        }
        let kernels = launches.into_iter().map(|launch| launch.build(&mut builder)).collect();
        let memory_guards = memory::build_guards(&mut builder);
        let pipes = self.pipes.iter().map(|pipe| PipeGraph::build(&mut builder, pipe)).collect();
        builder.sections.extend(self.has_intel_ports.then(intel_tie_offs));

        let Builder { library, sections, .. } = builder;
        let netlist = Netlist {
            name: self.shell_name(),
            about: "The shell without its kernels. Each kernel port but the clock appears here as \
                    k_<kernel>_<port>.",
            ports,
            unused: self.unused_signals(&sections),
            sections,
        };
        Shell { netlist, modules: library.used, core, kernels, pipes, memory_guards }
    }

    /// A shell that is only wires needs no clock, and no reset unless a kernel does.
    fn unused_signals(&self, sections: &[Section]) -> Vec<Expr> {
        let is_used = |signal| sections.iter().any(|section| section.uses(signal));
        let mut unused = Vec::new();
        for (_, domain) in self.domains() {
            let inner_reset = domain.software_reset.is_some().then(|| domain.inner_reset());
            let signals = [&domain.clock, &domain.reset].into_iter().chain(inner_reset);
            unused.extend(signals.filter(|signal| !is_used(signal)).map(Expr::from));
        }
        unused.extend(sections.iter().flat_map(|section| section.unused.iter().cloned()));
        unused
    }
}

/// The two ports that `ports: intel` adds.
fn intel_tie_offs() -> Section {
    let mut section = Section::new("Nothing here raises an exception.");
    section.assign(Signal::new(EXCEPTION_BUS, EXCEPTION_BUS_BITS), Expr::zeros(EXCEPTION_BUS_BITS));
    section.unused.push(Signal::bit(FREEZE).into());
    section
}
