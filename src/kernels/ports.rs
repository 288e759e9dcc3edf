//! Compares the ports that a kernel declares with those that the spec gives it.

use std::collections::HashMap;

use crate::design::ports::{CLOCK, Direction, Port, RESET, flatten};
use crate::design::{Design, Kernel};
use crate::diagnostic::{did_you_mean, nearest};
use crate::text::counted;
use crate::verilog::{DeclaredPort, ir};

/// A port that differs from the spec.
pub struct Mismatch {
    /// Its index among the declared ports, or `None` if it is missing.
    pub declared: Option<usize>,
    pub message: String,
    pub help: String,
}

pub fn mismatches(design: &Design, kernel: &Kernel, declared: &[DeclaredPort]) -> Vec<Mismatch> {
    let module = &kernel.module.value;
    let wanted: Vec<_> = flatten(design.kernel_ports(kernel)).collect();
    let mut unmatched: HashMap<_, _> =
        declared.iter().enumerate().map(|(index, port)| (port.name.as_str(), index)).collect();
    let indexes = Vec::from_iter(wanted.iter().map(|port| unmatched.remove(port.name.as_str())));
    let mut mismatches = Vec::new();
    for (port, index) in wanted.iter().zip(indexes) {
        // One typo would otherwise give two errors: a missing port and an extra one.
        if index.is_none()
            && let Some(typo) = misspelling(&port.name, &unmatched)
        {
            mismatches.push(Mismatch {
                declared: unmatched.remove(typo),
                message: format!(
                    "module `{module}` has a port `{typo}`, but none named `{}`",
                    port.name
                ),
                help: did_you_mean(&port.name),
            });
            continue;
        }
        let message = match index.map(|index| &declared[index]) {
            None => format!("module `{module}` has no port `{}`", port.name),
            Some(found) if found.direction != declared_direction(port.direction) => {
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
        mismatches.push(Mismatch {
            declared: index,
            message,
            help: format!("declare `{}`", declaration(port)),
        });
    }
    for (index, port) in
        declared.iter().enumerate().filter(|(_, port)| unmatched.contains_key(port.name.as_str()))
    {
        mismatches.push(Mismatch {
            declared: Some(index),
            message: format!("module `{module}` has a port `{}` that the spec does not give it", port.name),
            help: "add its argument or pipe to the spec, rename or remove it, or put an existing core in a wrapper; `cragen map` lists a kernel's ports".into(),
        });
    }
    mismatches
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

fn declared_direction(direction: Direction) -> ir::Direction {
    match direction {
        Direction::Input => ir::Direction::Input,
        Direction::Output => ir::Direction::Output,
    }
}
