//! Values for the parameters of a top module, which come as text and not from an instance.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed};

use super::scope::{Pending, ScopeId, Symbol};
use super::typed::Typed;
use super::types::{Shape, Type};
use super::{Elaborator, Location, Node, Result, SyntaxKind};
use crate::text::counted;
use crate::verilog::logic::Bits;
use crate::verilog::parameters::{
    BadParameter, Override, ParameterKind, PortsError, require_settable,
};
use crate::verilog::{Cause, Error, Parsed, Source};

/// How many of an enum's names an error lists.
const MAX_LISTED: usize = 12;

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
        let declaration_of = |name: &str| {
            let Symbol::Pending(pending) = own.symbols.get(name)? else { return None };
            let Pending::Parameter(declared, _) = **pending else { return None };
            Some(declared)
        };
        let kind_of = |name: &'a str| {
            let declared = declaration_of(name)?;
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
        let declarator = |(name, _): &Override| Some(declaration_of(name)?.declarator);
        let declarators = Vec::from_iter(overrides.iter().map(declarator));
        self.scopes[scope].overrides = overrides.iter().cloned().collect();
        // The ports may not depend on it, and a value that does not suit it is still an error.
        let mut refused = Vec::new();
        for (declarator, (name, text)) in declarators.into_iter().zip(overrides) {
            let Some((declarator, own)) = declarator.and_then(|it| Some((it, it.name()?))) else {
                continue;
            };
            let ty = match self.symbol(scope, own, module) {
                Ok(Symbol::Constant(ty, _)) => ty,
                Err(error) if error.cause == Cause::Illegal => return Err(error.into()),
                _ => continue,
            };
            let given = constant(text, declarator.at())?;
            let (given_type, given) = (given.ty.clone(), given.finished());
            let bits = self.evaluate(&given, declarator.at())?;
            let default = declarator.after("=").filter(|it| it.words().count() == 1);
            let default = default.map(|it| it.word());
            let misfit = Given { text, ty: given_type, bits }.misfit(&ty, default);
            refused.extend(misfit.map(|(reason, help)| BadParameter {
                name: name.clone(),
                reason: Some(reason),
                help,
            }));
        }
        if refused.is_empty() { Ok(()) } else { Err(PortsError::Parameters(refused)) }
    }
}

/// The value that a parameter was given.
struct Given<'a> {
    text: &'a str,
    ty: Type,
    bits: Bits,
}

impl Given<'_> {
    /// Why Verilog would turn it into another value than was meant, and what to write.
    /// `default` is the parameter's own value, if that is one word.
    fn misfit(&self, ty: &Type, default: Option<&str>) -> Option<(String, String)> {
        let (text, is_string) = (self.text, matches!(self.ty.shape, Shape::StringLiteral));
        let inner = text.trim_matches('"');
        let default_string = default.and_then(|word| word.strip_prefix('"')?.strip_suffix('"'));
        let is_text = matches!(ty.shape, Shape::Text);
        let holds_text = is_text || default_string.is_some();
        let number = match self.ty.is_real() {
            true => whole(f64::from_bits(self.bits.view().saturated()?)),
            false => Some(self.bits.view().big(self.ty.is_signed)),
        };
        let fit = |number: &BigInt| {
            let magnitude = if number.is_negative() { !number * 2 } else { number.clone() };
            magnitude.bits() <= ty.bits
        };
        let (reason, help) = match &ty.shape {
            Shape::Enum { values, names, .. } => {
                let values = Vec::from_iter(values.iter().map(|it| it.view().big(ty.is_signed)));
                if !is_string && number.is_some_and(|number| values.contains(&number)) {
                    return None;
                }
                let named = names.iter().zip(&values).filter(|_| names.len() == values.len());
                let named = named.take(MAX_LISTED).map(|(name, it)| format!("; `{name}` is {it}"));
                let help =
                    format!("write one of its values as a number{}", String::from_iter(named));
                (format!("is an enum, and cannot be {text}"), help)
            }
            _ if is_string && !holds_text && (ty.is_real() || inner.parse::<f64>().is_ok()) => (
                format!("is a number, but {text} is a string"),
                "write a number, with no quotes".into(),
            ),
            // One character may well be given by its code, and an empty string as 0.
            _ if !is_string && (is_text || default_string.is_some_and(|own| own.len() > 1)) => {
                (format!("is a string, but {text} is a number"), "put it in quotes".into())
            }
            _ if ty.is_real() || is_text => return None,
            _ if number.as_ref().is_some_and(fit) => return None,
            _ => (
                format!("has {}, which cannot hold {text}", counted(ty.bits, "bit")),
                "write a whole number or a string that fits, or widen the parameter".into(),
            ),
        };
        Some((reason, help))
    }
}

fn whole(real: f64) -> Option<BigInt> {
    BigInt::from_f64(real).filter(|_| real.fract() == 0.0)
}
