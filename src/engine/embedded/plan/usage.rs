//! Which bits a process reads and writes.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::verilog::ir::{
    Action, Cases, Design, Expr, ExprKind, Label, Place, Statement, VariableId, VariableKind,
};
use crate::verilog::logic::{Binary, ones};

/// A variable, and the index of one of its words, counted across all elements.
pub type Key = (VariableId, u32);
/// Used instead of a word's index when the element is not known until run time.
pub const ANY: u32 = u32::MAX;

#[derive(Default)]
pub struct Usage {
    /// The bits whose values may come from before this run. Local variables are left out.
    pub reads: BTreeMap<Key, u64>,
    pub writes: BTreeMap<Key, u64>,
    pub written: BTreeMap<VariableId, Writes>,
    /// Whether it may read what an earlier call left in a static function.
    pub has_hidden_state: bool,
    pub may_stop: bool,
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
    /// The bits that have certainly been written at this point.
    defined: Defined,
    is_reached: bool,
    /// A log of changes to `defined`, for backtracking.
    undo: Vec<(Key, u64)>,
    /// Each open block, the length of `undo` at its start, and the bits defined on every exit so
    /// far.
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

    /// Whether two sets of bits may overlap within this variable.
    pub fn overlap(
        own: &BTreeMap<Key, u64>,
        other: &BTreeMap<Key, u64>,
        variable: VariableId,
    ) -> bool {
        let all = (variable, 0)..=(variable, ANY);
        let (mut own, has_any) = (own.range(all.clone()), other.contains_key(&(variable, ANY)));
        other.range(all).next().is_some()
            && own.any(|(key, mask)| {
                has_any || key.1 == ANY || other.get(key).is_some_and(|bits| bits & mask != 0)
            })
    }

    /// Whether it writes every bit of a variable that is not an array.
    pub fn writes_all(&self, variable: VariableId, width: u32) -> bool {
        self.writes
            .range((variable, 0)..(variable, ANY))
            .map(|(_, mask)| mask.count_ones())
            .sum::<u32>()
            == width
    }

    /// Whether it reads any of the variable.
    pub fn reads_variable(&self, variable: VariableId) -> bool {
        self.reads.range((variable, 0)..=(variable, ANY)).next().is_some()
    }
}

/// The elements that an index may select. `None` if that is the whole array, or a large part of it.
pub fn elements(design: &Design, variable: VariableId, index: &Expr) -> Option<Range<u32>> {
    const MAX_WORDS: usize = 1024;
    let declared = design.variable(variable);
    let some = clipped(index, 1, declared.elements);
    let is_few = some.len() < declared.elements as usize
        && some.len() * declared.initial.words.len() <= MAX_WORDS;
    (index.constant().is_some() || is_few).then_some(some)
}

/// The bits of an element that a place may cover.
pub fn bits(design: &Design, place: &Place) -> Range<u32> {
    clipped(&place.offset, place.width, design.variable(place.variable).initial.width)
}

/// The part of `0..size` that `count` items starting at `index` may cover.
pub fn clipped(index: &Expr, count: u32, size: u32) -> Range<u32> {
    let clip = |at: i64| at.clamp(0, size.into()) as u32;
    match index.bounds() {
        Some(bounds) => clip(*bounds.start())..clip(bounds.end().saturating_add(count.into())),
        None if index.constant().is_some() => 0..0,
        None => 0..size,
    }
}

/// The words of an element that hold these bits, and which bits of each.
fn words(
    design: &Design,
    variable: VariableId,
    element: u32,
    bits: Range<u32>,
) -> impl Iterator<Item = (Key, u64)> + use<> {
    let first = element * design.variable(variable).initial.words.len() as u32;
    (bits.start / 64..bits.end.div_ceil(64)).filter_map(move |word| {
        let [low, end] =
            [bits.start, bits.end].map(|bit| bit.clamp(64 * word, 64 * word + 64) - 64 * word);
        (low < end).then(|| ((variable, first + word), ones(end - low) << low))
    })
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
            ExprKind::Binary(Binary::Select, pair)
                if let ExprKind::Read(variable, element) = &pair[0].kind =>
            {
                let bits = clipped(&pair[1], expr.width, pair[0].width);
                self.expr(&pair[1]);
                self.read(*variable, element, bits.start, bits.len() as u32);
            }
            _ => expr.operands().iter().for_each(|operand| self.expr(operand)),
        }
    }

    fn read(&mut self, variable: VariableId, element: &Expr, low: u32, width: u32) {
        self.expr(element);
        let (design, some) = (self.design, elements(self.design, variable, element));
        let all = some.clone().unwrap_or(0..design.variable(variable).elements);
        for (key, mask) in
            all.flat_map(|element| words(design, variable, element, low..low + width))
        {
            let undefined = mask & !self.defined.get(&key).unwrap_or(&0);
            if some.is_none() && undefined != 0 {
                return self.expose((variable, ANY), u64::MAX);
            }
            self.expose(key, undefined);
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
        let (design, Place { variable, element, offset, .. }) = (self.design, place);
        let declared = design.variable(*variable);
        let is_fixed = element.constant().is_some() && offset.constant().is_some();
        let parts = match elements(design, *variable, element) {
            Some(some) => some
                .flat_map(|element| words(design, *variable, element, bits(design, place)))
                .collect(),
            None => vec![((*variable, ANY), u64::MAX)],
        };
        for (key, mask) in parts {
            if is_fixed {
                // A non-blocking write is tracked under another key, since no read in this run sees
                // it.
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

    /// Continues from the point where several paths join.
    fn rejoin(&mut self, common: Option<Defined>) {
        self.is_reached = common.is_some();
        common.into_iter().flatten().for_each(|(key, mask)| self.define(key, mask));
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let mark = self.undo.len();
        statement.expressions().for_each(|expr| self.expr(expr));
        match statement {
            Statement::Assign { places, is_blocking, .. } => {
                places.iter().for_each(|place| self.write(place, *is_blocking));
            }
            Statement::If { branches, otherwise } => {
                let (mut common, is_full) =
                    (None, Cases::of(branches).is_some_and(|cases| cases.is_full()));
                for body in branches
                    .iter()
                    .map(|(_, body)| body)
                    .chain(Some(otherwise).filter(|rest| !(is_full && rest.is_empty())))
                {
                    self.statements(body);
                    self.meet(&mut common, mark);
                    self.go_back(mark);
                }
                self.rejoin(common);
            }
            Statement::Loop { body, step, .. } => {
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
            Statement::Task { task, .. } => {
                self.usage.may_stop |=
                    matches!(task.action, Action::Stop | Action::StopOnceSampled);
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
