//! Resolves a declaration: a parameter's value, or a signal's type and storage.

use super::declare::NET_TYPES;
use super::scope::{Declared, Pending, ScopeId, Signal, Symbol};
use super::types::{Range, Shape, Type};
use super::{Elaborator, Location, Node, Result, SyntaxKind, overrides};
use crate::verilog::ir::{self, Direction, VariableKind};
use crate::verilog::limits::MAX_ELEMENTS;
use crate::verilog::logic::{Bits, Resolution, Word};

/// Whether the declaration names a type, and not only a sign and a range.
fn is_explicit(data_type: Option<Node<'_>>) -> bool {
    data_type.is_some_and(|ty| ty.words().any(|word| !matches!(word, "signed" | "unsigned")))
}

fn net_kind(declaration: Node<'_>) -> Result<Option<VariableKind>> {
    let Some(word) = declaration.words().find(|word| NET_TYPES.contains(word)) else {
        return Ok(None);
    };
    if declaration.has("(") {
        return Err(declaration.at().unsupported("drive strengths"));
    }
    let (resolution, pull) = match word {
        "wire" | "tri" | "uwire" => (Resolution::Wire, Word::Z),
        "wand" | "triand" => (Resolution::And, Word::Z),
        "wor" | "trior" => (Resolution::Or, Word::Z),
        "tri0" => (Resolution::Wire, Word::ZERO),
        "tri1" => (Resolution::Wire, Word::ONES),
        "supply0" => (Resolution::Supply, Word::ZERO),
        "supply1" => (Resolution::Supply, Word::ONES),
        _ => return Err(declaration.at().unsupported(format!("`{word}` nets"))),
    };
    Ok(Some(VariableKind::Net { resolution, pull }))
}

impl<'a> Elaborator<'a> {
    /// Must run in the scope that declares the name. `used` is the use that caused the lookup.
    pub(super) fn resolve(
        &mut self,
        name: &'a str,
        pending: &Pending<'a>,
        used: Node<'a>,
    ) -> Result<Symbol<'a>> {
        match *pending {
            Pending::Parameter(declared, given) => {
                let given = self.defparam(name).or(given);
                self.parameter(declared, given)
            }
            Pending::Signal(direction, first, second) => {
                self.signal(name, direction, first, second).map(Symbol::Signal)
            }
            Pending::InterfacePort(declarator, modport) => {
                let joined = self.interface_port(name, declarator)?;
                let first = match &joined {
                    Symbol::Scopes(scopes) => scopes.first().map(|&(_, scope)| scope),
                    Symbol::Scope(scope) => Some(*scope),
                    _ => None,
                };
                first
                    .zip(modport)
                    .map(|(scope, modport)| self.symbol(scope, modport, declarator))
                    .transpose()?;
                Ok(joined)
            }
            Pending::Typedef(node) if node.words().count() > 2 => Err(node.unsupported()),
            Pending::Typedef(node) => {
                let element = self.data_type(node.child(0)?)?.named(name);
                self.with_dimensions(element, node, false).map(Symbol::Type)
            }
            Pending::Enumerator(enumeration) => {
                self.data_type(enumeration)?;
                self.symbol(self.context.scope, name, used)
            }
            Pending::RangedEnumerator(enumeration, position) => {
                let ty = self.enumeration(enumeration)?;
                let Shape::Enum { values, .. } = &ty.shape else { return Err(used.unsupported()) };
                Ok(Symbol::Constant(ty.clone(), values[position].clone()))
            }
            Pending::Subroutine(node) => self.subroutine(name, node).map(Symbol::Subroutine),
            Pending::Instance { instantiation, instance } => {
                self.instance(name, instantiation, instance)
            }
            Pending::GenerateBlock(construct, number) => {
                self.generate(construct, number)?;
                self.symbol(self.context.scope, name, used)
            }
            Pending::Import { package, at } => {
                self.package(package, at)?;
                self.lookup_in(package, name, used)
            }
        }
    }

    /// The initial value in the declaration of a signal that is not resolved yet.
    pub(super) fn pending_value(&self, name: &str) -> Option<Node<'a>> {
        let Symbol::Pending(pending) = self.scope().symbols.get(name)? else { return None };
        let Pending::Signal(_, declared, _) = **pending else { return None };
        declared.declarator.after("=")
    }

    fn parameter(
        &mut self,
        declared: Declared<'a>,
        given: Option<(ScopeId, Node<'a>)>,
    ) -> Result<Symbol<'a>> {
        let Declared { declaration, data_type, declarator } = declared;
        let text = self.scope().overrides.get(declarator.name().unwrap_or_default());
        let set = text.map(|text| overrides::constant(text, declarator.at())).transpose()?;
        let default = declarator.after("=").or(set.as_ref().map(|_| declarator));
        let default = default.map(|value| (self.context.scope, value));
        let missing = || {
            let name = declarator.name().unwrap_or_default();
            declarator
                .at()
                .error(format!("parameter `{name}` has no default value and no override"))
        };
        let (scope, value) = given.or(default).ok_or_else(missing)?;
        if declaration.has("type") {
            return self.within(scope, |this| this.named_type(value)).map(Symbol::Type);
        }
        let has_range = data_type.is_some_and(|ty| ty.find(SyntaxKind::Dim).is_some());
        let is_array = declarator.find(SyntaxKind::Dim).is_some();
        if is_array && !has_range && !is_explicit(data_type) {
            return Err(declarator.at().unsupported("an array parameter with no type"));
        }
        let is_text = data_type.is_some_and(|ty| ty.has("string")) && !is_array;
        let (ty, expr) = if (has_range || is_explicit(data_type)) && !is_text {
            let ty = self.declared_type(declared)?;
            let expr = match set {
                Some(constant) => constant.converted(&ty, declarator.at())?,
                None => self.within(scope, |this| this.assigned(value, &ty))?,
            };
            (ty, expr)
        } else {
            let typed = set.map_or_else(|| self.within(scope, |this| this.typed(value)), Ok)?;
            let mut ty = typed.ty.clone();
            match (data_type, &ty.shape) {
                (Some(signing), _) if !signing.word().is_empty() && ty.is_integral() => {
                    ty = Type::vector(ty.width(), signing.has("signed"));
                }
                // An untyped parameter has the range `[N-1:0]`, whatever the range of its value.
                (_, Shape::Array { is_packed: true, element, .. }) if element.bits == 1 => {
                    ty.shape = Shape::Vector;
                }
                _ => {}
            }
            (ty, typed.finished())
        };
        self.spend(ty.bits / 64, value.at())?;
        let bits = self.evaluate(&expr, value.at())?;
        if is_text {
            let text = Bits::of_text(&bits.view().text());
            return Ok(Symbol::Constant(
                Type::of(text.width.into(), false, true, Shape::Text),
                text,
            ));
        }
        Ok(Symbol::Constant(ty, bits))
    }

    pub(super) fn declared_type(&mut self, declared: Declared<'a>) -> Result<Type> {
        let element = declared.data_type.map_or(Ok(Type::LOGIC), |node| self.data_type(node))?;
        self.with_dimensions(element, declared.declarator, false)
    }

    /// The type of a non-ANSI port, whose sign and range can each be in either of its declarations.
    fn merged_type(&mut self, first: Declared<'a>, second: Declared<'a>) -> Result<Type> {
        let (first_type, second_type) = (self.declared_type(first)?, self.declared_type(second)?);
        let detail = |ty: &Type, of: Declared<'a>| (ty.bits, is_explicit(of.data_type));
        let (mut full, other) = match detail(&first_type, first) > detail(&second_type, second) {
            true => (first_type, second_type),
            false => (second_type, first_type),
        };
        if other.bits > 1 && other.bits != full.unpacked().1.bits {
            return Err(second.declarator.at().error("this port is declared with two widths"));
        }
        full.is_signed |= other.is_signed;
        Ok(full)
    }

    fn signal(
        &mut self,
        name: &'a str,
        direction: Option<Direction>,
        first: Declared<'a>,
        second: Option<Declared<'a>>,
    ) -> Result<Signal> {
        let ty = match second {
            Some(second) => self.merged_type(first, second)?,
            None => self.declared_type(first)?,
        };
        let both = || [first].into_iter().chain(second);
        let has_keyword = |word| both().any(|declared| declared.declaration.has(word));
        let scope = self.scope();
        let net =
            both().find_map(|declared| net_kind(declared.declaration).transpose()).transpose()?;
        let is_typed = has_keyword("var") || both().any(|declared| is_explicit(declared.data_type));
        let can_be_net = ty.is_four_state && ty.unpacked().1.is_integral() && !has_keyword("var");
        let kind = match (net, direction) {
            _ if scope.is_procedural => {
                match has_keyword("automatic") || scope.is_automatic && !has_keyword("static") {
                    true => VariableKind::Temporary,
                    false if scope.owner.is_some() => VariableKind::Static,
                    false => VariableKind::Variable,
                }
            }
            (Some(net), _) => net,
            (_, Some(Direction::Input | Direction::Inout)) if can_be_net => VariableKind::WIRE,
            (_, Some(_)) if !is_typed => VariableKind::WIRE,
            _ => VariableKind::Variable,
        };
        let is_argument = scope.is_procedural && direction.is_some();
        let is_default = direction == Some(Direction::Input);
        let value = both().find_map(|declared| declared.declarator.after("="));
        let (default, value) =
            (value.filter(|_| is_default), value.filter(|_| !scope.is_procedural && !is_default));
        self.scope_mut().defaults.extend(default.map(|default| (name, default)));
        let signal = self.new_signal(name, ty, kind, is_argument, first.declarator.name_at())?;
        let signal = Signal { direction, ..signal };
        if both().any(|declared| declared.declaration.find(SyntaxKind::TimingControl).is_some()) {
            self.design.ignored_delay = Some(first.declaration.at());
        }
        self.initializers.extend(value.map(|value| (self.context.scope, signal.clone(), value)));
        Ok(signal)
    }

    pub(super) fn new_signal(
        &mut self,
        name: &str,
        ty: Type,
        kind: VariableKind,
        is_argument: bool,
        at: Location,
    ) -> Result<Signal> {
        let (ranges, element) = if is_argument { (Vec::new(), &ty) } else { ty.unpacked() };
        let (width, elements) = (element.checked_width(at)?, ty.bits / element.bits);
        if elements > MAX_ELEMENTS {
            return Err(at.unsupported(format!("an array of over {MAX_ELEMENTS} elements")));
        }
        self.spend(u64::from(width / 64) + 2, at)?;
        let initial = match kind {
            VariableKind::Net { pull, .. } => Bits::filled(width, pull),
            _ => element.default_value(),
        };
        let variable =
            ir::Variable { name: name.into(), kind, initial, elements: elements as u32, at };
        let variable = self.add_variable(variable);
        if !kind.is_local() {
            let dimension = |range: Range| (range.low(), range.count() as u32);
            let dimensions = ranges.into_iter().map(dimension).collect();
            self.design.scopes[self.context.scope]
                .signals
                .push(ir::Signal { variable, dimensions });
        }
        Ok(Signal { variable, ty, is_argument, direction: None })
    }
}
