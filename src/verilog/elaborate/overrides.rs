//! Values for the parameters of a top module, which come as text and not from an instance.

use super::scope::{Pending, ScopeId, Symbol};
use super::typed::Typed;
use super::{Elaborator, Location, Node, Result, SyntaxKind};
use crate::verilog::parameters::{Override, ParameterKind, PortsError, require_settable};
use crate::verilog::{Cause, Error, Parsed, Source};

/// The value of a constant such as `-3` or `"text"`. An error points at `at`.
pub fn constant(text: &str, at: Location) -> Result<Typed> {
    let parsed = Parsed::new(&[Source::new("", format!("localparam value = {text}\n;"))]);
    let value = || {
        let declaration = parsed.trees.first()?.root().find(SyntaxKind::ParamDecl)?;
        let value = declaration.find(SyntaxKind::Declarator)?.after("=")?;
        Elaborator::new(&parsed.trees).ok()?.typed(value).ok()
    };
    value().ok_or_else(|| at.error(format!("`{text}` is not a constant for this parameter")))
}

impl<'a> Elaborator<'a> {
    /// Must run before any name in the scope is resolved.
    pub(super) fn set_parameters(
        &mut self,
        scope: ScopeId,
        module: Node<'a>,
        overrides: &[Override],
    ) -> std::result::Result<(), PortsError<Box<Error>>> {
        if overrides.is_empty() {
            return Ok(());
        }
        let own = &self.scopes[scope];
        let list = module.find(SyntaxKind::Header).and_then(|it| it.find(SyntaxKind::ParamList));
        let kind_of = |name: &'a str| {
            let Symbol::Pending(pending) = own.symbols.get(name)? else { return None };
            let Pending::Parameter(declared, _) = **pending else { return None };
            let is_in_body = list.is_some_and(|list| declared.declarator.follows(list));
            let kind = match declared.declaration.has("type") {
                _ if is_in_body || !own.parameters.contains(&name) => ParameterKind::Local,
                true => ParameterKind::Type,
                false => ParameterKind::Settable,
            };
            Some((name, kind))
        };
        let others = own.symbols.keys().filter(|name| !own.parameters.contains(name));
        let names = own.parameters.iter().chain(others).copied();
        require_settable(&Vec::from_iter(names.filter_map(kind_of)), overrides)?;
        self.scopes[scope].overrides = overrides.iter().cloned().collect();
        // The ports may not depend on it, and a value that does not suit it is still an error.
        let mut set = self.scopes[scope].parameters.clone();
        set.retain(|&name| self.scopes[scope].overrides.contains_key(name));
        let mut errors = set.into_iter().filter_map(|name| self.symbol(scope, name, module).err());
        errors.find(|error| error.cause == Cause::Illegal).map_or(Ok(()), |error| Err(error.into()))
    }
}
