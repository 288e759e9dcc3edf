//! Turns syntax trees into an [`ir::Design`], by the rules of IEEE 1800. Any construct that it does
//! not know is an error with a file and line.
//!
//! A name is resolved when it is first used. So the order of declarations does not matter, and a
//! module's ports can be read without elaborating its body.

mod assertions;
mod assignments;
mod calls;
mod choices;
mod concatenations;
mod data_types;
mod declare;
mod defparams;
mod enums;
mod expressions;
mod gates;
mod generate;
mod instances;
mod items;
mod literals;
mod locals;
mod loops;
mod operators;
mod outline;
mod overrides;
mod paths;
mod patterns;
mod processes;
mod references;
mod scope;
mod sequences;
mod statements;
mod symbols;
mod system_functions;
mod system_tasks;
mod typed;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ir::{self, Design, Edge, Evaluator, Expr, Label, Process, Statement, Trigger};
use super::limits::{MAX_ELABORATED, MAX_NESTING};
use super::logic::{Bits, Word};
use super::read::{Node, Syntax, SyntaxKind};
use super::{Error, Location, Override, PortsError, Result};
use calls::Subroutine;
use defparams::Defparam;
use outline::Gaps;
pub use outline::{Outline, PartialDesign};
use scope::{Scope, ScopeId, Signal, Symbol};
use types::Type;

/// A module, interface or package, or a design unit that is not supported.
#[derive(Clone, Copy)]
struct Definition<'a> {
    node: Node<'a>,
    /// The scope of its file.
    file: ScopeId,
    /// A second definition with the same name, which is an error once the name is used.
    duplicate: Option<Node<'a>>,
}

pub struct Elaborator<'a> {
    design: Design,
    /// Indexed like the design's scopes.
    scopes: Vec<Scope<'a>>,
    definitions: FxHashMap<&'a str, Definition<'a>>,
    package_definitions: FxHashMap<&'a str, Definition<'a>>,
    packages: FxHashMap<&'a str, ScopeId>,
    /// The files that declare or import something outside any module.
    units: Vec<ScopeId>,
    /// A `bind` directive, if any source has one. It is not supported.
    bind: Option<Node<'a>>,
    /// This and `generated` cache results by scope and syntax node.
    enums: FxHashMap<(ScopeId, usize), Type>,
    generated: FxHashMap<(ScopeId, usize), Vec<ScopeId>>,
    /// Keyed by the parameter's hierarchical name.
    defparams: FxHashMap<String, Defparam<'a>>,
    applied_defparams: FxHashSet<String>,
    /// Indexed like the design's functions.
    subroutines: Vec<Subroutine<'a>>,
    /// Initial values that are still to be elaborated.
    initializers: Vec<(ScopeId, Signal, Node<'a>)>,
    /// A variable that holds the number of the active `$monitor`.
    latest_monitor: Option<ir::VariableId>,
    /// Set if an item that fails is to be left out.
    gaps: Option<Gaps>,
    finest_femtoseconds: f64,
    context: Context<'a>,
    budget: u64,
    constant_steps: u64,
    nesting: u32,
    labels: Label,
}

/// The context of the code that is being elaborated.
#[derive(Default)]
struct Context<'a> {
    scope: ScopeId,
    /// The enclosing blocks, loops and functions that a statement may exit, innermost last.
    exits: Vec<statements::Exit<'a>>,
    /// Where `return` puts its value.
    result: Option<Signal>,
    /// The clock of `$past` and the other sampled-value functions.
    clock: Option<Edge>,
    is_in_always: bool,
    /// Set inside an arm of `?:` that a constant condition never selects.
    is_dead: bool,
}

impl<'a> Elaborator<'a> {
    pub fn new(sources: &'a [Syntax]) -> Result<Self> {
        // Generated Verilog gets a larger budget, since the limits on a spec already bound it.
        let allowance = |source: &Syntax| {
            source.token_count() as u64 * if source.is_generated { 64 } else { 1 }
        };
        let mut this = Self {
            design: Design::default(),
            scopes: Vec::new(),
            definitions: FxHashMap::default(),
            package_definitions: FxHashMap::default(),
            packages: FxHashMap::default(),
            units: Vec::new(),
            bind: None,
            enums: FxHashMap::default(),
            generated: FxHashMap::default(),
            defparams: FxHashMap::default(),
            applied_defparams: FxHashSet::default(),
            subroutines: Vec::new(),
            initializers: Vec::new(),
            latest_monitor: None,
            gaps: None,
            finest_femtoseconds: sources
                .iter()
                .map(Syntax::finest_femtoseconds)
                .fold(f64::INFINITY, f64::min),
            context: Context::default(),
            budget: MAX_ELABORATED + sources.iter().map(allowance).sum::<u64>(),
            constant_steps: 0,
            nesting: 0,
            labels: 0,
        };
        sources.iter().try_for_each(|source| this.declare_file(source.root()))?;
        Ok(this)
    }

    fn declare_file(&mut self, root: Node<'a>) -> Result<()> {
        use SyntaxKind::*;
        let file = self.new_scope(String::new(), None, None, root.at())?;
        for node in root.children() {
            let table = match node.kind() {
                ModuleDecl | InterfaceDecl | ProgramDecl | CheckerDecl | UdpDecl => {
                    &mut self.definitions
                }
                PackageDecl => &mut self.package_definitions,
                BindDirective => {
                    self.bind = Some(node);
                    continue;
                }
                _ => {
                    self.within(file, |this| this.declare_item(node))?;
                    continue;
                }
            };
            (table.entry(node.name().unwrap_or_default()))
                .and_modify(|first| first.duplicate = Some(node))
                .or_insert(Definition { node, file, duplicate: None });
        }
        if self.scopes[file].declares_anything() {
            self.units.push(file);
        }
        Ok(())
    }

    /// The ports of a module with these parameters set, unless there is no such module.
    pub fn ports(
        &mut self,
        module: &str,
        parameters: &[Override],
    ) -> Option<std::result::Result<Vec<ir::Port>, PortsError<Box<Error>>>> {
        let definition = *self.definitions.get(module)?;
        let top = self.open_top(definition, parameters);
        Some(top.and_then(|scope| Ok(self.top_ports(scope, definition.node)?)))
    }

    fn open_top(
        &mut self,
        definition: Definition<'a>,
        parameters: &[Override],
    ) -> std::result::Result<ScopeId, PortsError<Box<Error>>> {
        let name = definition.node.name().unwrap_or_default();
        let scope = self.open(definition, name.into(), None)?;
        self.set_parameters(scope, definition.node, parameters)?;
        Ok(scope)
    }

    /// `None` if there is no such module.
    pub fn design(mut self, top: &str) -> Option<Result<Design>> {
        let definition = *self.definitions.get(top)?;
        Some(self.elaborate(definition).map(|()| self.design))
    }

    fn elaborate(&mut self, top: Definition<'a>) -> Result<()> {
        if let Some(bind) = self.bind {
            return Err(bind.at().unsupported("`bind`"));
        }
        self.design.top = self.open(top, top.node.name().unwrap_or_default().into(), None)?;
        self.design.ports = self.top_ports(self.design.top, top.node)?;
        self.elaborate_body()
    }

    fn elaborate_body(&mut self) -> Result<()> {
        self.elaborate_scope(self.design.top)?;
        while !self.initializers.is_empty() {
            for (scope, signal, value) in std::mem::take(&mut self.initializers) {
                self.within(scope, |this| this.initialize(&signal, value))?;
            }
        }
        self.require_defparams_applied()
    }

    /// Runs `work` in another scope, outside any procedure.
    fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, Context { scope, ..Context::default() });
        let outcome = work(self);
        self.context = outer;
        outcome
    }

    /// Every recursion passes through here, so that none can overflow the stack.
    fn nested<T>(
        &mut self,
        node: Node<'a>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.nesting >= MAX_NESTING {
            return Err(node.at().unsupported(format!(
                "nesting over {MAX_NESTING} deep; look for an infinite recursion"
            )));
        }
        if self.budget == 0 {
            return Err(too_large(node.at()));
        }
        self.budget -= 1;
        self.nesting += 1;
        let outcome = work(self);
        self.nesting -= 1;
        outcome
    }

    fn spend(&mut self, work: u64, at: Location) -> Result<()> {
        self.budget = self.budget.checked_sub(work).ok_or_else(|| too_large(at))?;
        Ok(())
    }

    fn evaluate(&mut self, expr: &Expr, at: Location) -> Result<Bits> {
        match expr.constant() {
            Some(bits) => Ok(bits.clone()),
            None => Evaluator::required(&self.design, &mut self.constant_steps, at).value(expr),
        }
    }

    fn add_variable(&mut self, variable: ir::Variable) -> ir::VariableId {
        let id = self.design.add(variable);
        if let Some(owner) = self.scope().owner {
            self.design.functions[owner as usize].variables.push(id);
        }
        id
    }

    fn temporary(&mut self, width: u32, at: Location) -> ir::VariableId {
        self.add_variable(ir::Variable::temporary(Bits::filled(width, Word::X), at))
    }

    /// Returns an expression that is cheap and safe to use many times. If that needs a temporary
    /// variable, its assignment is added to `before`.
    fn shared(&mut self, value: Expr, before: &mut Vec<Statement>, at: Location) -> Expr {
        if value.is_plain() {
            return value;
        }
        let copy = self.temporary(value.width, at);
        before.push(self.design.set(copy, value));
        self.design.read(copy)
    }

    fn add_process(&mut self, trigger: Trigger, body: Vec<Statement>, at: Location) {
        self.design.processes.push(Process { trigger, body, at });
    }
}

fn too_large(at: Location) -> Box<Error> {
    at.unsupported(format!(
        "a design of over {MAX_ELABORATED} operators and declarations; look for an infinite generate loop or recursion"))
}
