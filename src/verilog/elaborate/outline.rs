//! What can be learnt of a module that no spec describes yet: its ports' types, and as much of its
//! body as elaborates.

use std::collections::BTreeSet;

use super::scope::{Pending, ScopeId, Symbol};
use super::types::{Shape, Type};
use super::{Elaborator, Node, Result};
use crate::verilog::{
    Cause, Error, Override, PackedType, Parts, PortsError, TypedPort, UnpackedPort, ir,
};

/// A type that is deeper or wider is only bits. No spec could describe it.
const MAX_DEPTH: usize = 12;
const MAX_BITS: u64 = crate::value::MAX_BITS as u64;

#[derive(Default)]
pub struct Outline {
    pub ports: Vec<TypedPort>,
    pub unpacked: Vec<UnpackedPort>,
}

/// A design without the items that could not be elaborated.
pub struct PartialDesign {
    pub design: ir::Design,
    pub gaps: Gaps,
}

#[derive(Default)]
pub struct Gaps {
    pub count: usize,
    /// The modules that it instantiates, and that no source defines.
    pub missing_modules: BTreeSet<String>,
}

fn packed(ty: &Type, depth: usize) -> PackedType {
    let owned = |name: &Option<std::rc::Rc<str>>| name.as_deref().map(String::from);
    let parts = match &ty.shape {
        _ if depth == MAX_DEPTH || ty.bits > MAX_BITS => Parts::Bits,
        Shape::Array { element, range, .. } if range.right == 0 && range.left >= 0 => {
            match packed(element, depth + 1) {
                PackedType { bits: 1, parts: Parts::Bits, .. } => Parts::Bits,
                element => Parts::Elements(element.into()),
            }
        }
        // The members of a union overlap.
        Shape::Struct { members, name, .. }
            if members.iter().map(|member| member.ty.bits).sum::<u64>() == ty.bits =>
        {
            let members = members.iter().rev();
            let members =
                members.map(|member| (member.name.clone(), packed(&member.ty, depth + 1)));
            Parts::Members { name: owned(name), members: members.collect() }
        }
        Shape::Enum { values, names, name, .. } if names.len() == values.len() => {
            let numbers = values.iter().map(|value| value.view().integer(ty.is_signed));
            let values = names.iter().zip(numbers).map(|(name, it)| Some((name.clone(), it?)));
            let values = values.collect::<Option<_>>().filter(|_| ty.bits < 64);
            values.map_or(Parts::Bits, |values| Parts::Values { name: owned(name), values })
        }
        _ => Parts::Bits,
    };
    PackedType { bits: ty.width(), is_signed: ty.is_signed, parts }
}

impl<'a> Elaborator<'a> {
    /// Like [`Self::ports`], with their types.
    pub fn outline(
        &mut self,
        module: &str,
        parameters: &[Override],
    ) -> Option<std::result::Result<Outline, PortsError<Box<Error>>>> {
        let definition = *self.definitions.get(module)?;
        let top = self.open_top(definition, parameters);
        Some(top.and_then(|scope| Ok(self.outline_of(scope, definition.node)?)))
    }

    fn outline_of(&mut self, scope: ScopeId, module: Node<'a>) -> Result<Outline> {
        // The module cannot be instantiated without these, even if no port needs them.
        let mut required = self.scopes[scope].parameters.clone();
        required.retain(|name| match self.scopes[scope].symbols.get(name) {
            Some(Symbol::Pending(pending)) => {
                matches!(**pending, Pending::Parameter(own, _) if !own.declarator.has("="))
            }
            _ => false,
        });
        let mut first_error =
            required.into_iter().find_map(|name| self.symbol(scope, name, module).err());
        let mut outline = Outline::default();
        for name in self.scopes[scope].ports.clone() {
            let unpacked = |kind, at| UnpackedPort { name: name.into(), kind, at };
            if let Some(Symbol::Pending(pending)) = self.scopes[scope].symbols.get(name)
                && let Pending::InterfacePort(declarator, _) = **pending
            {
                outline.unpacked.push(unpacked("an interface", declarator.name_at()));
                continue;
            }
            let (signal, direction) = match self.port(scope, name, module) {
                Ok(port) => port,
                Err(error) => {
                    first_error.get_or_insert(error);
                    continue;
                }
            };
            let kind = match signal.ty.shape {
                Shape::Array { is_packed: false, .. } => "an unpacked array",
                Shape::Struct { is_packed: false, .. } => "an unpacked struct",
                Shape::Real => "a real number",
                _ => {
                    let ty = packed(&signal.ty, 0);
                    outline.ports.push(TypedPort { name: name.into(), direction, ty });
                    continue;
                }
            };
            outline.unpacked.push(unpacked(kind, self.design.variable(signal.variable).at));
        }
        // Other ports may take their widths from an interface, which is then the real obstacle.
        first_error.filter(|_| outline.unpacked.is_empty()).map_or(Ok(outline), Err)
    }

    /// `None` unless at least the module's ports can be read.
    pub fn partial_design(mut self, top: &str, parameters: &[Override]) -> Option<PartialDesign> {
        let definition = *self.definitions.get(top)?;
        self.gaps = Some(Gaps::default());
        self.design.top = self.open_top(definition, parameters).ok()?;
        self.design.ports = self.top_ports(self.design.top, definition.node).ok()?;
        let outcome = self.elaborate_body();
        let mut gaps = self.gaps?;
        gaps.count += usize::from(outcome.is_err());
        Some(PartialDesign { design: self.design, gaps })
    }

    /// In a partial design, an item that fails is only counted.
    pub(super) fn unless_partial(&mut self, item: Node<'a>, outcome: Result<()>) -> Result<()> {
        let (Err(error), Some(gaps), 1..) = (&outcome, &mut self.gaps, self.budget) else {
            return outcome;
        };
        gaps.count += 1;
        if error.cause == Cause::MissingModule {
            let module = item.children().next().and_then(|kind| kind.identifiers().next());
            let is_missing = |name: &&str| !self.definitions.contains_key(name);
            gaps.missing_modules.extend(module.filter(is_missing).map(String::from));
        }
        Ok(())
    }
}
