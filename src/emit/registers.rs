//! Prints the register core.

use std::fmt::{self, Display};

use askama::Template;

use super::RtlModule;
use super::parts::{COLUMNS, Comment, Header, PortList, SectionText, Unused, declaration};
use crate::Design;
use crate::design::expr::{Expr, Gap, Signal};
use crate::design::ports::range;
use crate::design::shell::core::parts::{
    ByteWrites, Commit, Flag, HostWrite, Load, Part, ReadLogic, ReadWord, Stored, Table, TableRow,
};
use crate::design::shell::core::{Core, INTERRUPT};

#[derive(Template)]
#[template(path = "rtl/registers.v", escape = "none")]
struct CoreText<'a> {
    header: &'a Header,
    ports: PortList,
    core: &'a Core,
    reads: ReadsText<'a>,
    unused: Unused,
}

#[derive(Template)]
#[template(path = "parts/register.v", escape = "none")]
struct StoredText<'a> {
    stored: &'a Stored,
}

#[derive(Template)]
#[template(path = "parts/commit.v", escape = "none")]
struct CommitText<'a> {
    commit: &'a Commit,
}

#[derive(Template)]
#[template(path = "parts/flag.v", escape = "none")]
struct FlagText<'a> {
    flag: &'a Flag,
}

#[derive(Template)]
#[template(path = "parts/table.v", escape = "none")]
struct TableText<'a> {
    table: &'a Table,
}

#[derive(Template)]
#[template(path = "parts/reads.v", escape = "none")]
struct ReadsText<'a> {
    reads: &'a ReadLogic,
}

pub fn module(design: &Design, core: &Core) -> RtlModule {
    let header = &Header::new(design, core.module.clone(), &core.about);
    let (unused, name) = &core.unused;
    let text = CoreText {
        header,
        ports: PortList::new(&core.ports, &core.flip_flop_ports),
        core,
        reads: ReadsText { reads: &core.reads },
        unused: Unused { name: name.clone(), ..Unused::new("No register needs these.", unused) },
    };
    RtlModule::new(header, &text)
}

struct PartText<'a>(&'a Part);

impl Display for PartText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Part::Section(section) => SectionText::new(section).fmt(f),
            Part::Stored(stored) => StoredText { stored }.fmt(f),
            Part::Commit(commit) => CommitText { commit }.fmt(f),
            Part::Flag(flag) => FlagText { flag }.fmt(f),
            Part::Table(table) => TableText { table }.fmt(f),
        }
    }
}

impl CoreText<'_> {
    fn parts(&self) -> impl Iterator<Item = PartText<'_>> {
        self.core.parts.iter().map(PartText)
    }

    fn decoder(&self) -> Vec<String> {
        let declare = |wire: &Signal| format!("wire {:6} {wire}", range(wire.bits));
        let wires = self.core.decoder.iter().map(|(wire, value)| (declare(wire), value.clone()));
        aligned(&Vec::from_iter(wires), "=")
    }
}

fn aligned(pairs: &[(impl ToString, Expr)], between: &str) -> Vec<String> {
    let column = pairs.iter().map(|(left, _)| left.to_string().len()).max().unwrap_or(0);
    let line = |(left, right): &(_, Expr)| {
        format!("{:column$} {between} {right}", ToString::to_string(left))
    };
    pairs.iter().map(line).collect()
}

fn reg(signal: &Signal) -> String {
    declaration("reg", signal.bits, &signal.name)
}

fn load(Load { condition, target, value }: &Load) -> String {
    match condition {
        Some(condition) => format!("if ({condition}) {target} <= {value}"),
        None => format!("{target} <= {value}"),
    }
}

fn host_loads(write: &HostWrite) -> impl Iterator<Item = String> {
    let from_bus = write.from_bus.iter().flat_map(ByteWrites::loads);
    write.from_staging.iter().map(load).chain(from_bus.map(|own| load(&own)))
}

impl TableText<'_> {
    /// `7'b01?????`
    fn pattern(&self, row: &TableRow) -> String {
        let (bits, free_bits) = (self.table.address.bits, row.free_bits);
        let (fixed, free) = ((bits - free_bits) as usize, free_bits as usize);
        format!("{bits}'b{:0fixed$b}{:?<free$}", row.first_word >> free_bits, "")
    }

    fn value(&self, row: Option<&TableRow>) -> Expr {
        Expr::hex(self.table.output.bits, row.map_or(0, |row| row.value))
    }
}

impl ReadsText<'_> {
    /// The word while it is read, and otherwise 0.
    fn masked(&self, ReadWord { mask, value, .. }: &ReadWord) -> String {
        let start = "    word = word | (".len() + mask.to_string().len() + " & {".len();
        let is_listed = start + value.to_string().len() > COLUMNS
            && matches!(value, Expr::Concat(parts)
                if parts.iter().filter(|part| **part != Expr::zeros(part.bits())).count() > 1);
        let tokens = mask.clone().bit_and(value).tokens().into_iter();
        let spaced = tokens.map(|token| match token.gap {
            Gap::None => token.text,
            Gap::AfterComma if is_listed => format!("\n{:start$}{}", "", token.text),
            _ => format!(" {}", token.text),
        });
        spaced.collect()
    }
}
