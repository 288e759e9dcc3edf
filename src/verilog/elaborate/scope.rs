//! Scopes, and name lookup.

use rustc_hash::FxHashMap;

use super::types::Type;
use super::{Elaborator, Location, Node, Result};
use crate::diagnostic::{did_you_mean, nearest};
use crate::verilog::ir::{self, Direction, FunctionId, VariableId};
use crate::verilog::logic::Bits;

pub type ScopeId = usize;

#[derive(Default)]
pub struct Scope<'a> {
    /// The enclosing scope in the source text. For an instance, that is the file of its module.
    pub parent: Option<ScopeId>,
    pub symbols: FxHashMap<&'a str, Symbol<'a>>,
    /// Where each name is declared. It hides an outer name only from that point on.
    pub declarations: FxHashMap<&'a str, Node<'a>>,
    /// The packages of `import p::*`.
    pub imports: Vec<(&'a str, Node<'a>)>,
    /// Whether a package exports what it imports.
    pub exports: bool,
    /// The items to elaborate once the scope's names are declared.
    pub items: Vec<Node<'a>>,
    /// Its nets and variables, in order.
    pub signals: Vec<&'a str>,
    /// Enumerator ranges like `S[3]`, each with its enum. Their names are declared on first lookup.
    pub name_ranges: Vec<(Node<'a>, Node<'a>)>,
    /// The ports, and the parameters that an instance may override, in declaration order.
    pub ports: Vec<&'a str>,
    pub parameters: Vec<&'a str>,
    /// The values that a spec gives to the parameters of a top module, as Verilog constants.
    pub overrides: FxHashMap<String, String>,
    /// The module's declaration, if the scope is an instance.
    pub module: Option<Node<'a>>,
    pub connections: FxHashMap<&'a str, Connection<'a>>,
    /// The default values of the inputs that an instance or a call may leave out.
    pub defaults: FxHashMap<&'a str, Node<'a>>,
    /// The enclosing function or task.
    pub owner: Option<FunctionId>,
    pub is_procedural: bool,
    /// Whether its variables, or in a module those of its functions, are `automatic` by default.
    pub is_automatic: bool,
    /// Counters for the automatic names `genblk1` and `unnamedblk1`.
    pub generate_constructs: usize,
    pub unnamed_blocks: usize,
}

impl Scope<'_> {
    pub fn declares_anything(&self) -> bool {
        !self.symbols.is_empty() || !self.imports.is_empty()
    }
}

/// What an instance's port is connected to, in the scope around the instance.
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
    /// Is being resolved, so a use of it now is a circular definition.
    Resolving,
    Constant(Type, Bits),
    Signal(Signal),
    Type(Type),
    Subroutine(FunctionId),
    /// An instance or a block.
    Scope(ScopeId),
    /// An array of instances or blocks, each with its index. Instances are listed from right to
    /// left.
    Scopes(std::rc::Rc<[(i64, ScopeId)]>),
    /// A sequence or property, or an argument of one, with the scope that it is written in.
    Sequence(ScopeId, Node<'a>),
    /// A name that cannot be used in an expression. The text says what it is.
    Unusable(&'static str),
}

/// A net or a variable.
#[derive(Clone)]
pub struct Signal {
    pub variable: VariableId,
    pub ty: Type,
    /// A function's argument is stored as one vector, even if it is an array.
    pub is_argument: bool,
    pub direction: Option<Direction>,
}

/// One name in a declaration, with the syntax that it shares with the other names.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    /// The whole declaration, which has keywords such as `input` and `wire`.
    pub declaration: Node<'a>,
    pub data_type: Option<Node<'a>>,
    pub declarator: Node<'a>,
}

/// A declaration that has not been resolved yet.
#[derive(Clone)]
pub enum Pending<'a> {
    /// Also has the instance's override, if any, and the scope in which that is written.
    Parameter(Declared<'a>, Option<(ScopeId, Node<'a>)>),
    /// A non-ANSI port can have two declarations: its direction and its type.
    Signal(Option<Direction>, Declared<'a>, Option<Declared<'a>>),
    /// Also has the name of the modport, if any.
    InterfacePort(Node<'a>, Option<&'a str>),
    Typedef(Node<'a>),
    /// Holds the declaration of its enum.
    Enumerator(Node<'a>),
    /// A name from a range like `S[3]`. Holds its enum, and its position in that.
    RangedEnumerator(Node<'a>, usize),
    Subroutine(Node<'a>),
    Instance {
        instantiation: Node<'a>,
        instance: Node<'a>,
    },
    /// Holds its generate construct, and the construct's number in the scope.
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

    /// `parent` encloses it in the source text, and `above` in the design's hierarchy.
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
    pub(super) fn declaring_package(
        &mut self,
        package: ScopeId,
        name: &'a str,
    ) -> Result<Option<ScopeId>> {
        let declarer = self.declaring_scope_in(package, name, None)?;
        Ok(declarer.filter(|&declarer| declarer == package || self.scopes[package].exports))
    }

    /// Returns `scope` if it declares the name, or else an imported package that does. With a
    /// `limit`, the declaration or import must come before that node.
    fn declaring_scope_in(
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
                && let Some(declarer) =
                    self.nested(node, |this| this.declaring_package(package, name))?
            {
                return Ok(Some(declarer));
            }
        }
        Ok(None)
    }

    pub(super) fn declaring_scope(
        &mut self,
        from: ScopeId,
        name: &'a str,
    ) -> Result<Option<ScopeId>> {
        self.declaring_scope_before(from, name, None)
    }

    /// The nearest scope that declares the name. Declarations outside any module are visible from
    /// other files too.
    fn declaring_scope_before(
        &mut self,
        from: ScopeId,
        name: &'a str,
        limit: Option<Node<'a>>,
    ) -> Result<Option<ScopeId>> {
        let mut next = Some(from);
        while let Some(scope) = next {
            if let Some(declarer) = self.declaring_scope_in(scope, name, limit)? {
                return Ok(Some(declarer));
            }
            next = self.scopes[scope].parent;
        }
        for index in 0..self.units.len() {
            if let Some(declarer) = self.declaring_scope_in(self.units[index], name, limit)? {
                return Ok(Some(declarer));
            }
        }
        Ok(None)
    }

    /// A name may be used before its declaration, unless it means something else up to that point.
    pub(super) fn lookup(&mut self, name: &'a str, node: Node<'a>) -> Result<Symbol<'a>> {
        let scope = self.context.scope;
        let declarer = self.declaring_scope(scope, name)?.unwrap_or(scope);
        if self
            .declaring_scope_before(scope, name, Some(node))?
            .is_some_and(|earlier| earlier != declarer)
        {
            return Err(node.at().unsupported(format!("`{name}` here, since a later declaration hides it and tools disagree on which one is meant")));
        }
        self.symbol(declarer, name, node)
    }

    /// Looks up `package::name`.
    pub(super) fn lookup_in(
        &mut self,
        package: &'a str,
        name: &'a str,
        node: Node<'a>,
    ) -> Result<Symbol<'a>> {
        let declarer = if package == "$unit" {
            let scopes =
                std::iter::successors(Some(self.context.scope), |&id| self.scopes[id].parent);
            let file = scopes.last().unwrap_or_default();
            self.declaring_scope(file, name)?.unwrap_or(file)
        } else {
            let package = self.package(package, node.at())?;
            self.declaring_package(package, name)?.unwrap_or(package)
        };
        self.symbol(declarer, name, node)
    }

    /// The start of a hierarchical name may also be an instance or module further up.
    pub(super) fn lookup_upwards(&mut self, name: &'a str, node: Node<'a>) -> Result<Symbol<'a>> {
        let mut next = Some(self.context.scope);
        if self.declaring_scope(self.context.scope, name)?.is_none() {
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

    /// Resolves a name that `scope` itself declares. An error points at `node`, which is the use.
    pub(super) fn symbol(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        node: Node<'a>,
    ) -> Result<Symbol<'a>> {
        let symbols = &mut self.scopes[scope].symbols;
        let pending = match symbols.get(name) {
            Some(Symbol::Pending(pending)) => pending.clone(),
            Some(Symbol::Resolving) => {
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
        symbols.insert(name, Symbol::Resolving);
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
        match self.duplicate {
            Some(duplicate) => Err(duplicate.name_at().error(format!("`{name}` is defined twice"))),
            None => Ok(self.node),
        }
    }
}
