//! Reads the kernels with the built-in front end.

use std::collections::HashMap;
use std::path::Path;

use super::selection::Selection;
use super::shadowed_includes;
use crate::design::{Design, Kernel};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, suggestion};
use crate::verilog::read::Node;
use crate::verilog::{
    BadParameter, Cause, DeclaredPort, Elaborator, Error, Files, Language, Location, Parsed,
    PortsError, Source, with_deep_stack,
};

#[derive(Default)]
pub struct Findings<'a> {
    pub declared: Vec<Declared<'a>>,
    pub errors: Vec<Diagnostic>,
    pub unread: Vec<Unread<'a>>,
}

/// The ports of a kernel's module, with that kernel's parameters.
pub struct Declared<'a> {
    pub kernel: &'a Kernel,
    pub ports: Vec<DeclaredPort>,
    /// `None` if Verilator has read them.
    pub places: Option<Places>,
}

/// Where a module's name and its ports are.
pub struct Places {
    pub files: Files,
    pub name: Location,
    pub ports: Vec<Location>,
}

/// A kernel whose Verilog the front end cannot read. Verilator may.
pub struct Unread<'a> {
    pub kernel: &'a Kernel,
    /// The sources to give Verilator. Files of other kernels that failed to parse are left out.
    pub sources: Vec<Source>,
    /// The error to report unless Verilator accepts the sources.
    pub error: Diagnostic,
}

/// Checks all the sources of the selection, and lists the ports of some of its kernels.
pub fn read<'a>(
    selection: &Selection<'a>,
    kernels: &[&'a Kernel],
) -> Result<Findings<'a>, Diagnostics> {
    let (design, sources) = (selection.design, selection.read()?);
    if sources.is_empty() && selection.kernels.iter().all(|kernel| kernel.is_stub) {
        return Ok(Findings::default());
    }
    with_deep_stack(|| read_sources(selection, kernels, &sources)).map_err(|error| {
        let message = format!("cannot start a thread to read the Verilog: {error}");
        Diagnostic::new(Code::Verilog, &design.spec, None, message, "allow cragen more memory")
            .into()
    })
}

fn read_sources<'a>(
    selection: &Selection<'a>,
    kernels: &[&'a Kernel],
    sources: &[Source],
) -> Findings<'a> {
    let design = selection.design;
    let parsed = Parsed::new(sources);
    let mut found =
        Findings { errors: modules_defined_twice(selection, &parsed), ..Findings::default() };
    found.errors.extend(shadowed_includes::find(sources, &parsed));
    if let Some((_, error)) = parsed.unread.iter().find(|(_, error)| error.cause == Cause::Runaway)
    {
        found.errors.push(parsed.files.refusal(error));
        return found;
    }
    let defined = Vec::from_iter(
        parsed.modules().filter_map(|module| Some((module.name()?, module.name_at()))),
    );
    let first_definitions: HashMap<_, _> = defined.iter().rev().copied().collect();
    let mut elaborator = Elaborator::new(&parsed.trees);
    for &kernel in kernels.iter().filter(|kernel| !kernel.is_stub) {
        let name = &kernel.module.value;
        let own = || kernel.sources.iter().map(|&index| design.sources[index].value.as_path());
        let is_own = |path: &Path| own().any(|own| own == path);
        let unread =
            parsed.unread.iter().find(|(path, error)| error.ends_reading() || is_own(path));
        let ports = match (unread, first_definitions.get(name.as_str())) {
            (Some((_, error)), _) => Err(error.clone().into()),
            (None, Some(&at)) => match &mut elaborator {
                Ok(it) => it.ports(name, &kernel.overrides()).transpose().map(|ports| (at, ports)),
                Err(error) => Err(error.clone().into()),
            },
            (None, None) if own().any(Language::is_vhdl) || !kernel.checks_ports => continue,
            (None, None) => match parsed.unread.first() {
                Some((_, error)) => Err(error.clone().into()),
                None => {
                    found.errors.push(missing_module(design, kernel, &defined));
                    continue;
                }
            },
        };
        match ports {
            Ok((name, ports)) => {
                let (ports, files) = (ports.unwrap_or_default(), parsed.files.clone());
                let places = Places { files, name, ports: ports.iter().map(|it| it.at).collect() };
                let ports = ports.iter().map(DeclaredPort::from).collect();
                found.declared.push(Declared { kernel, ports, places: Some(places) });
            }
            Err(_) if !kernel.checks_ports => {}
            Err(PortsError::Parameters(refused)) => {
                found.errors.extend(bad_parameters(design, kernel, &refused));
            }
            Err(PortsError::Unread(error)) => {
                let is_of_others = |source: &Source| {
                    let path = &source.file.path;
                    unread.is_some()
                        && !is_own(path)
                        && parsed.unread.iter().any(|it| it.0 == *path)
                };
                let sources = sources.iter().filter(|source| !is_of_others(source));
                let error = unreadable(kernel, &error, &parsed.files);
                found.unread.push(Unread { kernel, sources: sources.cloned().collect(), error });
            }
        }
    }
    found
}

fn missing_module(design: &Design, kernel: &Kernel, defined: &[(&str, Location)]) -> Diagnostic {
    let name = &kernel.module.value;
    let help = defined.first().map_or("define it there".into(), |_| {
        let nearest = suggestion(name, defined.iter().map(|&(name, _)| name));
        format!("set `module:` to the kernel's module; {nearest}")
    });
    let message = format!("the sources define no module `{name}`");
    Diagnostic::new(Code::MissingModule, &design.spec, kernel.module.span, message, help)
}

fn unreadable(kernel: &Kernel, error: &Error, files: &Files) -> Diagnostic {
    let fix = match error.cause {
        Cause::TooLong => "move large tables to `$readmemh` files",
        Cause::Unsupported => "write this another way",
        Cause::Illegal | Cause::MissingModule | Cause::Runaway => "fix the Verilog",
    };
    let help = format!(
        "{fix} or, to skip this check, add `check_ports: false` to kernel `{}`",
        kernel.name
    );
    files.diagnostic(Code::UnreadKernel, error.at, &error.message, help)
}

/// An error for each of the user's modules that cragen writes too. A simulator might pick either.
fn modules_defined_twice(selection: &Selection<'_>, parsed: &Parsed) -> Vec<Diagnostic> {
    let stubs: HashMap<_, _> = selection
        .modules()
        .filter(|kernel| kernel.is_stub)
        .map(|kernel| (kernel.module.value.as_str(), kernel))
        .collect();
    let clash = |module: Node<'_>| {
        let name = module.name()?;
        let (message, help) = match stubs.get(name) {
            Some(kernel) => (
                format!(
                    "module `{name}` is defined here, but kernel `{}` has no `sources`",
                    kernel.name
                ),
                "list this file under that kernel's `sources` too",
            ),
            None if selection.design.reserves_module(name) => (
                format!("module `{name}` clashes with the modules that cragen writes"),
                "rename it or the design, or keep its file out of `sources`",
            ),
            None => return None,
        };
        Some(parsed.files.diagnostic(Code::ModuleTwice, module.name_at(), message, help))
    };
    parsed.modules().filter_map(clash).collect()
}

pub fn bad_parameters(
    design: &Design,
    kernel: &Kernel,
    refused: &[BadParameter],
) -> Vec<Diagnostic> {
    let report = |bad: &BadParameter| {
        let at = kernel.parameters.iter().find(|own| own.name == bad.name).map(|own| own.origin);
        Diagnostic::new(
            Code::Parameter,
            &design.spec,
            at,
            bad.message(&kernel.module.value),
            &bad.help,
        )
    };
    refused.iter().map(report).collect()
}
