//! Asks Verilator for a module's ports.

use std::fs;

use super::text::without_missing_modules;
use super::workspace::{Error, Workspace};
use crate::verilog::ir::Direction;
use crate::verilog::{DeclaredPort, Source};

/// A port as the generated C++ header declares it.
pub struct HeaderPort {
    pub member: String,
    pub direction: Direction,
    pub bits: u32,
}

impl HeaderPort {
    pub fn declared(&self) -> DeclaredPort {
        DeclaredPort {
            name: verilog_name(&self.member),
            direction: self.direction,
            bits: self.bits,
        }
    }
}

/// The ports of a module, for Verilog that only Verilator can read. A vendor's cell needs no model for this.
pub fn declared_ports(top: &str, sources: &[Source]) -> Result<Vec<DeclaredPort>, Error> {
    let mut work = Workspace::new(sources)?;
    while let Err(error) = work.verilate(top, &[]) {
        work.verilog = without_missing_modules(&work.verilog, &error.to_string()).ok_or(error)?;
    }
    let ports = header_ports(&work)?;
    match ports.iter().find_map(|port| port.member.split_once(')')) {
        Some((array, _)) => {
            Err(Error::Unusable(format!("port `{}` is an unpacked array", verilog_name(array))))
        }
        None => Ok(ports.iter().map(HeaderPort::declared).collect()),
    }
}

/// The ports of the model that [`Workspace::verilate`] wrote.
pub fn header_ports(work: &Workspace) -> Result<Vec<HeaderPort>, Error> {
    Ok(fs::read_to_string(work.path("Vmodel.h"))?.lines().filter_map(header_port).collect())
}

/// Reads a line like `VL_IN8(&clock,0,0);` or `VL_OUTW(&data,99,0,4);`.
fn header_port(line: &str) -> Option<HeaderPort> {
    let (name, arguments) =
        line.trim().strip_prefix("VL_")?.strip_suffix(");")?.split_once("(&")?;
    let kinds = [("INOUT", Direction::Inout), ("IN", Direction::Input), ("OUT", Direction::Output)];
    let (_, direction) = kinds.into_iter().find(|(prefix, _)| name.starts_with(prefix))?;
    let mut arguments = arguments.split(',');
    let member = arguments.next()?.to_owned();
    let mut bound = || arguments.next()?.trim().parse::<i32>().ok();
    Some(HeaderPort { member, direction, bits: bound()?.abs_diff(bound()?) + 1 })
}

/// Undoes Verilator's escapes: `__SYM__` before a C++ keyword, and `__0` with two hex digits for a character.
pub fn verilog_name(member: &str) -> String {
    let mut rest = member.strip_prefix("__SYM__").unwrap_or(member);
    let mut name = String::new();
    while let Some((plain, escaped)) = rest.split_once("__0") {
        let Some(byte) = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok())
        else {
            break;
        };
        name.push_str(plain);
        name.push(byte.into());
        rest = &escaped[2..];
    }
    name + rest
}
