//! Refuses names that would clash or be reserved in the output. Case is ignored in clashes, since
//! file systems, VHDL and upper-case macros ignore it too.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::ports::{Group, flatten};
use super::{Control, Design, Kernel, c_macros, keywords};
use crate::diagnostic::{Code, Errors};
use crate::text::Span;

pub fn check(design: &Design, shell_ports: &[Group], name: Span, errors: &mut Errors) {
    refuse_reserved(&design.name, name, "choose another name", errors);
    let help = format!("for Quartus, rename the design, say to `{}_ip`", design.name);
    warn_of_primitive(&design.name, name, help, errors);
    check_driver_name(design, name, errors);
    check_ports(design, shell_ports, name, errors);
    check_modules(design, name, errors);
    c_macros::check(design, errors);
}

fn refuse_reserved(module: &str, span: Span, help: &str, errors: &mut Errors) {
    if keywords::is_reserved_in_verilog(module) {
        let message = format!(
            "`{module}` is reserved in Verilog or SystemVerilog, so no module can have that name"
        );
        errors.add(Code::ReservedName, span, message, help);
    }
}

/// Only a warning, since other tools accept the name. Quartus cannot build a wrong circuit from it either:
/// no primitive has a port `clock`.
fn warn_of_primitive(module: &str, span: Span, help: String, errors: &mut Errors) {
    if keywords::is_quartus_primitive(module) && !keywords::is_reserved_in_verilog(module) {
        let message = format!(
            "Quartus has a primitive named `{module}`, so it will ignore this module and fail to compile"
        );
        errors.add(Code::NamedAsPrimitive, span, message, help);
    }
}

/// Rust and Python load a driver by the name of its file, which is the design's.
fn check_driver_name(design: &Design, span: Span, errors: &mut Errors) {
    let name = design.name.as_str();
    if design.csr.is_none() || keywords::is_reserved_in_verilog(name) {
        return;
    }
    let loaders = [("Rust", keywords::RUST, "mod"), ("Python", keywords::PYTHON, "import")];
    for (language, reserved, load) in loaders {
        // Python's `self` is only a convention.
        if reserved.contains(&name) && (language, name) != ("Python", "self") {
            let message = format!(
                "`{name}` is a keyword of {language}, so `{load} {name}` cannot load the driver"
            );
            let help = format!(
                "rename the design, say to `{name}_ip`, or copy that driver to another name"
            );
            errors.add(Code::DriverNamedAsKeyword, span, message, help);
        }
    }
}

fn check_ports(design: &Design, shell_ports: &[Group], name: Span, errors: &mut Errors) {
    let exports = || design.kernels.iter().flat_map(Kernel::exports);
    for port in exports().filter(|port| keywords::is_reserved_in_verilog(&port.name)) {
        let message =
            format!("`{}` is reserved in SystemVerilog, so no port can have that name", port.name);
        errors.add(Code::ReservedName, port.origin.unwrap_or(name), message, "rename the kernel");
    }
    let ports = Vec::from_iter(shell_ports.iter().flat_map(|group| &group.ports).chain(exports()));
    let modules = [design.name.clone(), design.shell_name()];
    let mut taken = HashMap::with_capacity(ports.len());
    for port in ports {
        let origin = port.origin.unwrap_or(name);
        // Verilator cannot compile a top module that has a port of its own name.
        if modules.iter().any(|module| module.eq_ignore_ascii_case(&port.name)) {
            let message = format!("`{}` would name both a module and one of its ports", port.name);
            errors.clash(Code::PortClash, [name, origin], message, "rename the design");
        }
        match taken.entry(port.name.to_lowercase()) {
            Entry::Vacant(slot) => drop(slot.insert(origin)),
            Entry::Occupied(first) => errors.clash(
                Code::PortClash,
                [*first.get(), origin],
                format!("two ports would be named `{}`", port.name),
                if *first.get() == origin {
                    "give one end of this pipe a name of its own, as in `to: {kernel: k, port: back}`"
                } else if exports().any(|export| export.name.eq_ignore_ascii_case(&port.name)) {
                    "rename the kernel, whose name each exported port starts with, or do not export this one"
                } else {
                    "rename one of them; a pipe's end can also take its own `prefix` or `port`"
                },
            ),
        }
    }
}

fn check_modules(design: &Design, name: Span, errors: &mut Errors) {
    let help = "name the kernel's Verilog module with `module:`";
    let mut first_users: HashMap<String, &Kernel> = HashMap::new();
    for kernel in &design.kernels {
        let (module, span) = (&kernel.module.value, kernel.module.span);
        refuse_reserved(module, span, &format!("choose another name, or {help}"), errors);
        if design.reserves_module(module) {
            let message = format!("module `{module}` clashes with the modules that cragen writes");
            errors.clash(
                Code::ModuleClash,
                [name, span],
                message,
                format!("rename the design, say to `{}_ip`, or {help}", design.name),
            );
        }
        match first_users.entry(module.to_lowercase()) {
            Entry::Vacant(slot) => {
                let help = format!(
                    "for Quartus, give the kernel `module: {module}_kernel`, and rename the module in its Verilog too"
                );
                warn_of_primitive(module, span, help, errors);
                slot.insert(kernel);
            }
            Entry::Occupied(first) => check_shared_module(design, first.get(), kernel, errors),
        }
    }
}

fn check_shared_module(design: &Design, first: &Kernel, later: &Kernel, errors: &mut Errors) {
    let spans = [first.module.span, later.module.span];
    if first.module.value != later.module.value {
        let message = format!(
            "modules `{}` and `{}` differ only in case",
            first.module.value, later.module.value
        );
        return errors.clash(
            Code::ModuleClash,
            spans,
            message,
            "spell them alike to share one module, or rename one",
        );
    }
    // Each of these is checked against the module itself, with its own parameters.
    if [first, later].iter().any(|kernel| kernel.joining.is_some() || !kernel.parameters.is_empty())
    {
        return;
    }
    let [ours, theirs] = [first, later].map(|kernel| {
        let ports =
            flatten(design.kernel_ports(kernel)).map(|port| (port.name, port.direction, port.bits));
        ports.collect::<std::collections::BTreeSet<_>>()
    });
    if let Some((port, ..)) = ours.symmetric_difference(&theirs).next() {
        let [is_autorun, is_later_autorun] =
            [first, later].map(|kernel| kernel.control == Control::Autorun);
        let help = if first.cluster.is_some() != later.cluster.is_some() {
            "give `cluster` to both or to neither"
        } else if is_autorun != is_later_autorun && first.cluster.is_none() {
            "an autorun kernel has no `start` or `done`, so it needs a module of its own"
        } else if first.is_ndrange != later.is_ndrange {
            "give `ndrange` to both or to neither"
        } else {
            "give them the same arguments, globals and memories, and name their pipes' ports alike with `{kernel, port}`"
        };
        errors.clash(
            Code::SharedModuleDiffers,
            spans,
            format!(
                "kernels `{}` and `{}` share module `{}`, but differ in port `{port}`",
                first.name, later.name, first.module.value
            ),
            help,
        );
    }
}
