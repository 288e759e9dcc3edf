//! Instances of modules and interfaces: their parameters and their port connections.

use super::assignments::Target;
use super::calls::arguments;
use super::paths::Path;
use super::references::Reference;
use super::scope::{Connection, Pending, ScopeId, Signal, Symbol};
use super::typed::Typed;
use super::types::{Range, Type};
use super::{Definition, Elaborator, Location, Node, Result, SyntaxKind};
use crate::verilog::Cause;
use crate::verilog::ir::{self, Direction, Expr, Place, Statement, Trigger, VariableKind};

/// The position of an instance in an array of instances, counted from the right.
#[derive(Clone, Copy)]
pub struct InstanceIndex {
    pub position: u32,
    pub count: u32,
}

impl InstanceIndex {
    /// Whether a connection is split among the instances, instead of going whole to each.
    fn splits(self, whole: &Type, port: &Type, at: Location) -> Result<bool> {
        let splits = whole.bits == port.bits * u64::from(self.count);
        if self.count > 1 && !splits && whole.bits != port.bits {
            return Err(
                at.error("this must be as wide as the port of one instance, or as the ports of all the instances together")
            );
        }
        Ok(splits && (self.count > 1 || whole.is_unpacked() && !port.is_unpacked()))
    }

    pub fn of_value(self, value: Typed, port: &Type, at: Location) -> Result<Expr> {
        let is_fill = matches!(value.term, super::typed::Term::Fill(_));
        if is_fill || !self.splits(&value.ty, port, at)? {
            return value.converted(port, at);
        }
        let part = value.finished().slice(self.position * port.width(), port.width());
        Typed::new(Type { is_four_state: true, ..port.clone() }, part).converted(port, at)
    }
}

/// The places that cover `width` bits of a target, starting at bit `low`.
fn part_of(places: Vec<Place>, low: u32, width: u32) -> Vec<Place> {
    let mut end = 0;
    let clip = |place: Place| {
        let start = end;
        end += place.width;
        let (first, last) = (low.max(start), (low + width).min(end));
        (first < last).then(|| Place {
            offset: place.offset.plus(Expr::index((first - start).into())),
            width: last - first,
            ..place
        })
    };
    places.into_iter().filter_map(clip).collect()
}

impl<'a> Elaborator<'a> {
    pub(super) fn top_ports(&mut self, scope: ScopeId, module: Node<'a>) -> Result<Vec<ir::Port>> {
        let mut ports = Vec::new();
        for name in self.scopes[scope].ports.clone() {
            let (Signal { variable, ty, .. }, direction) = self.port(scope, name, module)?;
            let at = self.design.variable(variable).at;
            if !ty.is_integral() {
                return Err(at.unsupported("a port of the top module that is not a vector of bits"));
            }
            ports.push(ir::Port { name: name.into(), direction, variable, bits: ty.width(), at });
        }
        Ok(ports)
    }

    pub(super) fn port(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        module: Node<'a>,
    ) -> Result<(Signal, Direction)> {
        match self.symbol(scope, name, module.find(SyntaxKind::Header).unwrap_or(module))? {
            Symbol::Signal(signal @ Signal { direction: Some(direction), .. }) => {
                Ok((signal, direction))
            }
            _ => Err(module
                .name_at()
                .error(format!("port `{name}` is declared neither `input` nor `output`"))),
        }
    }

    /// Creates an instance's scope, and declares the module's names in it.
    pub(super) fn open(
        &mut self,
        definition: Definition<'a>,
        name: String,
        above: Option<ScopeId>,
    ) -> Result<ScopeId> {
        let module = definition.only()?;
        if !matches!(module.kind(), SyntaxKind::ModuleDecl | SyntaxKind::InterfaceDecl) {
            return Err(module.name_at().unsupported(format!("a `{}`", module.word())));
        }
        let scope = self.new_scope(name, Some(definition.file), above, module.name_at())?;
        self.scopes[scope].module = Some(module);
        self.within(scope, |this| this.declare_unit(module))?;
        Ok(scope)
    }

    pub(super) fn instance_range(&mut self, instance: Node<'a>) -> Result<Option<Range>> {
        if let Some(second) = instance.all(SyntaxKind::Dim).nth(1) {
            return Err(second.at().unsupported("an array of instances with several dimensions"));
        }
        let range = instance
            .find(SyntaxKind::Dim)
            .map(|dimension| self.range(dimension, true))
            .transpose()?;
        self.spend(range.map_or(0, Range::count), instance.at())?;
        Ok(range)
    }

    pub(super) fn instance(
        &mut self,
        name: &'a str,
        instantiation: Node<'a>,
        instance: Node<'a>,
    ) -> Result<Symbol<'a>> {
        let Some(range) = self.instance_range(instance)? else {
            return self.one_instance(name.into(), instantiation, instance).map(Symbol::Scope);
        };
        let each = |index| {
            Ok((index, self.one_instance(format!("{name}[{index}]"), instantiation, instance)?))
        };
        range.indexes().map(each).collect::<Result<_>>().map(Symbol::Scopes)
    }

    fn definition(&self, instantiation: Node<'a>) -> Result<Definition<'a>> {
        let kind = instantiation.child(0)?;
        let name = kind.identifiers().next().unwrap_or_default();
        let missing = || {
            kind.at()
                .because(Cause::MissingModule, format!("the sources define no module `{name}`"))
        };
        self.definitions.get(name).copied().ok_or_else(missing)
    }

    fn one_instance(
        &mut self,
        name: String,
        instantiation: Node<'a>,
        instance: Node<'a>,
    ) -> Result<ScopeId> {
        let (outer, kind) = (self.context.scope, instantiation.child(0)?);
        let scope = self.open(self.definition(instantiation)?, name, Some(outer))?;
        let module = kind.identifiers().next().unwrap_or_default();
        let overrides = match kind.find(SyntaxKind::TimingControl) {
            Some(single) => vec![Some(single)],
            None => kind.find(SyntaxKind::ParamList).map(arguments).unwrap_or_default(),
        };
        let own = &mut self.scopes[scope];
        let parameters = rustc_hash::FxHashSet::from_iter(own.parameters.iter().copied());
        for (position, argument) in overrides.into_iter().enumerate() {
            let Some(argument) = argument else { continue };
            let name = match argument.has(".") {
                true => argument.name().filter(|name| parameters.contains(name)),
                false => own.parameters.get(position).copied(),
            };
            let unknown =
                || argument.at().error(format!("module `{module}` has no such parameter"));
            if let Some(Symbol::Pending(pending)) = own.symbols.get_mut(name.ok_or_else(unknown)?)
                && let Pending::Parameter(_, given) = &mut **pending
            {
                *given = argument.children().next().map(|value| (outer, value));
            }
        }
        let ports = rustc_hash::FxHashSet::from_iter(own.ports.iter().copied());
        let mut wildcard = None;
        for (position, argument) in arguments(instance).into_iter().enumerate() {
            let named = argument.filter(|argument| argument.has("."));
            if named.is_some_and(|argument| argument.has("*")) {
                wildcard = argument;
                continue;
            }
            let name = match named {
                Some(argument) => argument.name().filter(|name| ports.contains(name)),
                None => own.ports.get(position).copied(),
            };
            let connection = match argument.and_then(|argument| argument.children().next()) {
                Some(actual) => Connection::Expression(actual),
                None => named
                    .filter(|named| !named.has("("))
                    .map_or(Connection::Open, Connection::SameName),
            };
            let Some(argument) = argument else { continue };
            let name = name.ok_or_else(|| {
                argument.at().error(format!("module `{module}` has no such port"))
            })?;
            if own.connections.insert(name, connection).is_some() {
                return Err(argument.at().error(format!("port `{name}` is connected twice")));
            }
        }
        for (name, all) in ports.into_iter().filter_map(|name| Some((name, wildcard?))) {
            own.connections.entry(name).or_insert(Connection::SameName(all));
        }
        Ok(scope)
    }

    /// Resolves an interface port to the interface instance that it is connected to.
    pub(super) fn interface_port(
        &mut self,
        name: &'a str,
        declarator: Node<'a>,
    ) -> Result<Symbol<'a>> {
        let above = self.design.scopes[self.context.scope].parent;
        let Some((outer, connection)) = above.zip(self.scope().connections.get(name).copied())
        else {
            return Err(declarator.at().unsupported("an interface port that no instance connects"));
        };
        let range = self.instance_range(declarator)?;
        match (self.within(outer, |this| this.connected(name, connection))?, range) {
            (Some((Reference::Symbol(scope @ Symbol::Scope(_)), _)), None) => Ok(scope),
            (Some((Reference::Symbol(Symbol::Scopes(scopes)), _)), Some(range))
                if range.count() == scopes.len() as u64 =>
            {
                Ok(Symbol::Scopes(
                    range.indexes().zip(scopes.iter().map(|&(_, scope)| scope)).collect(),
                ))
            }
            _ => Err(declarator
                .at()
                .error(format!("port `{name}` is not connected to an interface, or to an array of them of the same size"))),
        }
    }

    fn connected(
        &mut self,
        port: &'a str,
        connection: Connection<'a>,
    ) -> Result<Option<(Reference<'a>, Node<'a>)>> {
        Ok(match connection {
            Connection::Open => None,
            Connection::Expression(node) => Some((self.reference(node)?, node)),
            Connection::SameName(node) => Some((Reference::Symbol(self.lookup(port, node)?), node)),
        })
    }

    pub(super) fn elaborate_instance(
        &mut self,
        instantiation: Node<'a>,
        instance: Node<'a>,
    ) -> Result<()> {
        let definition = self.definition(instantiation)?;
        let unnamed = || {
            instance
                .at()
                .unsupported(format!("an instance of a `{}` with no name", definition.node.word()))
        };
        let name = instance.find(SyntaxKind::Name).and_then(Node::name).ok_or_else(unnamed)?;
        let scopes = match self.symbol(self.context.scope, name, instance)? {
            Symbol::Scope(scope) => vec![scope],
            Symbol::Scopes(scopes) => scopes.iter().map(|&(_, scope)| scope).collect(),
            _ => Vec::new(),
        };
        for (&scope, position) in scopes.iter().zip(0..) {
            let instance_index = InstanceIndex { position, count: scopes.len() as u32 };
            for port in self.scopes[scope].ports.clone() {
                self.connect(scope, port, definition.node, instance_index)?;
            }
            self.elaborate_scope(scope)?;
        }
        Ok(())
    }

    fn connect(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        module: Node<'a>,
        instance_index: InstanceIndex,
    ) -> Result<()> {
        if matches!(self.symbol(scope, name, module)?, Symbol::Scope(_) | Symbol::Scopes(_)) {
            return Ok(());
        }
        let (port, direction) = self.port(scope, name, module)?;
        let default = self.scopes[scope].defaults.get(name).copied();
        let (node, outside) = match self.scopes[scope].connections.get(name).copied() {
            None if let Some(default) = default => {
                let value = self.within(scope, |this| this.assigned(default, &port.ty))?;
                return self.drive(Target::signal(&port, default.at()), value, default.at());
            }
            Some(Connection::SameName(all)) if all.has("*") && default.is_some() => {
                return Err(all.at().unsupported("`.*` for a port that has a default"));
            }
            None | Some(Connection::Open) => return Ok(()),
            Some(Connection::SameName(node)) => (node, Some(self.lookup(name, node)?)),
            Some(Connection::Expression(node)) => {
                match node.name().filter(|_| node.kind() == SyntaxKind::NameExpr) {
                    Some(name) => (node, Some(self.lookup(name, node)?)),
                    None => (node, None),
                }
            }
        };
        let at = node.at();
        if let Some(Symbol::Signal(net)) = &outside
            && self.join(&port, net, direction)
        {
            return Ok(());
        }
        let named =
            outside.map(|symbol| self.path_of(Reference::Symbol(symbol), node)).transpose()?;
        match direction {
            Direction::Input => {
                let value = match named {
                    Some(path) => self.read(path)?,
                    None => self.typed_for(node, Some(&port.ty))?,
                };
                let value = instance_index.of_value(value, &port.ty, at)?;
                self.spend(3 * port.ty.element_count() + 4, at)?;
                self.drive(Target::signal(&port, at), value, at)
            }
            Direction::Output
                if node.kind() == SyntaxKind::ConcatExpr
                    && super::concatenations::is_stream(node) =>
            {
                Err(node.unsupported())
            }
            Direction::Output => {
                let target =
                    named.map_or_else(|| self.target(node), |path| Ok(Target::of(path, at)))?;
                let value = self.read(Path::signal(port, at))?;
                self.drive_from_instance(target, value, instance_index, at)
            }
            Direction::Inout => Err(at.unsupported(
                "an `inout` that is connected to anything but a whole wire of its width",
            )),
        }
    }

    /// Merges a port with the net that it is connected to, so that drivers on both sides are
    /// resolved together. Returns whether the two are compatible.
    fn join(&mut self, port: &Signal, net: &Signal, direction: Direction) -> bool {
        let is_wire =
            |signal: &Signal| self.design.variable(signal.variable).kind == VariableKind::WIRE;
        let is_net = |signal: &Signal| {
            matches!(self.design.variable(signal.variable).kind, VariableKind::Net { .. })
        };
        let is_driven_twice =
            direction == Direction::Output && net.direction == Some(Direction::Input);
        let are_alike = (is_wire(port) && is_net(net) || is_net(port) && is_wire(net))
            && port.ty.bits == net.ty.bits
            && !(port.ty.is_unpacked() || net.ty.is_unpacked() || is_driven_twice);
        self.design.joined.extend(are_alike.then_some((port.variable, net.variable)));
        are_alike
    }

    pub(super) fn drive_from_instance(
        &mut self,
        target: Target,
        value: Typed,
        instance_index: InstanceIndex,
        at: Location,
    ) -> Result<()> {
        self.spend(4, at)?;
        if !instance_index.splits(&target.ty, &value.ty, at)? {
            let value = value.converted(&target.ty, at)?;
            return self.drive(target, value, at);
        }
        let width = value.ty.width();
        let part = Type { is_four_state: target.ty.is_four_state, ..value.ty.clone() };
        let places = part_of(target.places()?, instance_index.position * width, width);
        let assignment =
            Statement::Assign { places, value: value.converted(&part, at)?, is_blocking: true };
        self.add_process(Trigger::Continuous, vec![assignment], at);
        Ok(())
    }
}
