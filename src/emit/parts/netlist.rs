//! Prints the netlists of `design`.

use std::collections::HashSet;

use askama::Template;

use super::comment::Comment;
use super::header::Header;
use super::ports::{PortList, aligned, range_column};
use super::wrap::{filled, listed, padded};
use crate::Design;
use crate::design::expr::Expr;
use crate::design::netlist::{Instance, Netlist, Section};
use crate::emit::RtlModule;

#[derive(Template)]
#[template(path = "rtl/netlist.v", escape = "none")]
struct NetlistText<'a> {
    header: &'a Header,
    ports: PortList,
    sections: Vec<SectionText>,
    unused: Unused,
}

pub fn netlist_module(design: &Design, netlist: &Netlist) -> RtlModule {
    let captures = netlist.sections.iter().filter_map(|section| section.capture.as_ref());
    let copies = captures.flat_map(|capture| &capture.copies);
    let regs = HashSet::from_iter(copies.map(|(port, _)| port.name.clone()));
    let header = &Header::new(design, netlist.name.clone(), netlist.about);
    let text = NetlistText {
        header,
        ports: PortList::new(&netlist.ports, &regs),
        sections: netlist.sections.iter().map(SectionText::new).collect(),
        unused: Unused::new("Nothing in this shell needs these.", &netlist.unused),
    };
    RtlModule::new(header, &text)
}

#[derive(Template)]
#[template(path = "parts/section.v", escape = "none")]
pub struct SectionText {
    comment: Comment,
    wires: Vec<String>,
    instances: Vec<InstanceText>,
    assigns: Vec<(String, String)>,
    capture: Option<CaptureText>,
}

struct InstanceText {
    module: String,
    name: String,
    parameters: Vec<(&'static str, Expr)>,
    connections: Vec<(String, String)>,
}

struct CaptureText {
    clock: String,
    enable: String,
    copies: Vec<(String, String)>,
}

impl SectionText {
    pub fn new(section: &Section) -> Self {
        let column = range_column(section.wires.iter().map(|wire| wire.bits));
        let wires = section.wires.iter().map(|wire| aligned("wire", wire.bits, column, &wire.name));
        let assigned =
            |column, value: &Expr| filled(value, "  assign ".len() + column + " = {".len());
        Self {
            comment: Comment::new(2, &section.title, &section.description),
            wires: wires.collect(),
            instances: section.instances.iter().map(InstanceText::new).collect(),
            assigns: aligned_pairs(&section.assigns, assigned),
            capture: section.capture.as_ref().map(|capture| CaptureText {
                clock: capture.clock.to_string(),
                enable: capture.enable.to_string(),
                copies: aligned_pairs(&capture.copies, |_, source| source.to_string()),
            }),
        }
    }
}

impl InstanceText {
    fn new(instance: &Instance) -> Self {
        let connected =
            |column, value: &Expr| listed(value, "    .".len() + column + " (".len(), "),");
        Self {
            module: instance.module.clone(),
            name: instance.name.clone(),
            parameters: instance.parameters.clone(),
            connections: aligned_pairs(&instance.connections, connected),
        }
    }
}

/// Pads the left sides to one length, which `print` is given with each right side.
fn aligned_pairs(
    pairs: &[(impl ToString, Expr)],
    print: impl Fn(usize, &Expr) -> String,
) -> Vec<(String, String)> {
    let lefts = Vec::from_iter(pairs.iter().map(|(left, _)| left.to_string()));
    let column = lefts.iter().map(String::len).max().unwrap_or(0);
    let pair =
        |(left, (_, right)): (&String, &(_, Expr))| (padded(left, column), print(column, right));
    lefts.iter().zip(pairs).map(pair).collect()
}

/// Signals that are left unread on purpose. Linters know that from the wire's name.
#[derive(Template)]
#[template(path = "parts/unused.v", escape = "none")]
pub struct Unused {
    pub reason: &'static str,
    pub name: String,
    pub signals: Vec<String>,
}

impl Unused {
    pub fn new(reason: &'static str, signals: &[Expr]) -> Self {
        let signals = signals.iter().map(Expr::to_string).collect();
        Self { reason, name: "unused_inputs".into(), signals }
    }
}
