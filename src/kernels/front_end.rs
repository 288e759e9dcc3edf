//! Checks the kernels with the built-in front end.

use std::collections::HashMap;
use std::path::Path;

use super::ports::{Mismatch, mismatches};
use super::selection::Selection;
use super::shadowed_includes;
use crate::design::{Design, Kernel};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, suggestion};
use crate::verilog::read::Node;
use crate::verilog::{
    Cause, DeclaredPort, Elaborator, Error, Files, Language, Location, Parsed, PortsError, Source,
    ir, with_deep_stack,
};

/// The result of the check.
pub struct Findings<'a> {
    pub errors: Vec<Diagnostic>,
    pub unread: Vec<Unread<'a>>,
}

/// A kernel whose Verilog the front end cannot read. Verilator may.
pub struct Unread<'a> {
    pub kernel: &'a Kernel,
    /// The sources to give Verilator. Files of other kernels that failed to parse are left out.
    pub sources: Vec<Source>,
    /// The error to report unless Verilator accepts the sources.
    pub error: Diagnostic,
}

pub fn check<'a>(selection: &Selection<'a>) -> Result<Findings<'a>, Diagnostics> {
    let (design, sources) = (selection.design, selection.read()?);
    if sources.is_empty() && selection.kernels.iter().all(|kernel| kernel.is_stub) {
        return Ok(Findings { errors: Vec::new(), unread: Vec::new() });
    }
    with_deep_stack(|| check_sources(selection, &sources)).map_err(|error| {
        let message = format!("cannot start a thread to read the Verilog: {error}");
        Diagnostic::new(Code::Verilog, &design.spec, None, message, "allow cragen more memory")
            .into()
    })
}

fn check_sources<'a>(selection: &Selection<'a>, sources: &[Source]) -> Findings<'a> {
    let design = selection.design;
    let parsed = Parsed::new(sources);
    let mut found =
        Findings { errors: modules_defined_twice(selection, &parsed), unread: Vec::new() };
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
    for kernel in selection.modules().filter(|kernel| !kernel.is_stub && kernel.checks_ports) {
        let name = &kernel.module.value;
        let own = || kernel.sources.iter().map(|&index| design.sources[index].value.as_path());
        let is_own = |path: &Path| own().any(|own| own == path);
        let unread =
            parsed.unread.iter().find(|(path, error)| error.ends_reading() || is_own(path));
        let read = match (unread, first_definitions.get(name.as_str())) {
            (Some((_, error)), _) => Err(error.clone()),
            (None, Some(&at)) => {
                let elaborator = elaborator.as_mut().map_err(|error| error.clone());
                let ports = elaborator.and_then(|it| {
                    it.ports(name, &[]).transpose().map_err(|error| match error {
                        PortsError::Unread(error) => error,
                        PortsError::Parameters(refused) => at.error(refused[0].message(name)),
                    })
                });
                ports.map(|ports| {
                    locate_mismatches(design, kernel, &ports.unwrap_or_default(), at, &parsed.files)
                })
            }
            (None, None) if own().any(Language::is_vhdl) => continue,
            (None, None) => match parsed.unread.first() {
                Some((_, error)) => Err(error.clone()),
                None => Ok(vec![missing_module(design, kernel, &defined)]),
            },
        };
        match read {
            Ok(mismatches) => found.errors.extend(mismatches),
            Err(error) => {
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

fn locate_mismatches(
    design: &Design,
    kernel: &Kernel,
    ports: &[ir::Port],
    name: Location,
    files: &Files,
) -> Vec<Diagnostic> {
    let declared = ports.iter().map(DeclaredPort::from);
    let locate = |mismatch: Mismatch| {
        let span = mismatch.declared.map_or(name, |index| ports[index].at);
        files.diagnostic(Code::PortMismatch, span, mismatch.message, mismatch.help)
    };
    mismatches(design, kernel, &declared.collect::<Vec<_>>()).into_iter().map(locate).collect()
}
