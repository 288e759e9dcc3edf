//! Scopes, and the search for a name in them.

use rustc_hash::FxHashMap;

use super::types::Type;
use super::{Elaborator, Location, Node, Result};
use crate::diagnostic::{did_you_mean, nearest};
use crate::verilog::ir::{self, Direction, FunctionId, VariableId};
use crate::verilog::logic::Bits;

pub type ScopeId = usize;

#[derive(Default)]
pub struct Scope<'a> {
    /// The one that it is written in. An instance's is its module's file.
    pub parent: Option<ScopeId>,
    pub symbols: FxHashMap<&'a str, Symbol<'a>>,
    /// Of the names that hide those of outer scopes only from there on.
    pub declarations: FxHashMap<&'a str, Node<'a>>,
    /// The packages of `import p::*`.
    pub imports: Vec<(&'a str, Node<'a>)>,
    /// Whether a package passes on what it imports.
    pub exports: bool,
    /// What is left to elaborate once its names are declared.
    pub items: Vec<Node<'a>>,
    /// Its nets and variables, in order.
    pub signals: Vec<&'a str>,
    /// Each like `S[3]`, with its enum. A name that it makes is entered when it is first sought.
    pub name_ranges: Vec<(Node<'a>, Node<'a>)>,
    /// In order, as are the parameters that an instance may override.
    pub ports: Vec<&'a str>,
    pub parameters: Vec<&'a str>,
    /// Of an instance.
    pub module: Option<Node<'a>>,
    pub connections: FxHashMap<&'a str, Connection<'a>>,
    /// The values of the inputs that an instance or a call may leave out.
    pub defaults: FxHashMap<&'a str, Node<'a>>,
    /// The function or task that it lies in.
    pub owner: Option<FunctionId>,
    pub is_procedural: bool,
    /// Whether its variables, or else those of its functions, start afresh at each entry.
    pub is_automatic: bool,
    /// For the names of those that have none.
    pub generate_constructs: usize,
    pub unnamed_blocks: usize,
}

impl Scope<'_> {
    pub fn declares_anything(&self) -> bool {
        !self.symbols.is_empty() || !self.imports.is_empty()
    }
}

/// What an instance's port is joined to, in the scope around the instance.
#[derive(Clone, Copy)]
pub enum Connection<'a> {
    Open,
    Expression(Node<'a>),
    /// `.name` or `.*`
    SameName(Node<'a>),
}

#[derive(Clone)]
pub enum Symbol<'a> {
    Pending(Box<Pending<'a>>),
    /// Being resolved, so that a use of it now is circular.
    Busy,
    Constant(Type, Bits),
    Signal(Signal),
    Type(Type),
    Subroutine(FunctionId),
    /// An instance or a block.
    Scope(ScopeId),
    /// An array of those, each with its index. Instances go from right to left.
    Scopes(std::rc::Rc<[(i64, ScopeId)]>),
    /// A sequence or property, or an argument of one, with the scope that it is written in.
    Sequence(ScopeId, Node<'a>),
    /// It cannot be used here, for this reason.
    Unusable(&'static str),
}

/// A net or a variable.
#[derive(Clone)]
pub struct Signal {
    pub variable: VariableId,
    pub ty: Type,
    /// An argument is one vector even if it is an array.
    pub is_argument: bool,
    pub direction: Option<Direction>,
}

/// One name of a declaration, with the parts that it shares with the others.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    /// Has the keywords.
    pub holder: Node<'a>,
    pub data_type: Option<Node<'a>>,
    pub declarator: Node<'a>,
}

/// A declaration that nothing has needed yet.
#[derive(Clone)]
pub enum Pending<'a> {
    /// With the value that the instance gives it, and the scope of that.
    Parameter(Declared<'a>, Option<(ScopeId, Node<'a>)>),
    /// An old-style port has two declarations.
    Signal(Option<Direction>, Declared<'a>, Option<Declared<'a>>),
    /// With the modport that it names.
    InterfacePort(Node<'a>, Option<&'a str>),
    Typedef(Node<'a>),
    /// With its enum.
    Enumerator(Node<'a>),
    /// One of a range of names, with its enum and its place in that.
    RangedEnumerator(Node<'a>, usize),
    Subroutine(Node<'a>),
    Instance {
        instantiation: Node<'a>,
        instance: Node<'a>,
    },
    /// With its construct, and that one's number in the scope.
    GenerateBlock(Node<'a>, usize),
    Import {
        package: &'a str,
        at: Location,
    },
}

impl<'a> Elaborator<'a> {
    pub(super) fn scope(&self) -> &Scope<'a> {
        &self.scopes[self.context.scope]
    }

    pub(super) fn scope_mut(&mut self) -> &mut Scope<'a> {
        &mut self.scopes[self.context.scope]
    }

    /// `above` is the scope that holds it in the design's hierarchy.
    pub(super) fn new_scope(
        &mut self,
        name: String,
        parent: Option<ScopeId>,
        above: Option<ScopeId>,
        at: Location,
    ) -> Result<ScopeId> {
        self.spend(12 + name.len() as u64 / 16, at)?;
        let outer = parent.map(|parent| &self.scopes[parent]);
        self.scopes.push(Scope {
            parent,
            owner: outer.and_then(|outer| outer.owner),
            is_automatic: outer.is_some_and(|outer| outer.is_automatic),
            ..Scope::default()
        });
        self.design.scopes.push(ir::Scope { name, parent: above, signals: Vec::new() });
        Ok(self.scopes.len() - 1)
    }

    pub(super) fn inner_scope(&mut self, name: String, at: Location) -> Result<ScopeId> {
        let outer = Some(self.context.scope);
        self.new_scope(name, outer, outer, at)
    }

    /// Like `top.core.stage[2]`.
    pub(super) fn full_name(&self, scope: ScopeId) -> String {
        self.design.path(scope).join(".")
    }

    pub(super) fn define(&mut self, name: &'a str, symbol: Symbol<'a>, at: Location) -> Result<()> {
        self.spend(4 + name.len() as u64 / 16, at)?;
        match self.scope_mut().symbols.insert(name, symbol) {
            Some(_) => Err(at.error(format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    pub(super) fn package(&mut self, name: &'a str, at: Location) -> Result<ScopeId> {
        if let Some(&scope) = self.packages.get(name) {
            return Ok(scope);
        }
        let missing = || at.error(format!("the sources define no package `{name}`"));
        let definition = *self.package_definitions.get(name).ok_or_else(missing)?;
        let node = definition.only()?;
        let scope = self.new_scope(name.into(), Some(definition.file), None, at)?;
        self.packages.insert(name, scope);
        self.within(scope, |this| this.declare_unit(node))?;
        Ok(scope)
    }

    /// The package that declares a name: this one, or one that it exports from.
    pub(super) fn holder_in_package(
        &mut self,
        package: ScopeId,
        name: &'a str,
    ) -> Result<Option<ScopeId>> {
        let holder = self.holder_in(package, name, None)?;
        Ok(holder.filter(|&holder| holder == package || self.scopes[package].exports))
    }

    /// The scope itself if it declares the name, or else a package that it imports. Either must come
    /// before `limit`.
    fn holder_in(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        limit: Option<Node<'a>>,
    ) -> Result<Option<ScopeId>> {
        let (own, is_late) =
            (&self.scopes[scope], |node: Node<'a>| limit.is_some_and(|limit| node.follows(limit)));
        if own.symbols.contains_key(name)
            && !(limit.is_some() && own.declarations.get(name).is_some_and(|&node| is_late(node)))
        {
            return Ok(Some(scope));
        }
        if let Some(pending) = self.ranged_enumerator(scope, name) {
            self.scopes[scope].symbols.entry(name).or_insert(Symbol::Pending(pending.into()));
            return Ok(Some(scope));
        }
        for index in 0..self.scopes[scope].imports.len() {
            let (package, node) = self.scopes[scope].imports[index];
            let package = self.package(package, node.at())?;
            if !is_late(node)
                && let Some(holder) =
                    self.nested(node, |this| this.holder_in_package(package, name))?
            {
                return Ok(Some(holder));
            }
        }
        Ok(None)
    }

    pub(super) fn holder(&mut self, from: ScopeId, name: &'a str) -> Result<Option<ScopeId>> {
        self.holder_before(from, name, None)
    }

    /// The nearest scope that declares the name. What a file declares outside its modules is seen
    /// from the other files too.
    fn holder_before(
        &mut self,
        from: ScopeId,
        name: &'a str,
        limit: Option<Node<'a>>,
    ) -> Result<Option<ScopeId>> {
        let mut next = Some(from);
        while let Some(scope) = next {
            if let Some(holder) = self.holder_in(scope, name, limit)? {
                return Ok(Some(holder));
            }
            next = self.scopes[scope].parent;
        }
        for index in 0..self.units.len() {
            if let Some(holder) = self.holder_in(self.units[index], name, limit)? {
                return Ok(Some(holder));
            }
        }
        Ok(None)
    }

    /// A name may be used before it is declared, but not if it has another meaning until then.
    pub(super) fn lookup(&mut self, name: &'a str, node: Node<'a>) -> Result<Symbol<'a>> {
        let scope = self.context.scope;
        let holder = self.holder(scope, name)?.unwrap_or(scope);
        if self.holder_before(scope, name, Some(node))?.is_some_and(|earlier| earlier != holder) {
            return Err(node.at().unsupported(format!("`{name}` here, since a later declaration hides it and tools differ on which is meant")));
        }
        self.symbol(holder, name, node)
    }

    /// `package::name`
    pub(super) fn lookup_in(
        &mut self,
        package: &'a str,
        name: &'a str,
        node: Node<'a>,
    ) -> Result<Symbol<'a>> {
        let holder = if package == "$unit" {
            let scopes =
                std::iter::successors(Some(self.context.scope), |&id| self.scopes[id].parent);
            let file = scopes.last().unwrap_or_default();
            self.holder(file, name)?.unwrap_or(file)
        } else {
            let package = self.package(package, node.at())?;
            self.holder_in_package(package, name)?.unwrap_or(package)
        };
        self.symbol(holder, name, node)
    }

    /// The start of a hierarchical name may also be an instance or module further up.
    pub(super) fn lookup_upwards(&mut self, name: &'a str, node: Node<'a>) -> Result<Symbol<'a>> {
        let mut next = Some(self.context.scope);
        if self.holder(self.context.scope, name)?.is_none() {
            while let Some(scope) = next {
                if self.scopes[scope].symbols.contains_key(name) {
                    return self.symbol(scope, name, node);
                }
                if self.scopes[scope].module.and_then(Node::name) == Some(name) {
                    return Ok(Symbol::Scope(scope));
                }
                next = self.design.scopes[scope].parent;
            }
        }
        self.lookup(name, node)
    }

    /// What a scope itself declares under this name, resolved. `node` is the use.
    pub(super) fn symbol(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        node: Node<'a>,
    ) -> Result<Symbol<'a>> {
        let symbols = &mut self.scopes[scope].symbols;
        let pending = match symbols.get(name) {
            Some(Symbol::Pending(pending)) => pending.clone(),
            Some(Symbol::Busy) => {
                return Err(node.at().error(format!("`{name}` depends on itself")));
            }
            Some(Symbol::Unusable(what)) => {
                return Err(node.at().unsupported(format!("`{name}`, which is {what}")));
            }
            Some(symbol) => return Ok(symbol.clone()),
            None => {
                let hint = nearest(name, symbols.keys().copied()).map(did_you_mean);
                let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
                return Err(node.at().error(format!("`{name}` is not declared{hint}")));
            }
        };
        symbols.insert(name, Symbol::Busy);
        let resolved =
            self.within(scope, |this| this.nested(node, |this| this.resolve(name, &pending, node)));
        let symbol = resolved.clone().unwrap_or(Symbol::Pending(pending));
        self.scopes[scope].symbols.insert(name, symbol);
        resolved
    }
}

impl<'a> super::Definition<'a> {
    pub fn only(self) -> Result<Node<'a>> {
        let name = self.node.name().unwrap_or_default();
        match self.twin {
            Some(twin) => Err(twin.name_at().error(format!("`{name}` is defined twice"))),
            None => Ok(self.node),
        }
    }
}
