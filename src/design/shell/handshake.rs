//! The adapter between the shell's `start` and `done` and a kernel that has another handshake.

use super::builder::SectionBuilder;
use crate::design::kernel::Handshake;
use crate::design::library::Module;
use crate::design::protocol::RunRole;
use crate::design::{Control, Kernel};

/// Returns the name of its instance, if the kernel needs one.
pub(super) fn build(own: &mut SectionBuilder<'_, '_>, kernel: &Kernel) -> Option<String> {
    let module = match kernel.handshake {
        Handshake::Pulse => return None,
        Handshake::Busy => Module::Busy,
        Handshake::ApCtrlHs => Module::ApCtrlHs,
    };
    let [start, done] = kernel.run_signals()?;
    // Under csr control the bus's section has declared them.
    if kernel.control != Control::Csr {
        own.section
            .wires
            .extend([start.clone(), done.clone()].into_iter().chain(kernel.finish_wire.clone()));
    }
    let name = own.name("handshake");
    let mut adapter =
        own.instance(module, &name, kernel.domain).connect("start", &start).connect("done", done);
    if module == Module::ApCtrlHs {
        let finishes = kernel.finish_wire.clone().unwrap_or_else(|| own.unused_output("finishes"));
        adapter = adapter.connect("finishes", finishes);
    }
    for &role in kernel.handshake.roles() {
        let port = kernel.shell_bit(role.info());
        match role == RunRole::Start {
            true => own.section.assign(port, &start),
            false => adapter = adapter.connect(role.info().suffix, port),
        }
    }
    own.add(adapter);
    Some(name)
}
