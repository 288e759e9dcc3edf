//! Prints the register core.

use std::fmt::{self, Display};

use askama::Template;

use super::RtlModule;
use super::parts::wrap::{ASSIGN, COLUMNS, Statement, filled, listed};
use super::parts::{Comment, Header, PortList, SectionText, Unused, declaration};
use crate::Design;
use crate::design::expr::{Expr, Signal};
use crate::design::ports::range;
use crate::design::shell::core::Core;
use crate::design::shell::core::parts::{
    ByteWrites, Commit, Flag, HostWrite, Load, Part, ReadLogic, ReadWord, SplitCounter, Stored,
    Table, TableRow,
};

const WIRE: Statement = Statement { before: "wire ", ..ASSIGN };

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

    fn constants(&self) -> Vec<String> {
        let declared = |(constant, value): &(Signal, Expr)| {
            (format!("{} {constant}", range(constant.bits)), value.clone())
        };
        let form = Statement { before: "localparam ", ..ASSIGN };
        form.aligned(&Vec::from_iter(self.core.constants.iter().map(declared)))
    }

    /// Each `localparam`, with its byte address in a comment.
    fn addresses(&self) -> impl Iterator<Item = String> {
        let addresses = &self.core.addresses;
        let pairs = Vec::from_iter(addresses.iter().map(|address| {
            let Signal { name, bits } = &address.constant;
            (format!("{} {name}", range(*bits)), Expr::hex(*bits, address.word))
        }));
        // `after` only reserves room, here for the longest comment.
        let form = Statement { before: "localparam ", after: ";  // byte 0xffffffff", ..ASSIGN };
        let lines = form.aligned(&pairs).into_iter().zip(addresses);
        lines.map(|(line, address)| format!("{line};  // byte {:#x}", address.byte))
    }

    fn decoder(&self) -> Vec<String> {
        let wires = &self.core.decoder;
        let column = wires.iter().map(|(wire, _)| range(wire.bits).len()).max().unwrap_or(0);
        let declared = |wire: &Signal| format!("{:column$} {wire}", range(wire.bits));
        WIRE.aligned(&Vec::from_iter(
            wires.iter().map(|(wire, value)| (declared(wire), value.clone())),
        ))
    }
}

// The functions below give a statement from its first character. `indent` is the column of that.

fn first_that_fits(indent: usize, layouts: impl IntoIterator<Item = String>) -> Option<String> {
    layouts.into_iter().find(|layout| {
        let mut lengths = layout.lines().map(str::len);
        lengths.next().is_some_and(|first| indent + first <= COLUMNS)
            && lengths.all(|length| length <= COLUMNS)
    })
}

fn reg(signal: &Signal) -> String {
    declaration("reg", signal.bits, &signal.name)
}

/// Declares a wire of one bit, and gives it its value.
fn wire(definition: &(Signal, Expr)) -> String {
    WIRE.aligned(std::slice::from_ref(definition)).concat() + ";"
}

/// `target <= value;`
fn update(indent: usize, target: impl Display, value: &Expr) -> String {
    let form = Statement { indent, before: "", between: " <= ", ..ASSIGN };
    form.aligned(&[(target, value.clone())]).concat() + ";"
}

/// `<keyword> (condition) begin`
fn branch(indent: usize, keyword: &str, condition: &Expr) -> String {
    let condition = listed(condition, indent + keyword.len() + " (".len(), ") begin");
    format!("{keyword} ({condition}) begin")
}

/// On one line, if it fits.
fn load(indent: usize, Load { condition, target, value }: &Load) -> String {
    let Some(condition) = condition else { return update(indent, target, value) };
    let line = format!("if ({condition}) {target} <= {value};");
    if indent + line.len() <= COLUMNS {
        return line;
    }
    let (branch, update) = (branch(indent, "if", condition), update(indent + 2, target, value));
    format!("{branch}\n{0:indent$}  {update}\n{0:indent$}end", "")
}

fn host_loads(indent: usize, write: &HostWrite) -> impl Iterator<Item = String> {
    let from_staging = write.from_staging.iter().map(move |own| load(indent, own));
    let from_bus = write.from_bus.iter().flat_map(ByteWrites::loads);
    from_staging.chain(from_bus.map(move |own| load(indent, &own)))
}

impl TableText<'_> {
    /// `7'b01?????`
    fn pattern(&self, row: &TableRow) -> String {
        let (bits, free_bits) = (self.table.address.bits, row.free_bits);
        let (fixed, free) = ((bits - free_bits) as usize, free_bits as usize);
        format!("{bits}'b{:0fixed$b}{:?<free$}", row.first_word >> free_bits, "")
    }

    /// `None` is the default.
    fn value(&self, row: Option<&TableRow>) -> Expr {
        Expr::hex(self.table.output.bits, row.map_or(0, |row| row.value))
    }
}

impl ReadsText<'_> {
    /// The statement that loads a select. A long one breaks between its row and its column.
    fn decode(&self, (select, value): &(Signal, Expr)) -> String {
        const INDENT: usize = 6;
        let mut layouts = vec![format!("{select} <= {value};")];
        if let Expr::Choice(parts) = value {
            let [is_row, is_column, low] = &**parts;
            layouts.push(format!("{select} <= {is_row}\n{:INDENT$}  ? {is_column} : {low};", ""));
        }
        first_that_fits(INDENT, layouts).unwrap_or_else(|| update(INDENT, select, value))
    }

    /// The statement that ORs one word into the read data.
    fn merge(&self, ReadWord { mask, value, .. }: &ReadWord) -> String {
        const INDENT: usize = 4;
        let (data, masked) = (&self.reads.next_data, mask.clone().bit_and(value));
        let (start, next_line) = (format!("{data} = {data} | ("), format!("\n{:INDENT$}  ", ""));
        let operand = match value {
            Expr::Choice(_) => format!("({value})"),
            _ => filled(value, INDENT + "  & ".len()),
        };
        let layouts =
            [format!("{start}{masked});"), format!("{start}{mask}{next_line}& {operand});")];
        first_that_fits(INDENT, layouts).unwrap_or_else(|| {
            format!("{start}{next_line}{}\n{:INDENT$});", filled(&masked, INDENT + 2), "")
        })
    }

    fn split_counter_wires(&self, counter: &SplitCounter) -> Vec<String> {
        WIRE.aligned(&[counter.reads_low.clone(), counter.reads_high.clone()])
    }
}
