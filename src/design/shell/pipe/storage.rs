//! The node between a pipe's adapters: a stage, a skid buffer, a FIFO, or plain wires.

use super::link::{Link, LinkId, Links};
use crate::design::expr::Expr;
use crate::design::library::Module;
use crate::design::netlist::Instance;
use crate::design::pipe::{Pipe, Storage};
use crate::design::shell::builder::SectionBuilder;

pub struct Buffer {
    pub storage: Storage,
    /// `None` for plain wires.
    pub instance: Option<String>,
    pub input: LinkId,
    pub output: LinkId,
}

impl Buffer {
    pub(super) fn new(
        own: &mut SectionBuilder<'_, '_>,
        storage: Storage,
        input: LinkId,
        output: LinkId,
    ) -> Self {
        let instance = storage.module().map(|module| own.name(module.into()));
        Self { storage, instance, input, output }
    }

    pub(super) fn connect(&self, own: &mut SectionBuilder<'_, '_>, links: &Links, pipe: &Pipe) {
        let (input, output) = (&links[self.input], &links[self.output]);
        assert!(input.has_type_of(output), "storage changes neither the layout nor the domain");
        let Some((module, name)) = self.storage.module().zip(self.instance.as_deref()) else {
            for ((_, target), (_, value)) in output.payload.iter().zip(&input.payload) {
                own.section.assign(target, value);
            }
            own.section.assign(&output.valid, &input.valid);
            return own.section.assign(&input.ready, &output.ready);
        };
        let (width, clocking) = (input.layout().bits(), own.design.domain(input.domain).inner());
        let instance = match self.storage {
            Storage::Fifo { address_bits } => {
                own.shell.library.fifo(name, clocking, width, address_bits)
            }
            Storage::None | Storage::Stage | Storage::Skid => {
                own.instance(module, name, input.domain).parameter("WIDTH", width)
            }
        };
        // A stage is ready whenever it is empty.
        let is_ready_in_reset = pipe.is_ready_in_reset() && module != Module::Stage;
        let side = |link: &Link| [link.beat(), link.valid.clone(), link.ready.clone()];
        let instance = instance.option("READY_IN_RESET", is_ready_in_reset);
        own.add(connect_storage(instance, side(input), side(output)));
    }
}

impl Storage {
    pub fn module(self) -> Option<Module> {
        match self {
            Self::None => None,
            Self::Stage => Some(Module::Stage),
            Self::Skid => Some(Module::Skid),
            Self::Fifo { .. } => Some(Module::Fifo),
        }
    }
}

/// Connects the data, valid and ready on each side of a stage, a skid buffer or a FIFO.
pub fn connect_storage(storage: Instance, input: [Expr; 3], output: [Expr; 3]) -> Instance {
    let ports = ["in_data", "in_valid", "in_ready", "out_data", "out_valid", "out_ready"];
    storage.connect_all(ports.into_iter().zip(input.into_iter().chain(output)))
}
