//! Which bits a process reads and writes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::verilog::ir::{
    Action, Design, Expr, ExprKind, Label, Place, Statement, VariableId, VariableKind,
};
use crate::verilog::logic::{Word, parts_of_write, word_spans};

/// A variable, and a word of it counted across its elements.
pub type Key = (VariableId, u32);
/// In place of a word, where the element is not known until the process runs.
pub const ANY: u32 = u32::MAX;

#[derive(Default)]
pub struct Usage {
    /// The bits whose values may come from before this run. Local variables are left out.
    pub reads: BTreeMap<Key, u64>,
    pub writes: BTreeMap<Key, u64>,
    pub written: BTreeMap<VariableId, Writes>,
    /// Whether it may read what an earlier call left in a static function.
    pub has_hidden_state: bool,
    /// Whether it has a check whose failure counts only if it lasts.
    pub has_deferred_checks: bool,
}

/// How a process writes one variable.
#[derive(Default)]
pub struct Writes {
    pub is_blocking: bool,
    pub is_deferred: bool,
    /// Whether a run may leave some of the bits that it writes as they were.
    pub is_latched: bool,
    /// Whether a bit may be written twice in one run, and so glitch.
    pub is_repeated: bool,
}

type Defined = FxHashMap<Key, u64>;

fn deferred((variable, word): Key) -> Key {
    (!variable, word)
}

struct Walk<'a> {
    design: &'a Design,
    usage: Usage,
    /// The bits that have surely been written by now.
    defined: Defined,
    is_reached: bool,
    /// The earlier states of `defined`, for going back.
    undo: Vec<(Key, u64)>,
    /// Each open block, the length of `undo` at its start, and what all exits so far have added.
    blocks: Vec<(Label, usize, Option<Defined>)>,
    loops: u32,
}

impl Usage {
    pub fn of(design: &Design, body: &[Statement]) -> Self {
        Walk::new(design).finish(|walk| walk.statements(body))
    }

    pub fn of_values<'e>(design: &Design, values: impl IntoIterator<Item = &'e Expr>) -> Self {
        Walk::new(design).finish(|walk| values.into_iter().for_each(|value| walk.expr(value)))
    }

    /// Whether it reads any of the variable.
    pub fn reads_variable(&self, variable: VariableId) -> bool {
        self.reads.range((variable, 0)..=(variable, ANY)).next().is_some()
    }
}

/// The words of an element that hold these bits, and which bits of each.
fn words(
    design: &Design,
    variable: VariableId,
    element: i64,
    low: i64,
    width: u32,
) -> impl Iterator<Item = (Key, u64)> + use<> {
    let declared = design.variable(variable);
    let (room, first) =
        (declared.initial.width, element.wrapping_mul(declared.initial.words.len() as i64));
    let width = if (0..declared.elements.into()).contains(&element) { width } else { 0 };
    let parts = word_spans(width)
        .flat_map(move |(at, count)| parts_of_write(room, low + i64::from(at), Word::ZERO, count));
    parts.map(move |(index, mask, _)| ((variable, first as u32 + index as u32), mask))
}

impl<'a> Walk<'a> {
    fn new(design: &'a Design) -> Self {
        let (usage, defined, undo, blocks) = Default::default();
        Self { design, usage, defined, is_reached: true, undo, blocks, loops: 0 }
    }

    fn finish(mut self, work: impl FnOnce(&mut Self)) -> Usage {
        work(&mut self);
        for (key, mask) in &self.usage.writes {
            let defined = |key| *self.defined.get(&key).unwrap_or(&0);
            let is_held = mask & !(defined(*key) | defined(deferred(*key))) != 0;
            self.usage.written.entry(key.0).or_default().is_latched |= is_held;
        }
        self.usage
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Read(variable, element) => self.read(*variable, element, 0, expr.width),
            ExprKind::Slice(whole, low) if let ExprKind::Read(variable, element) = &whole.kind => {
                self.read(*variable, element, *low, expr.width);
            }
            _ => expr.operands().iter().for_each(|operand| self.expr(operand)),
        }
    }

    fn read(&mut self, variable: VariableId, element: &Expr, low: u32, width: u32) {
        let declared = self.design.variable(variable);
        if element.constant().is_some() {
            for (key, mask) in
                words(self.design, variable, element.fixed().unwrap_or(-1), low.into(), width)
            {
                self.expose(key, mask & !self.defined.get(&key).unwrap_or(&0));
            }
            return;
        }
        self.expr(element);
        let mut all = (0..declared.elements)
            .flat_map(|element| words(self.design, variable, element.into(), low.into(), width));
        if !all.all(|(key, mask)| mask & !self.defined.get(&key).unwrap_or(&0) == 0) {
            self.expose((variable, ANY), u64::MAX);
        }
    }

    fn expose(&mut self, key: Key, mask: u64) {
        match self.design.variable(key.0).kind {
            _ if mask == 0 => {}
            VariableKind::Temporary => {}
            VariableKind::Static => self.usage.has_hidden_state = true,
            _ => *self.usage.reads.entry(key).or_default() |= mask,
        }
    }

    fn write(&mut self, place: &Place, is_blocking: bool) {
        let Place { variable, element, offset, width } = place;
        let declared = self.design.variable(*variable);
        let is_fixed = element.constant().is_some() && offset.constant().is_some();
        let parts = match (element.constant(), offset.constant()) {
            (None, _) => vec![((*variable, ANY), u64::MAX)],
            (Some(_), None) => words(
                self.design,
                *variable,
                element.fixed().unwrap_or(-1),
                0,
                declared.initial.width,
            )
            .collect(),
            (Some(_), Some(_)) => match element.fixed().zip(offset.fixed()) {
                Some((element, low)) => {
                    words(self.design, *variable, element, low, *width).collect()
                }
                None => Vec::new(),
            },
        };
        for (key, mask) in parts {
            if is_fixed {
                // A value that is only on its way is kept apart, since no read sees it.
                self.define(if is_blocking { key } else { deferred(key) }, mask);
            }
            if !declared.kind.is_local() {
                let (writes, bits) = (
                    self.usage.written.entry(*variable).or_default(),
                    self.usage.writes.entry(key).or_default(),
                );
                writes.is_blocking |= is_blocking;
                writes.is_deferred |= !is_blocking;
                writes.is_repeated |= *bits & mask != 0 || !is_fixed || self.loops > 0;
                *bits |= mask;
            }
        }
    }

    fn define(&mut self, key: Key, mask: u64) {
        let bits = self.defined.entry(key).or_default();
        if mask & !*bits != 0 {
            self.undo.push((key, *bits));
            *bits |= mask;
        }
    }

    /// Keeps in `common` only what this path has defined too, since `mark`.
    fn meet(&self, common: &mut Option<Defined>, mark: usize) {
        let now = |key: &Key| *self.defined.get(key).unwrap_or(&0);
        match common {
            _ if !self.is_reached => {}
            None => {
                *common = Some(self.undo[mark..].iter().map(|(key, _)| (*key, now(key))).collect())
            }
            Some(common) => common.retain(|key, bits| {
                *bits &= now(key);
                *bits != 0
            }),
        }
    }

    fn go_back(&mut self, mark: usize) {
        for (key, bits) in self.undo.drain(mark..).rev() {
            self.defined.insert(key, bits);
        }
        self.is_reached = true;
    }

    /// Goes on from where several paths meet.
    fn rejoin(&mut self, common: Option<Defined>) {
        self.is_reached = common.is_some();
        common.into_iter().flatten().for_each(|(key, mask)| self.define(key, mask));
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let mark = self.undo.len();
        match statement {
            Statement::Assign { places, value, is_blocking } => {
                let indexes = places.iter().flat_map(|place| [&place.element, &place.offset]);
                indexes.chain([value]).for_each(|expr| self.expr(expr));
                places.iter().for_each(|place| self.write(place, *is_blocking));
            }
            Statement::If { branches, otherwise } => {
                branches.iter().for_each(|(condition, _)| self.expr(condition));
                let mut common = None;
                for body in branches.iter().map(|(_, body)| body).chain([otherwise]) {
                    self.statements(body);
                    self.meet(&mut common, mark);
                    self.go_back(mark);
                }
                self.rejoin(common);
            }
            Statement::Loop { condition, body, step, .. } => {
                self.expr(condition);
                self.loops += 1;
                self.statements(body);
                self.statements(step);
                self.loops -= 1;
                self.go_back(mark);
            }
            Statement::Block(label, body) => {
                self.blocks.push((*label, mark, None));
                self.statements(body);
                let mut common = self.blocks.pop().and_then(|block| block.2);
                self.meet(&mut common, mark);
                self.go_back(mark);
                self.rejoin(common);
            }
            Statement::Exit(label) => {
                if let Some(index) = self.blocks.iter().rposition(|block| block.0 == *label) {
                    let mut common = self.blocks[index].2.take();
                    self.meet(&mut common, self.blocks[index].1);
                    self.blocks[index].2 = common;
                }
                self.is_reached = false;
            }
            Statement::Task { task, arguments } => {
                arguments.iter().for_each(|argument| self.expr(argument));
                self.usage.has_deferred_checks |=
                    matches!(task.action, Action::StopOnceSettled | Action::StopOnceSampled);
                if let Action::Load { memory, .. } = task.action {
                    self.usage.writes.insert((memory, ANY), u64::MAX);
                    self.usage.written.insert(
                        memory,
                        Writes { is_blocking: true, is_repeated: true, ..Writes::default() },
                    );
                }
            }
            Statement::Call { .. } | Statement::Delay { .. } => {}
        }
    }
}
