//! What a module's outputs drive.

use std::collections::BTreeMap;

use super::nets::{Driver, Net, Part};
use super::{Joiner, Slot};
use crate::design::expr::Expr;
use crate::design::ports::plain_name;
use crate::diagnostic::{Code, listing};
use crate::spec::Word;
use crate::spec::connect::{Item, Items};
use crate::spec::term::{Path, Term};
use crate::text::{Located, Span};

enum Target<'a> {
    Signal { part: Part, is_inverted: bool },
    Open,
    Wire(&'a Word<'a>),
}

impl Joiner<'_> {
    pub(super) fn output(
        &mut self,
        port: &str,
        slot: &Slot,
        items: &Located<Items<'_>>,
    ) -> Option<Expr> {
        let targets = Vec::from_iter(items.value.iter().map(|item| self.target(slot, item)));
        let targets: Vec<_> = targets.into_iter().collect::<Option<_>>()?;
        if let (None, [Target::Open]) = (slot.bits, targets.as_slice()) {
            return Some(Expr::Open);
        }
        let stated = Vec::from_iter(targets.iter().map(|target| match target {
            Target::Signal { part, .. } => Some(part.width()),
            Target::Open | Target::Wire(_) => None,
        }));
        let widths = self.widths(slot, &stated, items.span)?;
        let own_name = format!("{}_{}", self.kernel.name, plain_name(port));
        let mut parts = Vec::new();
        for ((target, bits), item) in targets.into_iter().zip(widths).zip(&items.value) {
            parts.push(match target {
                Target::Signal { part, is_inverted: false } => self.drive(part, item.span)?,
                Target::Signal { part, is_inverted: true } => {
                    let target = self.drive(part, item.span)?;
                    let output = Expr::from(self.wire(format!("{own_name}_output"), bits));
                    self.joining.assigns.push((target, output.clone().inverted()));
                    output
                }
                Target::Open => self.wire(format!("unused_{own_name}"), bits).into(),
                Target::Wire(name) => self.declare(name, bits)?,
            });
        }
        Some(Expr::concat(parts.into_iter().rev()))
    }

    fn target<'i>(&mut self, slot: &Slot, item: &'i Located<Item<'i>>) -> Option<Target<'i>> {
        let (term, is_inverted) = match &item.value {
            Item::Open => return Some(Target::Open),
            Item::Wire(name) => return Some(Target::Wire(name)),
            Item::Export | Item::Absent => (None, false),
            Item::Term(Term::Not(operand)) => (Some(&**operand), true),
            Item::Term(term) => (Some(term), false),
        };
        if let Some(Term::Path(path)) = term {
            return Some(Target::Signal { part: self.driven_part(path, item.span)?, is_inverted });
        }
        let message = format!("{} is an output, so it cannot take this", slot.title);
        let help = "use a signal, `~signal` or `open`; to gate it, use `{wire: NAME}` and `assign`; only a whole port can be exported";
        self.errors.add(Code::JoinDirection, item.span, message, help);
        None
    }

    /// Looks up bits that the shell must read.
    pub(super) fn driven_part(&mut self, path: &Path<'_>, span: Span) -> Option<Part> {
        let part = self.look_up(path, span)?;
        let driver = match self.nets.all[part.net].driver {
            Driver::Module => return Some(part),
            Driver::Shell => "the shell",
            Driver::Wire => "another output",
        };
        let message = format!("`{}` would have two drivers: {driver} drives it", path.name);
        let read = self.nets.iter().filter(|net| net.driver == Driver::Module);
        let help = format!(
            "name a signal that the shell reads; {}",
            listing(read.map(|net| &*net.name).chain(["open"]))
        );
        self.errors.add(Code::TwoDrivers, span, message, help);
        None
    }

    pub(super) fn drive(&mut self, Part { net, bits }: Part, span: Span) -> Option<Expr> {
        let net = &mut self.nets.all[net];
        let below = net.joined.range(..bits.end).next_back();
        if let Some((&low, &(_, first))) = below.filter(|(_, (end, _))| *end > bits.start) {
            let message = format!("{} has two drivers", net.title_of_bit(low.max(bits.start)));
            let help = match first == self.span {
                true => {
                    "a port that is not listed drives the signal of its own name; list that port, say as `open`"
                }
                false => {
                    "keep one; to combine two outputs, join each to a `{wire: NAME}` and use `assign`"
                }
            };
            self.errors.clash(Code::TwoDrivers, [first, span], message, help);
            return None;
        }
        net.joined.insert(bits.start, (bits.end, span));
        Some(net.signal.select(bits))
    }

    fn declare(&mut self, name: &Word<'_>, bits: u32) -> Option<Expr> {
        let (code, problem) = match self.nets.get(name.value).map(|net| net.driver) {
            Some(Driver::Wire) => (Code::TwoDrivers, "has two drivers"),
            Some(Driver::Shell | Driver::Module) => (Code::DuplicateName, "is named like a signal"),
            None if ["open", "export", "none"].contains(&name.value) => {
                (Code::ReservedName, "is named like a keyword of `connect`")
            }
            None => {
                let signal = self.wire(format!("{}_{}_wire", self.kernel.name, name.value), bits);
                self.nets.add(Net {
                    name: name.value.into(),
                    signal: signal.clone(),
                    driver: Driver::Wire,
                    role: None,
                    ty: None,
                    joined: BTreeMap::new(),
                });
                return Some(signal.into());
            }
        };
        let message = format!("wire `{}` {problem}", name.value);
        self.errors.add(code, name.span, message, "give this wire a name of its own");
        None
    }
}

impl Net {
    /// Names a bit by the field that it lies in, if it can.
    pub(super) fn title_of_bit(&self, bit: u32) -> String {
        let leaves = self.ty.iter().flat_map(|ty| ty.leaves());
        let leaf = leaves.into_iter().find(|leaf| leaf.bits().contains(&bit));
        let (path, bits) =
            leaf.map_or((String::new(), 0..self.signal.bits), |it| (it.path.clone(), it.bits()));
        match bits.len() {
            1 => format!("`{}{path}`", self.name),
            _ => format!("bit {} of `{}{path}`", bit - bits.start, self.name),
        }
    }
}
