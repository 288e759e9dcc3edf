//! The ports of the register core. Each but the bus has the name of the shell's signal that it joins.

use std::collections::HashSet;

use super::launch::Launch;
use crate::design::domain::INNER_RESET;
use crate::design::end::CsrEnd;
use crate::design::port::{Direction, Port};
use crate::design::ports::Group;
use crate::design::{Control, Design};

pub const INTERRUPT: &str = "irq";

pub fn of_kernel(design: &Design, launch: &Launch<'_>) -> Group {
    let kernel = launch.kernel;
    let mut served = HashSet::new();
    if kernel.control == Control::Csr {
        served.extend(kernel.run_signals().into_iter().flatten().map(|signal| signal.name));
    }
    let registers = kernel.inputs().filter(|input| input.register.is_some());
    served.extend(registers.map(|input| launch.register(input).name));
    for used in &kernel.globals {
        let global = &design.globals[used.global];
        let write_ports = global.write_ports().into_iter().filter(|_| used.is_writer);
        served.extend(write_ports.chain([global.port()]).map(|port| kernel.shell_port(&port)));
    }
    let facing = design.kernel_facing_ports(kernel);
    let ports = facing.ports.into_iter().filter(|port| served.contains(&port.name));
    Group::new(facing.title, ports.chain(launch.core_wires()).collect())
}

pub fn of_pipe(CsrEnd { pipe, end, .. }: &CsrEnd<'_>) -> Group {
    let ports = pipe.end_ports(end, &end.prefix).into_iter().map(Port::flipped);
    Group::new(format!("Pipe {}.", pipe.name), ports.collect())
}

/// On a board, the core has this port if it holds more than arguments and work sizes.
pub fn inner_reset(design: &Design) -> Option<Port> {
    let has_state =
        design.has_interrupt() || !design.globals.is_empty() || design.csr_ends().next().is_some();
    (design.board.is_some() && has_state).then(|| Port::new(INNER_RESET, Direction::Input, 1))
}
