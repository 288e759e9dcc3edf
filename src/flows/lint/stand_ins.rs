//! The generated Verilog, with a module of no content in place of each kernel.

use crate::Design;
use crate::design::expr::Expr;
use crate::design::joining::Joining;
use crate::design::netlist::{Netlist, Section};
use crate::design::ports::{Direction, Group, Port};
use crate::emit::parts::netlist_module;
use crate::emit::{self, File};

pub fn files(design: &Design) -> Vec<File> {
    let (mut design, mut stand_ins) = (design.clone(), Vec::new());
    let prefix = design.inner_module("kernel");
    for kernel in &mut design.kernels {
        // Kernels that share a module can then differ in their ports.
        if kernel.joining.is_some() || !kernel.parameters.is_empty() {
            // With the kernel's name, it could pass the length at which Verilator shortens a name.
            kernel.module.value = format!("{prefix}_{}", kernel.index);
            kernel.parameters.clear();
        }
        stand_ins.extend(kernel.joining.as_mut().map(|it| stand_in(&kernel.module.value, it)));
    }
    let mut files = emit::rtl(&design);
    files.extend(stand_ins.iter().map(|netlist| netlist_module(&design, netlist).file()));
    let unjoined = design.modules().filter(|kernel| kernel.joining.is_none());
    files.extend(unjoined.map(|kernel| emit::stub(&design, kernel)));
    files
}

/// Numbers the ports, so that a linter has no word to say of the user's names for them.
fn stand_in(name: &str, joining: &mut Joining) -> Netlist {
    joining.connections.retain(|it| it.value != Expr::Open);
    let (mut ports, mut section, mut unused) =
        (Vec::new(), Section::new("Nothing happens."), Vec::new());
    for (index, connection) in joining.connections.iter_mut().enumerate() {
        connection.port = format!("port_{index}");
        let port = Port::new(&connection.port, connection.direction, connection.value.bits());
        match port.direction {
            Direction::Output => section.assign(port.signal(), Expr::zeros(port.bits)),
            Direction::Input | Direction::Inout => unused.push(port.signal().into()),
        }
        ports.push(port);
    }
    let ports = vec![Group::new("The ports of the kernel's module.", ports)];
    Netlist {
        name: name.into(),
        about: "It stands in for a kernel.",
        ports,
        sections: vec![section],
        unused,
    }
}
