//! Compares the ports that a kernel declares with those that the spec gives it.

use std::collections::HashMap;

use super::check::direction;
use super::front_end::Declared;
use crate::design::Design;
use crate::design::ports::{CLOCK, Port, RESET, flatten};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::text::counted;

const IMPORT: &str = "`cragen import` writes a spec for an existing module";

/// An error for each port that differs from the spec.
pub fn mismatches(
    design: &Design,
    Declared { kernel, ports: declared, places }: &Declared<'_>,
) -> Vec<Diagnostic> {
    let (module, mut errors) = (&kernel.module.value, Vec::new());
    // `index` is among the declared ports, and `None` for one that is missing.
    let mut report = |index: Option<usize>, message: String, help: String| {
        errors.push(match places {
            Some(places) => {
                let at = index.map_or(places.name, |index| places.ports[index]);
                places.files.diagnostic(Code::PortMismatch, at, message, help)
            }
            None => {
                Diagnostic::new(Code::PortMismatch, &design.spec, kernel.module.span, message, help)
            }
        });
    };
    let wanted: Vec<_> = flatten(design.kernel_ports(kernel)).collect();
    let mut unmatched: HashMap<_, _> =
        declared.iter().enumerate().map(|(index, port)| (port.name.as_str(), index)).collect();
    let indexes = Vec::from_iter(wanted.iter().map(|port| unmatched.remove(port.name.as_str())));
    for (port @ Port { name, .. }, index) in wanted.iter().zip(indexes) {
        // One typo would otherwise give two errors: a missing port and an extra one.
        if index.is_none()
            && let Some(typo) = misspelling(name, &unmatched)
        {
            let message = format!("module `{module}` has a port `{typo}`, but none named `{name}`");
            let help = format!(
                "did you mean `{name}`? Join them with `connect: {{{typo}: {name}}}`; {IMPORT}"
            );
            report(unmatched.remove(typo), message, help);
            continue;
        }
        let message = match index.map(|index| &declared[index]) {
            None => format!("module `{module}` has no port `{name}`"),
            Some(found) if direction(found.direction) != port.direction => {
                format!("port `{name}` of module `{module}` must be an {}", port.direction)
            }
            Some(found) if found.bits != port.bits => format!(
                "port `{name}` of module `{module}` has {}, but the spec makes it {}",
                counted(found.bits, "bit"),
                port.bits
            ),
            Some(_) => continue,
        };
        let help = format!(
            "declare `{}`, or join the module's own ports with `connect`; {IMPORT}",
            declaration(port)
        );
        report(index, message, help);
    }
    for (index, port) in declared.iter().enumerate() {
        if unmatched.contains_key(port.name.as_str()) {
            let message = format!(
                "module `{module}` has a port `{}` that the spec does not give it",
                port.name
            );
            let help = format!(
                "add its argument or pipe to the spec, or list it under `connect`; {IMPORT}"
            );
            report(Some(index), message, help);
        }
    }
    errors
}

/// The unmatched port that looks like a misspelling of `wanted`.
fn misspelling<'a>(wanted: &str, spare: &HashMap<&'a str, usize>) -> Option<&'a str> {
    /// With more unmatched ports than this, it is probably the wrong module.
    const MAX_UNMATCHED: usize = 64;
    let names = spare.keys().copied().filter(|_| spare.len() <= MAX_UNMATCHED);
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
