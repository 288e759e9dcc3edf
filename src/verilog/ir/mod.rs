//! An elaborated design: one flat set of variables, and the processes that read and write them.
//! Names, types and parameters are gone, and every width and sign is explicit.

mod constant;
mod expr;
mod message;
mod task;
mod values;

use std::sync::Arc;

pub use constant::Evaluator;
pub use expr::{Expr, ExprKind};
pub use message::render;
pub use task::{Action, Conversion, Piece, Radix, Task};
pub use values::Cases;

use super::logic::{Bits, Resolution, Word};
use super::{Error, Location};

pub type VariableId = u32;
pub type FunctionId = u32;
/// Names a [`Statement::Block`].
pub type Label = u32;

#[derive(Default)]
pub struct Design {
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub processes: Vec<Process>,
    /// Pairs of nets that a port connection merges into one.
    pub joined: Vec<(VariableId, VariableId)>,
    pub scopes: Vec<Scope>,
    /// The index of the top module's scope.
    pub top: usize,
    pub ports: Vec<Port>,
    /// The location of a delay that the engine ignores, if there is one.
    pub ignored_delay: Option<Location>,
    /// The variables whose declaration gives a constant initial value.
    pub preset: rustc_hash::FxHashSet<VariableId>,
    /// A bit that rises as a test ends, and so starts the `final` blocks.
    pub final_trigger: Option<VariableId>,
}

/// A net, a variable, or an array of either with its dimensions flattened.
#[derive(Clone)]
pub struct Variable {
    pub name: Arc<str>,
    pub kind: VariableKind,
    /// The value of each element at power-on. It also gives the width.
    pub initial: Bits,
    pub elements: u32,
    pub at: Location,
}

impl Variable {
    pub fn temporary(initial: Bits, at: Location) -> Self {
        Self { name: Arc::default(), kind: VariableKind::Temporary, initial, elements: 1, at }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// `pull` is the value of the bits that nothing drives.
    Net {
        resolution: Resolution,
        pull: Word,
    },
    Variable,
    /// A variable of a static function or task, which keeps its value between calls.
    Static,
    /// An automatic variable or an intermediate value. It is always written before it is read.
    Temporary,
}

impl VariableKind {
    pub const WIRE: Self = Self::Net { resolution: Resolution::Wire, pull: Word::Z };

    /// Whether it is invisible to other processes.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Static | Self::Temporary)
    }
}

impl Design {
    pub fn add(&mut self, variable: Variable) -> VariableId {
        self.variables.push(variable);
        self.variables.len() as VariableId - 1
    }

    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id as usize]
    }

    /// The names of the scopes that lead to this one, and its own.
    pub fn path(&self, scope: usize) -> Vec<&str> {
        let scopes = std::iter::successors(Some(scope), |&id| self.scopes[id].parent);
        let mut names = Vec::from_iter(scopes.map(|id| &*self.scopes[id].name));
        names.reverse();
        names
    }

    /// Reads the whole of a variable that is not an array.
    pub fn read(&self, variable: VariableId) -> Expr {
        Expr::read(variable, Expr::index(0), self.variable(variable).initial.width)
    }

    pub fn place(&self, variable: VariableId) -> Place {
        let width = self.variable(variable).initial.width;
        Place { variable, element: Expr::index(0), offset: Expr::index(0), width }
    }

    pub fn is_whole(&self, place: &Place) -> bool {
        self.variable(place.variable).elements == 1 && *place == self.place(place.variable)
    }

    /// A blocking assignment to the whole of a variable that is not an array.
    pub fn set(&self, variable: VariableId, value: Expr) -> Statement {
        Statement::Assign { places: vec![self.place(variable)], value, is_blocking: true }
    }
}

/// An instance, a generate block or a named block.
pub struct Scope {
    pub name: String,
    pub parent: Option<usize>,
    pub signals: Vec<Signal>,
}

/// A variable that the user named.
pub struct Signal {
    pub variable: VariableId,
    /// The lowest index and the size of each unpacked dimension.
    pub dimensions: Vec<(i64, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    Inout,
}

/// A port of the top module.
pub struct Port {
    pub name: String,
    pub direction: Direction,
    pub variable: VariableId,
    pub bits: u32,
    pub at: Location,
}

/// A function or a task.
#[derive(Clone, Default)]
pub struct Function {
    pub inputs: Vec<VariableId>,
    pub outputs: Vec<VariableId>,
    /// All of its variables, including the inputs and outputs.
    pub variables: Vec<VariableId>,
    /// Initialises its static variables in a constant call, which keeps nothing from earlier calls.
    pub initializers: Vec<Statement>,
    /// `None` while it is being elaborated.
    pub body: Option<Arc<[Statement]>>,
    /// If set, only a constant expression may call it, and any other call gives this error.
    pub refusal: Option<Box<Error>>,
}

pub struct Process {
    pub trigger: Trigger,
    pub body: Vec<Statement>,
    pub at: Location,
}

pub enum Trigger {
    /// The initial value in a declaration.
    Initializer,
    Initial,
    /// A continuous assignment. The assignment is the last statement of the body.
    Continuous,
    /// `listed` has what an explicit sensitivity list names.
    Combinational {
        listed: Option<Vec<Expr>>,
    },
    Edges(Vec<Edge>),
}

impl Trigger {
    pub fn is_combinational(&self) -> bool {
        matches!(self, Self::Continuous | Self::Combinational { .. })
    }

    pub fn is_power_on(&self) -> bool {
        matches!(self, Self::Initializer | Self::Initial)
    }
}

impl Process {
    /// What a continuous assignment drives.
    pub fn driven(&self) -> &[Place] {
        match (&self.trigger, self.body.last()) {
            (Trigger::Continuous, Some(last)) => last.places(),
            _ => &[],
        }
    }

    pub fn edges(&self) -> &[Edge] {
        match &self.trigger {
            Trigger::Edges(edges) => edges,
            _ => &[],
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Edge {
    /// A one-bit expression.
    pub signal: Expr,
    pub is_rising: bool,
    /// Whether it is an asynchronous reset, which acts at power-on too.
    pub is_reset: bool,
}

/// The target of an assignment: some bits of one element of a variable. A write that is out of
/// range, or has an unknown index, is dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub variable: VariableId,
    pub element: Expr,
    pub offset: Expr,
    pub width: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The first place takes the lowest bits.
    Assign {
        places: Vec<Place>,
        value: Expr,
        is_blocking: bool,
    },
    /// Runs the first branch whose condition is 1.
    If {
        branches: Vec<(Expr, Vec<Self>)>,
        otherwise: Vec<Self>,
    },
    Loop {
        condition: Expr,
        body: Vec<Self>,
        step: Vec<Self>,
        at: Location,
    },
    Block(Label, Vec<Self>),
    /// Jumps to the end of the block with this label.
    Exit(Label),
    /// The outputs are temporary variables of the caller's.
    Call {
        function: FunctionId,
        inputs: Vec<Expr>,
        outputs: Vec<VariableId>,
        at: Location,
    },
    Task {
        task: Arc<Task>,
        arguments: Vec<Expr>,
    },
    Delay {
        femtoseconds: u64,
        at: Location,
    },
}

impl Statement {
    pub fn when(condition: Expr, body: Vec<Self>) -> Self {
        Self::If { branches: vec![(condition, body)], otherwise: Vec::new() }
    }

    /// A task with a fixed message.
    pub fn report(action: Action, message: String, at: Location) -> Self {
        let task = Arc::new(Task { action, message: vec![Piece::Text(message)], at });
        Self::Task { task, arguments: Vec::new() }
    }

    /// The targets, if it is an assignment.
    pub fn places(&self) -> &[Place] {
        match self {
            Self::Assign { places, .. } => places,
            _ => &[],
        }
    }

    /// The statement's own expressions, without those of nested statements.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let (plain, branches): (&[Expr], &[_]) = match self {
            Self::Assign { value: only, .. } | Self::Loop { condition: only, .. } => {
                (std::slice::from_ref(only), &[])
            }
            Self::Call { inputs: all, .. } | Self::Task { arguments: all, .. } => (all, &[]),
            Self::If { branches, .. } => (&[], branches),
            Self::Block(..) | Self::Exit(_) | Self::Delay { .. } => (&[], &[]),
        };
        let indexes = self.places().iter().flat_map(|place| [&place.element, &place.offset]);
        indexes.chain(plain).chain(branches.iter().map(|(condition, _)| condition))
    }

    /// Visits each statement and its nested statements, but none inside an expression or a called
    /// function.
    pub fn walk<'a>(statements: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for statement in statements {
            visit(statement);
            match statement {
                Self::If { branches, otherwise } => {
                    branches
                        .iter()
                        .map(|(_, body)| body)
                        .chain([otherwise])
                        .for_each(|body| Self::walk(body, visit));
                }
                Self::Loop { body, step, .. } => {
                    [body, step].into_iter().for_each(|body| Self::walk(body, visit))
                }
                Self::Block(_, body) => Self::walk(body, visit),
                _ => {}
            }
        }
    }

    pub fn walk_mut(statements: &mut [Self], visit: &mut impl FnMut(&mut Self)) {
        for statement in statements {
            visit(statement);
            match statement {
                Self::If { branches, otherwise } => {
                    branches
                        .iter_mut()
                        .map(|(_, body)| body)
                        .chain([otherwise])
                        .for_each(|body| Self::walk_mut(body, visit));
                }
                Self::Loop { body, step, .. } => {
                    [body, step].into_iter().for_each(|body| Self::walk_mut(body, visit))
                }
                Self::Block(_, body) => Self::walk_mut(body, visit),
                _ => {}
            }
        }
    }
}
