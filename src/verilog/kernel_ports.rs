//! Checks that each user's kernel has exactly the ports that the spec gives it.

use std::collections::HashMap;

use super::read::Node;
use super::{Cause, Elaborator, Files, Location, Parsed, Source, includes, ir};
use crate::design::ports::{CLOCK, Direction, Port, RESET, flatten};
use crate::design::{Design, Kernel};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, did_you_mean, nearest, suggestion};
use crate::text::counted;
use crate::tools::VERILATOR;

/// A port as the user declared it.
pub struct Declared {
    pub name: String,
    /// `None` for an `inout`.
    pub direction: Option<Direction>,
    pub bits: u32,
}

/// One port that does not fit.
pub struct Misfit {
    /// Its place among the declared ports, unless it is missing.
    pub declared: Option<usize>,
    pub message: String,
    pub help: String,
}

/// What the sources show of the kernels' ports.
pub struct Findings<'a> {
    pub diagnostics: Diagnostics,
    /// Kernels whose Verilog the front end cannot read. Each has a warning among the diagnostics.
    pub unchecked: Vec<&'a Kernel>,
    /// Those of the diagnostics that no engine would repeat.
    pub shadowed_includes: Diagnostics,
}

/// Like [`check`], but a port that does not fit is an error, so only warnings are returned.
pub fn require_fit(design: &Design) -> Result<Findings<'_>, Diagnostics> {
    let findings = check(design)?;
    if findings.diagnostics.has_errors() { Err(findings.diagnostics) } else { Ok(findings) }
}

pub fn check(design: &Design) -> Result<Findings<'_>, Diagnostics> {
    let sources = super::user_sources(design)?;
    if sources.is_empty() {
        return Ok(check_sources(design, &sources));
    }
    super::with_deep_stack(|| check_sources(design, &sources)).map_err(|error| {
        let message = format!("cannot start a thread to read the Verilog: {error}");
        Diagnostic::new(Code::Verilog, &design.spec, None, message, "allow cragen more memory")
            .into()
    })
}

fn check_sources<'a>(design: &'a Design, sources: &[Source]) -> Findings<'a> {
    let parsed = Parsed::new(sources);
    let (mut found, mut unchecked) = (modules_defined_twice(design, &parsed), Vec::new());
    let shadowed = includes::shadowed(sources);
    found.extend(shadowed.iter().cloned());
    let defined = Vec::from_iter(
        parsed.modules().filter_map(|module| Some((module.name()?, module.name_at()))),
    );
    let first_definitions: HashMap<_, _> = defined.iter().rev().copied().collect();
    let mut elaborator = parsed.error.clone().map_or_else(|| Elaborator::new(&parsed.trees), Err);
    for kernel in design.modules().filter(|kernel| !kernel.is_stub) {
        let name = &kernel.module.value;
        let definition = first_definitions.get(name.as_str()).copied();
        if elaborator.is_ok() && definition.is_none() {
            let help = defined.first().map_or("define it there".into(), |_| {
                format!(
                    "set `module:` to the kernel's module; {}",
                    suggestion(name, defined.iter().map(|&(name, _)| name))
                )
            });
            found.push(Diagnostic::new(
                Code::MissingModule,
                &design.spec,
                kernel.module.span,
                format!("the sources define no module `{name}`"),
                help,
            ));
            continue;
        }
        let ports = elaborator.as_mut().map_err(|error| error.clone());
        match ports.and_then(|elaborator| elaborator.ports(name).transpose()) {
            Ok(ports) => {
                let (ports, name) = (ports.unwrap_or_default(), definition.unwrap_or_default());
                found.extend(locate_misfits(design, kernel, &ports, name, &parsed.files));
            }
            Err(error) if stops_every_engine(error.cause) => {
                found.push(parsed.files.refusal(&error));
                break;
            }
            Err(error) => {
                let help = format!(
                    "the ports of `{name}` were not checked; fix this or, if it is legal, `cragen sim` on Verilator checks them"
                );
                found.push(parsed.files.diagnostic(
                    Code::PortsUnchecked,
                    error.at,
                    error.message,
                    help,
                ));
                unchecked.push(kernel);
            }
        }
    }
    Findings {
        diagnostics: found.into_iter().collect(),
        unchecked,
        shadowed_includes: shadowed.into_iter().collect(),
    }
}

fn stops_every_engine(cause: Cause) -> bool {
    match cause {
        Cause::Runaway => true,
        Cause::TooLong => !VERILATOR.is_installed(),
        Cause::Illegal | Cause::Unsupported => false,
    }
}

/// The user's modules that cragen writes too. A simulator might pick either.
fn modules_defined_twice(design: &Design, parsed: &Parsed) -> Vec<Diagnostic> {
    let stubs: HashMap<_, _> = design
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
            None if design.reserves_module(name) => (
                format!("module `{name}` clashes with the modules that cragen writes"),
                "rename it or the design, or keep its file out of `sources`",
            ),
            None => return None,
        };
        Some(parsed.files.diagnostic(Code::ModuleTwice, module.name_at(), message, help))
    };
    parsed.modules().filter_map(clash).collect()
}

fn locate_misfits(
    design: &Design,
    kernel: &Kernel,
    ports: &[ir::Port],
    name: Location,
    files: &Files,
) -> Vec<Diagnostic> {
    let declared = ports.iter().map(|port| Declared {
        name: port.name.clone(),
        direction: direction(port.direction),
        bits: port.bits,
    });
    let locate = |misfit: Misfit| {
        let span = misfit.declared.map_or(name, |index| ports[index].at);
        files.diagnostic(Code::PortMisfit, span, misfit.message, misfit.help)
    };
    misfits(design, kernel, &declared.collect::<Vec<_>>()).into_iter().map(locate).collect()
}

pub fn direction(direction: ir::Direction) -> Option<Direction> {
    match direction {
        ir::Direction::Input => Some(Direction::Input),
        ir::Direction::Output => Some(Direction::Output),
        ir::Direction::Inout => None,
    }
}

pub fn misfits(design: &Design, kernel: &Kernel, declared: &[Declared]) -> Vec<Misfit> {
    let module = &kernel.module.value;
    let wanted: Vec<_> = flatten(design.kernel_ports(kernel)).collect();
    let mut unmatched: HashMap<_, _> =
        declared.iter().enumerate().map(|(index, port)| (port.name.as_str(), index)).collect();
    let indexes = Vec::from_iter(wanted.iter().map(|port| unmatched.remove(port.name.as_str())));
    let mut misfits = Vec::new();
    for (port, index) in wanted.iter().zip(indexes) {
        // One slip would otherwise be two faults: a port too few, and a port too many.
        if index.is_none()
            && let Some(slip) = misspelling(&port.name, &unmatched)
        {
            misfits.push(Misfit {
                declared: unmatched.remove(slip),
                message: format!(
                    "module `{module}` has a port `{slip}`, but none named `{}`",
                    port.name
                ),
                help: did_you_mean(&port.name),
            });
            continue;
        }
        let message = match index.map(|index| &declared[index]) {
            None => format!("module `{module}` has no port `{}`", port.name),
            Some(found) if found.direction != Some(port.direction) => {
                format!("port `{}` of module `{module}` must be an {}", port.name, port.direction)
            }
            Some(found) if found.bits != port.bits => {
                format!(
                    "port `{}` of module `{module}` has {}, but the spec makes it {}",
                    port.name,
                    counted(found.bits, "bit"),
                    port.bits
                )
            }
            Some(_) => continue,
        };
        misfits.push(Misfit {
            declared: index,
            message,
            help: format!("declare `{}`", declaration(port)),
        });
    }
    for (index, port) in
        declared.iter().enumerate().filter(|(_, port)| unmatched.contains_key(port.name.as_str()))
    {
        misfits.push(Misfit {
            declared: Some(index),
            message: format!("module `{module}` has a port `{}` that the spec does not give it", port.name),
            help: "rename or remove it, or add its argument or pipe to the spec; `cragen map` lists a kernel's ports".into(),
        });
    }
    misfits
}

/// The one of the `spare` ports that seems to be the `wanted` one under another name.
fn misspelling<'a>(wanted: &str, spare: &HashMap<&'a str, usize>) -> Option<&'a str> {
    /// With more, the module is another one altogether.
    const MOST_SPARE: usize = 64;
    let names = spare.keys().copied().filter(|_| spare.len() <= MOST_SPARE);
    let usual: &[&str] = match wanted {
        CLOCK => &["clk"],
        RESET => &["rst_n", "rstn"],
        _ => &[],
    };
    let is_usual = |name: &&str| usual.contains(name) || wanted.strip_prefix("arg_") == Some(name);
    names.clone().filter(is_usual).min().or_else(|| nearest(wanted, names))
}

fn declaration(port: &Port) -> String {
    format!("{} wire {} {}", port.direction, port.range(), port.name).replace("  ", " ")
}
