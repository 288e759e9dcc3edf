//! A kernel: how it is started, and where its inputs come from.

use std::collections::BTreeSet;

use super::cluster::{Cluster, Items};
use super::domain::DomainId;
use super::end::Side;
use super::memory::Memory;
use super::regmap::{Atomicity, Source};
pub use crate::spec::kernel::Control;
use crate::text::{Located, Span};
use crate::value::Type;

#[derive(Clone, Debug)]
pub struct Kernel {
    /// Its place among the design's kernels.
    pub index: usize,
    pub name: String,
    pub origin: Span,
    pub description: String,
    pub module: Located<String>,
    /// No kernel gives sources for this module, so cragen writes a stub of it.
    pub is_stub: bool,
    /// The project files list its stub. They do not if the user edited it and its ports no longer match.
    pub is_listed: bool,
    /// No kernel of its module has `check_ports: false`.
    pub checks_ports: bool,
    /// The files that its module needs, as indexes into [`Design::sources`](super::Design::sources).
    pub sources: BTreeSet<usize>,
    pub domain: DomainId,
    pub control: Control,
    /// Each run gets a copy of the registers, so the host may prepare the next run meanwhile.
    pub is_buffered: bool,
    pub is_ndrange: bool,
    /// In address order. Empty without an NDRange.
    pub work_sizes: Vec<Argument>,
    pub args: Vec<Argument>,
    pub globals: Vec<GlobalUse>,
    /// The pipe ends that are this kernel's ports, by index into [`Design::pipes`](super::Design::pipes).
    pub pipes: Vec<(usize, Side)>,
    pub memories: Vec<Memory>,
    pub cluster: Option<Cluster>,
    pub pinned_base: Option<Located<u64>>,
}

/// A value that a run is given. A work size is one too.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    /// The name of its port on the kernel's own module.
    pub port: String,
    pub origin: Span,
    pub description: String,
    /// The port's type. A narrower register is extended with zeros.
    pub ty: Type,
    /// The link to its register in the map. `None` for a conduit, which is an outside port.
    pub register: Option<Source>,
    pub atomicity: Atomicity,
}

#[derive(Clone, Copy, Debug)]
pub struct GlobalUse {
    /// An index into [`Design::globals`](super::Design::globals).
    pub global: usize,
    pub is_writer: bool,
}

impl Kernel {
    /// The work sizes, then the arguments.
    pub fn inputs(&self) -> impl Iterator<Item = &Argument> {
        self.work_sizes.iter().chain(&self.args)
    }

    pub fn conduits(&self) -> impl Iterator<Item = &Argument> {
        self.args.iter().filter(|arg| arg.register.is_none())
    }

    pub fn pipes_on(&self, side: Side) -> impl Iterator<Item = usize> {
        self.pipes.iter().filter(move |(_, own)| *own == side).map(|&(index, _)| index)
    }

    /// The argument that gives the items of a cluster's run.
    pub fn count_argument(&self) -> Option<&Argument> {
        match self.cluster.as_ref()?.items {
            Items::Argument(index) => Some(&self.args[index]),
            _ => None,
        }
    }

    /// Whether its runs overlap.
    pub fn is_pipelined(&self) -> bool {
        self.cluster.as_ref().is_some_and(|cluster| cluster.items == Items::Pipelined)
    }

    /// Whether a run gets a copy of this input. Otherwise the kernel sees its source directly.
    pub fn captures(&self, input: &Argument) -> bool {
        match input.register {
            Some(_) => self.is_buffered,
            None => self.control != Control::Autorun,
        }
    }
}
