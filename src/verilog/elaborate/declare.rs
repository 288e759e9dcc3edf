//! Declares the names in a scope. They are resolved later, on first use.

use super::scope::{Declared, Pending, Symbol};
use super::{Elaborator, Node, Result, SyntaxKind, generate};
use crate::verilog::ir::Direction;

pub const NET_TYPES: [&str; 13] = [
    "wire",
    "tri",
    "uwire",
    "tri0",
    "tri1",
    "wand",
    "triand",
    "wor",
    "trior",
    "supply0",
    "supply1",
    "trireg",
    "interconnect",
];

fn direction_of(declaration: Node<'_>) -> Result<Option<Direction>> {
    declaration
        .words()
        .find_map(|word| match word {
            "input" => Some(Ok(Direction::Input)),
            "output" => Some(Ok(Direction::Output)),
            "inout" => Some(Ok(Direction::Inout)),
            "ref" if declaration.has("const") => Some(Ok(Direction::Input)),
            "ref" => Some(Err(declaration.at().unsupported("a `ref` port or argument"))),
            _ => None,
        })
        .transpose()
}

fn is_bare(declaration: Node<'_>) -> bool {
    declaration.word().is_empty() && declaration.find(SyntaxKind::DataType).is_none()
}

/// Each name that a declaration introduces.
pub fn declared_in(declaration: Node<'_>) -> impl Iterator<Item = Declared<'_>> {
    let data_type = declaration.find(SyntaxKind::DataType);
    declaration.all(SyntaxKind::Declarator).map(move |declarator| Declared {
        declaration,
        data_type,
        declarator,
    })
}

impl<'a> Elaborator<'a> {
    /// Declares the contents of a module, an interface or a package.
    pub(super) fn declare_unit(&mut self, unit: Node<'a>) -> Result<()> {
        use SyntaxKind::*;
        self.scope_mut().is_automatic = unit.has("automatic");
        for part in unit.children() {
            match part.kind() {
                Name | EndLabel => {}
                Header if part.words().count() > 1 => {
                    return Err(part.at().error("this header has more than parameters and ports"));
                }
                Header => part.children().try_for_each(|list| match list.kind() {
                    ParamList => self.declare_parameter_list(list),
                    PortList => self.declare_ports(list, None),
                    _ => self.declare_item(list),
                })?,
                _ => self.declare_item(part)?,
            }
        }
        Ok(())
    }

    fn declare_parameter_list(&mut self, list: Node<'a>) -> Result<()> {
        let (mut shared, mut is_local) = (None, false);
        for entry in list.children() {
            let declarator = entry.find(SyntaxKind::Declarator).unwrap_or(entry);
            let own = (entry, entry.find(SyntaxKind::DataType).filter(|_| !entry.has("type")));
            let (declaration, data_type) = shared.filter(|_| is_bare(entry)).unwrap_or(own);
            shared = Some((declaration, data_type));
            is_local = entry.has("localparam") || is_local && !entry.has("parameter");
            self.declare_parameter(Declared { declaration, data_type, declarator }, is_local)?;
        }
        Ok(())
    }

    fn declare_parameter(&mut self, declared: Declared<'a>, is_local: bool) -> Result<()> {
        let given_type = declared.declarator.find(SyntaxKind::DataType);
        declared.data_type.or(given_type).map_or(Ok(()), |ty| self.declare_enumerators(ty))?;
        let name = self.declare(declared.declarator, Pending::Parameter(declared, None))?;
        if !is_local {
            self.scope_mut().parameters.push(name);
        }
        Ok(())
    }

    /// `direction` applies if the first port does not give its own.
    pub(super) fn declare_ports(
        &mut self,
        list: Node<'a>,
        mut direction: Option<Direction>,
    ) -> Result<()> {
        let mut shared = None;
        for port in list.children() {
            let unnamed = || port.at().unsupported("a port that is not a plain name");
            let declarator = port.find(SyntaxKind::Declarator).ok_or_else(unnamed)?;
            let declaration = shared.filter(|_| is_bare(port)).unwrap_or(port);
            shared = Some(declaration);
            direction = direction_of(port)?.or(direction);
            let data_type = declaration.find(SyntaxKind::DataType);
            let interface =
                data_type.and_then(Node::name).and_then(|name| self.definitions.get(name));
            let is_interface =
                interface.is_some_and(|unit| unit.node.kind() == SyntaxKind::InterfaceDecl);
            if is_interface || declaration.has("interface") || declaration.has(".") {
                let modport = declaration
                    .identifiers()
                    .nth(1)
                    .or(declaration.name().filter(|_| declaration.has("interface")));
                self.declare(declarator, Pending::InterfacePort(declarator, modport))?;
            } else if direction.is_some() || !is_bare(declaration) {
                data_type
                    .filter(|_| !is_bare(port))
                    .map_or(Ok(()), |ty| self.declare_enumerators(ty))?;
                let declared = Declared { declaration, data_type, declarator };
                self.declare_signal(direction.or(Some(Direction::Inout)), declared)?;
            } else if declarator.find(SyntaxKind::Dim).is_some() {
                return Err(unnamed());
            }
            self.scope_mut().ports.push(declarator.name().unwrap_or_default());
        }
        Ok(())
    }

    fn declare(&mut self, named: Node<'a>, pending: Pending<'a>) -> Result<&'a str> {
        let name = named.name().ok_or_else(|| named.unsupported())?;
        if !matches!(pending, Pending::Subroutine(_) | Pending::Instance { .. }) {
            self.scope_mut()
                .declarations
                .insert(name, named.find(SyntaxKind::Name).unwrap_or(named));
        }
        self.define(name, Symbol::Pending(Box::new(pending)), named.name_at())?;
        Ok(name)
    }

    fn declare_signal(
        &mut self,
        direction: Option<Direction>,
        declared: Declared<'a>,
    ) -> Result<()> {
        let name = declared.declarator.name().unwrap_or_default();
        if let Some(Symbol::Pending(earlier)) = self.scope_mut().symbols.get_mut(name)
            && let Pending::Signal(known, _, second @ None) = &mut **earlier
            && known.is_some() != direction.is_some()
        {
            (*known, *second) = (known.or(direction), Some(declared));
            return Ok(());
        }
        self.declare(declared.declarator, Pending::Signal(direction, declared, None))?;
        self.scope_mut().signals.push(name);
        Ok(())
    }

    /// Declares the names of an enum, or of the enums inside a struct.
    pub(super) fn declare_enumerators(&mut self, data_type: Node<'a>) -> Result<()> {
        for enumerator in data_type.all(SyntaxKind::Declarator) {
            if enumerator.find(SyntaxKind::Dim).is_some() {
                self.scope_mut().name_ranges.push((enumerator, data_type));
            } else {
                self.declare(enumerator, Pending::Enumerator(data_type))?;
            }
        }
        let members = data_type.all(SyntaxKind::DataDecl);
        members
            .flat_map(|member| member.find(SyntaxKind::DataType))
            .try_for_each(|ty| self.declare_enumerators(ty))
    }

    fn declare_data(&mut self, declaration: Node<'a>) -> Result<()> {
        declaration.find(SyntaxKind::DataType).map_or(Ok(()), |ty| self.declare_enumerators(ty))?;
        let direction = direction_of(declaration)?;
        for declared in declared_in(declaration) {
            self.declare_signal(direction, declared)?;
            if direction.is_some() && self.scope().is_procedural {
                self.scope_mut().ports.extend(declared.declarator.name());
            }
        }
        Ok(())
    }

    fn declare_imports(&mut self, node: Node<'a>) -> Result<()> {
        let words = Vec::from_iter(node.words().skip(1).map(|word| word.trim_start_matches('\\')));
        for import in words.chunks(4) {
            match *import {
                [package, "::", "*", _] => self.scope_mut().imports.push((package, node)),
                [package, "::", name, _] => {
                    let import =
                        Symbol::Pending(Box::new(Pending::Import { package, at: node.at() }));
                    self.scope_mut().symbols.entry(name).or_insert(import);
                    self.scope_mut().declarations.entry(name).or_insert(node);
                }
                _ => {
                    return Err(node.at().error("expected an import like `import package::name;`"));
                }
            }
        }
        Ok(())
    }

    /// Handles the declarations that can also appear among statements. Returns whether `node` is
    /// one.
    pub(super) fn declare_names(&mut self, node: Node<'a>) -> Result<bool> {
        use SyntaxKind::*;
        match node.kind() {
            DataDecl => self.declare_data(node)?,
            ParamDecl if node.has("defparam") => return Ok(false),
            ParamDecl | SpecparamDecl => {
                let is_local = !node.has("parameter");
                declared_in(node).try_for_each(|each| self.declare_parameter(each, is_local))?;
            }
            TypedefDecl => {
                node.find(DataType).map_or(Ok(()), |ty| self.declare_enumerators(ty))?;
                self.declare(node, Pending::Typedef(node))?;
            }
            ImportDecl => self.declare_imports(node)?,
            ForwardTypedef => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn declare_item(&mut self, node: Node<'a>) -> Result<()> {
        use SyntaxKind::*;
        if self.declare_names(node)? {
            return Ok(());
        }
        let (scope, at) = (self.context.scope, node.at());
        self.spend(1 + node.words().count() as u64 / 8, at)?;
        let mut define_all = |names: &mut dyn Iterator<Item = &'a str>, symbol: Symbol<'a>| {
            self.scopes[scope].symbols.extend(names.map(|name| (name, symbol.clone())));
        };
        match node.kind() {
            EmptyItem | EndLabel | DpiExport => {}
            // Only `timescale sets the unit that a delay is measured in.
            TimeunitDecl => self.design.ignored_delay = Some(at),
            GenvarDecl => {
                define_all(&mut node.identifiers(), Symbol::Unusable("a genvar outside its loop"))
            }
            ModportDecl => {
                for modport in node.children() {
                    let symbol = if modport.has(".") {
                        Symbol::Unusable("a modport with expressions")
                    } else {
                        Symbol::Scope(scope)
                    };
                    define_all(&mut modport.name().into_iter(), symbol);
                }
            }
            PropertyDecl | SequenceDecl => {
                define_all(&mut node.name().into_iter(), Symbol::Sequence(scope, node))
            }
            ClassDecl => define_all(&mut node.name().into_iter(), Symbol::Unusable("a class")),
            LetDecl => define_all(&mut node.name().into_iter(), Symbol::Unusable("a `let`")),
            CovergroupDecl => {
                define_all(&mut node.name().into_iter(), Symbol::Unusable("a covergroup"))
            }
            DpiImport => define_all(
                &mut node.children().filter_map(Node::name),
                Symbol::Unusable("a DPI import"),
            ),
            ExportDecl => self.scope_mut().exports = true,
            FunctionDecl | TaskDecl if node.find(Name).is_some_and(|name| name.has("::")) => {}
            FunctionDecl | TaskDecl => _ = self.declare(node, Pending::Subroutine(node))?,
            GenerateRegion => node.children().try_for_each(|item| self.declare_item(item))?,
            GenerateBlock if generate::label(node).is_none() => {
                self.nested(node, |this| {
                    node.children().try_for_each(|item| this.declare_item(item))
                })?;
            }
            GenerateBlock | LoopGenerate | IfGenerate | CaseGenerate => {
                self.scope_mut().generate_constructs += 1;
                let pending = Pending::GenerateBlock(node, self.scope().generate_constructs);
                for name in generate::labels(node) {
                    self.scope_mut()
                        .symbols
                        .entry(name)
                        .or_insert(Symbol::Pending(Box::new(pending.clone())));
                }
                self.scope_mut().items.push(node);
            }
            _ => {
                for instance in node.all(Instance).filter(|_| node.kind() == Instantiation) {
                    if instance.find(Name).is_some() {
                        self.declare(
                            instance,
                            Pending::Instance { instantiation: node, instance },
                        )?;
                    }
                }
                self.scope_mut().items.push(node);
            }
        }
        Ok(())
    }
}
