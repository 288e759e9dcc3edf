//! What the parts of the register core share while it is built.

use std::collections::HashMap;

use super::decoder::Decoder;
use super::parts::{Clocked, ControlSignals, Part, ValueSignals};
use super::ports::Ports;
use super::reads::Reads;
use crate::design::bus::Space;
use crate::design::domain::{Clocking, Domain};
use crate::design::expr::{Expr, Signal};
use crate::design::library::Library;
use crate::design::namespace::Names;
use crate::design::protocol::InnerBus;
use crate::design::regmap::{Register, Source};
use crate::design::shell::launch::Launch;
use crate::design::{Csr, Design};

pub struct CoreBuilder<'a, 'b> {
    pub design: &'a Design,
    pub launches: &'b [Launch<'b>],
    pub library: &'b mut Library<'a>,
    pub space: Space,
    pub bus: InnerBus,
    pub ports: Ports,
    pub names: Names,
    pub decoder: Decoder,
    pub reads: Reads<'a>,
    /// Each after the name that it was meant to have, which a port may have taken.
    pub constants: Vec<(String, (Signal, Expr))>,
    pub parts: Vec<Part>,
    pub done_bits: Vec<Signal>,
    pub unused: Vec<Expr>,
    pub values: HashMap<Source, ValueSignals>,
    pub controls: HashMap<usize, ControlSignals>,
}

impl<'a, 'b> CoreBuilder<'a, 'b> {
    pub fn new(
        design: &'a Design,
        csr: &Csr,
        launches: &'b [Launch<'b>],
        library: &'b mut Library<'a>,
    ) -> Self {
        let (space, bus) = (csr.space, design.core_bus(csr));
        let ports = Ports::new(design, bus, launches);
        let clocked = design.domain(design.bus_domain).outer().into();
        Self {
            design,
            launches,
            library,
            space,
            bus,
            names: ports.names(&design.core_module()),
            ports,
            decoder: Decoder::new(space, bus),
            reads: Reads::new(space, bus, clocked, design.mirror.as_ref()),
            constants: Vec::new(),
            parts: Vec::new(),
            done_bits: Vec::new(),
            unused: Vec::new(),
            values: HashMap::new(),
            controls: HashMap::new(),
        }
    }

    fn domain(&self, register: &Register) -> &'a Domain {
        self.design.domain(register.domain)
    }

    /// The clock and reset of a register's own flip-flops.
    pub fn clocking(&self, register: &Register) -> Clocking<'a> {
        let domain = self.domain(register);
        if register.has_software_reset { domain.inner() } else { domain.outer() }
    }

    /// The clock and reset of a register's copies, which a software reset does not change.
    pub fn copy_clocking(&self, register: &Register) -> Clocked {
        self.domain(register).outer().into()
    }

    /// A wire named `<owner>_<role>`.
    pub fn wire(&mut self, owner: &str, role: &str, bits: u32) -> Signal {
        self.names.fresh_signal([owner, role].join("_"), bits)
    }

    /// Flip-flops named `<owner>_<role>_q`.
    pub fn flip_flops(&mut self, owner: &str, role: &str, bits: u32) -> Signal {
        self.names.fresh_register([owner, role].join("_"), bits)
    }

    /// The flip-flops of a register's own value. `in_shell` is the signal that they drive, if they are
    /// a port.
    pub fn value(&mut self, register: &Register, in_shell: Option<Signal>) -> Signal {
        let value = self.names.fresh_register(self.stem(register), register.bits());
        if let Some(signal) = in_shell {
            self.ports.make_flip_flop(signal, &value);
        }
        value
    }
}
