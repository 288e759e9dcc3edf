//! Asks Verilator for a module's ports.
//!
//! They are read from the model's C++ header, which is Verilator's public interface. No structured
//! output exists in every supported release: 5.006 has only XML, and 5.052 has only JSON. Every line
//! of the header's list must be understood, so a port cannot be overlooked.

use std::fs;

use super::parameters::with_defaults;
use super::text::without_missing_modules;
use super::workspace::{Error, Workspace};
use crate::verilog::ir::Direction;
use crate::verilog::{DeclaredPort, Override, PortsError, Source};

/// A port as the generated C++ header declares it.
pub struct HeaderPort {
    pub member: String,
    pub direction: Direction,
    pub bits: u32,
}

#[derive(Default)]
pub struct HeaderPorts {
    pub vectors: Vec<HeaderPort>,
    /// A description of each port of another type, such as a `real` or an unpacked array.
    pub others: Vec<String>,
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

/// With these flags, the root class has a copy of each port.
const KEEP_VARIABLES: &[&str] = &["--public-flat-rw", "--flatten"];

/// The ports of a module, for Verilog that only Verilator can read. Modules that it instantiates,
/// such as a vendor's cells, may be missing.
pub fn declared_ports(
    top: &str,
    sources: &[Source],
    parameters: &[Override],
) -> Result<Vec<DeclaredPort>, PortsError<Error>> {
    let mut work = Workspace::new(sources)?;
    work.verilog = with_defaults(&work.verilog, top, parameters)?;
    Ok(ports_in(work, top)?)
}

fn ports_in(mut work: Workspace, top: &str) -> Result<Vec<DeclaredPort>, Error> {
    while let Err(error) = work.verilate(top, KEEP_VARIABLES) {
        work.verilog = without_missing_modules(&work.verilog, &error.to_string()).ok_or(error)?;
    }
    let HeaderPorts { vectors, others } = header_ports(&work)?;
    let root = fs::read_to_string(work.path("Vmodel___024root.h"))?;
    match others.into_iter().next().or_else(|| disguised_port(&vectors, &root)) {
        Some(description) => Err(Error::Unusable(description)),
        None => Ok(vectors.iter().map(HeaderPort::declared).collect()),
    }
}

/// Release 5.006 lists an unpacked struct or a queue as if it were a vector. The port's copy in the
/// root class, declared like `Vmodel_u_t__struct1 top__DOT__port;`, has the real type.
fn disguised_port(ports: &[HeaderPort], root: &str) -> Option<String> {
    let copies = root.lines().filter_map(|line| line.strip_suffix(';')?.rsplit_once(' '));
    let others = copies.filter(|(ty, _)| !ty.ends_with("*/"));
    let mut names =
        others.filter_map(|(_, copy)| Some(verilog_name(copy.split_once("__DOT__")?.1)));
    let name = names.find(|name| ports.iter().any(|port| verilog_name(&port.member) == *name))?;
    Some(not_a_vector(&name))
}

fn not_a_vector(name: &str) -> String {
    format!("port `{name}` is not a vector of bits")
}

/// The ports of the model that [`Workspace::verilate`] wrote.
pub fn header_ports(work: &Workspace) -> Result<HeaderPorts, Error> {
    parse_header(&fs::read_to_string(work.path("Vmodel.h"))?)
}

fn parse_header(header: &str) -> Result<HeaderPorts, Error> {
    let unreadable = |what: &str| {
        Error::Unusable(format!("cragen cannot read {what} in the C++ that Verilator wrote"))
    };
    let list = header.split_once("// PORTS").and_then(|(_, rest)| rest.split_once("// CELLS"));
    let (list, _) = list.ok_or_else(|| unreadable("the list of ports"))?;
    let mut ports = HeaderPorts::default();
    for line in list.lines().map(str::trim) {
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        match vector_port(line) {
            Some(port) => ports.vectors.push(port),
            None => {
                ports.others.push(other_port(line).ok_or_else(|| unreadable(&format!("`{line}`")))?)
            }
        }
    }
    Ok(ports)
}

/// Reads a line like `VL_IN8(&clock,0,0);` or `VL_OUTW(&data,99,0,4);`.
fn vector_port(line: &str) -> Option<HeaderPort> {
    let (name, arguments) = line.strip_prefix("VL_")?.strip_suffix(");")?.split_once("(&")?;
    if name.ends_with('(') {
        return None;
    }
    let directions =
        [("INOUT", Direction::Inout), ("IN", Direction::Input), ("OUT", Direction::Output)];
    let (_, direction) = directions.into_iter().find(|(prefix, _)| name.starts_with(prefix))?;
    let mut arguments = arguments.split(',');
    let member = arguments.next()?.to_owned();
    let mut bound = || arguments.next()?.trim().parse::<i32>().ok();
    Some(HeaderPort { member, direction, bits: bound()?.abs_diff(bound()?) + 1 })
}

/// Describes a line like `VL_IN8((&array)[2],3,0);`, `VlUnpacked<CData, 2> &array;` or `double &gain;`.
fn other_port(line: &str) -> Option<String> {
    let (ty, rest) = line.rsplit_once('&')?;
    let name = verilog_name(rest.split([')', ';']).next()?);
    if ty.ends_with("((") || ty.starts_with("VlUnpacked") {
        return Some(format!("port `{name}` is an unpacked array"));
    }
    (!ty.starts_with("VL_")).then(|| not_a_vector(&name))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(list: &str) -> Result<HeaderPorts, Error> {
        parse_header(&format!(
            "    // PORTS\n    // A remark.\n{list}\n\n    // CELLS\n    V* const u;"
        ))
    }

    #[test]
    fn vectors_keep_their_verilog_names_directions_and_widths() {
        let list =
            "VL_IN8(&a__02eb,-1,-4);\nVL_INOUT8(&__SYM__delete,0,0);\nVL_OUTW(&wide,122,0,4);";
        let ports = parse(list).unwrap();
        let found = ports.vectors.iter().map(HeaderPort::declared);
        let found =
            Vec::from_iter(found.map(|it| format!("{:?} {} {}", it.direction, it.bits, it.name)));
        assert_eq!(found, ["Input 4 a.b", "Inout 1 delete", "Output 123 wide"]);
        assert!(ports.others.is_empty());
    }

    #[test]
    fn other_ports_are_named_in_the_syntax_of_old_and_new_releases() {
        for (line, description) in [
            ("VL_INW((&p)[2][3],99,0,4);", "port `p` is an unpacked array"),
            ("VlUnpacked<CData/*3:0*/, 2> &p;", "port `p` is an unpacked array"),
            ("Vmodel_u_t__struct__0 &p;", "port `p` is not a vector of bits"),
            ("double &p;", "port `p` is not a vector of bits"),
        ] {
            assert_eq!(parse(line).unwrap().others, [description]);
        }
    }

    #[test]
    fn an_unknown_syntax_is_an_error() {
        assert!(parse("VL_IN8(&clock);").is_err());
        assert!(parse("VlIn<1> clock;").is_err());
        assert!(parse_header("VL_IN8(&clock,0,0);").is_err());
    }
}
