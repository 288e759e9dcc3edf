//! Translates statements.

use super::Translator;
use super::builder::PendingJumps;

use super::program::{Address, Call, DEFER, Instruction, NO_WATCHERS, Operation, STORE, Slot};
use super::value::Value;
use crate::verilog::Location;
use crate::verilog::ir::{Action, Cases, Expr, ExprKind, Label, Place, Statement, Task};
use crate::verilog::logic::{Word, word_count};

/// Fewer comparisons than this are as fast as a jump table.
const MIN_SWITCH_CASES: usize = 4;

impl Translator<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.code.release_temporaries();
            match statement {
                _ if self.is_too_large() => return,
                _ if self.guards.is_some() && self.merged_statement(statement) => {}
                Statement::Assign { places, value, is_blocking } => {
                    self.assign(places, value, *is_blocking)
                }
                Statement::If { branches, otherwise } => self.choice(branches, otherwise),
                Statement::Loop { condition, body, step, at } => {
                    let start = self.code.entry();
                    let done = self.branch(condition, true, false);
                    self.statements(body);
                    self.statements(step);
                    self.repeat_from(start, *at);
                    self.code.patch_jumps(done);
                }
                Statement::Block(label, body) => self.block(*label, body),
                Statement::Exit(label) => self.exit(*label),
                Statement::Task { task, arguments } => self.task(task, arguments),
                Statement::Delay { femtoseconds: femtoseconds @ 1.., at } if self.keeps_delays => {
                    let (a, c) =
                        (self.code.constant(Word::known(*femtoseconds)), self.add_location(*at));
                    self.code.emit(Instruction { a, c, ..Instruction::new(Operation::Delay) });
                    self.code.entry();
                }
                Statement::Delay { .. } => {}
                Statement::Call { .. } => unreachable!("the plan has no call"),
            }
        }
    }

    pub(super) fn repeat_from(&mut self, start: Address, at: Location) {
        let (c, b) = (self.add_location(at), self.code.here() - start + 1);
        self.code.emit(Instruction { to: start, c, b, ..Instruction::new(Operation::Repeat) });
    }

    pub(super) fn block(&mut self, label: Label, body: &[Statement]) {
        self.blocks.push((label, PendingJumps::default()));
        self.statements(body);
        let exits = self.blocks.pop().map(|(_, exits)| exits);
        self.code.patch_jumps(exits.unwrap_or_default());
    }

    pub(super) fn exit(&mut self, label: Label) {
        if let Some((_, exits)) = self.blocks.iter_mut().rev().find(|(own, _)| *own == label) {
            *exits = std::mem::take(exits).and(self.code.jump());
        }
    }

    fn merging_guard(&self) -> Option<Slot> {
        self.guards.as_ref()?.of_write
    }

    pub(super) fn add_location(&mut self, at: Location) -> u32 {
        self.code.program.locations.push(at);
        self.code.program.locations.len() as u32 - 1
    }

    fn task(&mut self, task: &std::sync::Arc<Task>, arguments: &[Expr]) {
        self.rerun();
        let is_postponed = task.action == Action::PrintOnceSettled;
        let rest = is_postponed.then(|| self.code.jump_with(Instruction::new(Operation::Postpone)));
        let operand = |argument| {
            let value = self.value(argument);
            self.code.operand(&value)
        };
        let arguments = arguments.iter().map(operand).collect();
        let memory = match task.action {
            Action::Load { memory, .. } => Some(self.watched_array(memory)),
            _ => None,
        };
        self.code.emit(Instruction {
            b: self.code.program.calls.len() as u32,
            ..Instruction::new(Operation::Task)
        });
        self.code.program.calls.push(Call {
            task: task.clone(),
            logic: self.flag.zip(self.inputs.clone()),
            arguments,
            memory,
        });
        if let Some(rest) = rest {
            self.code.emit(Instruction::end());
            self.code.patch_jumps(rest);
        }
    }

    fn choice(&mut self, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) {
        let mut ends = PendingJumps::default();
        let switched = self.switch(branches, &mut ends);
        for (index, (condition, body)) in branches.iter().enumerate().skip(switched) {
            self.code.release_temporaries();
            let next = self.branch(condition, true, false);
            self.statements(body);
            if index + 1 < branches.len() || !otherwise.is_empty() {
                ends = ends.and(self.code.jump());
            }
            self.code.patch_jumps(next);
        }
        self.statements(otherwise);
        self.code.patch_jumps(ends);
    }

    /// Uses a jump table for the leading branches, if they compare one value with constants that
    /// are close together. Returns how many branches it handled.
    fn switch(&mut self, branches: &[(Expr, Vec<Statement>)], ends: &mut PendingJumps) -> usize {
        let Some(Cases { selector, numbers: cases }) = Cases::of(branches) else { return 0 };
        let (count, most) = (
            cases.iter().flatten().count(),
            cases.iter().flatten().max().map_or(0, |&most| most as usize),
        );
        if count < MIN_SWITCH_CASES || most >= 256 + 32 * count {
            return 0;
        }
        let value = self.value(selector).trimmed();
        let (field, first) = (self.code.field(&value), self.code.program.targets.len());
        let missed = self.code.jump_with(Instruction {
            b: first as u32,
            c: most as u32 + 1,
            ..field.operand_of(Operation::Switch)
        });
        self.code.program.targets.resize(first + most + 1, 0);
        for (numbers, (_, body)) in cases.iter().zip(branches) {
            let start = self.code.entry();
            self.set_targets(numbers.iter().map(|&number| first + number as usize), start);
            self.statements(body);
            *ends = std::mem::take(ends).and(self.code.jump());
        }
        self.code.patch_jumps(missed);
        self.set_targets(first..=first + most, self.code.here());
        cases.len()
    }

    /// Sets those of the jump table's entries that have no target yet.
    fn set_targets(&mut self, entries: impl Iterator<Item = usize>, target: u32) {
        for entry in entries {
            let entry = &mut self.code.program.targets[entry];
            *entry = if *entry == 0 { target } else { *entry };
        }
    }

    pub(super) fn assign(&mut self, places: &[Place], expr: &Expr, is_blocking: bool) {
        // With several stores, an early one could change what a later one needs.
        let is_written = |variable| places.iter().any(|place| place.variable == variable);
        let is_split = match places {
            [only] => {
                self.plan.design.variable(only.variable).initial.width > 64 || only.width > 64
            }
            _ => true,
        };
        let mut operand = |expr: &Expr| {
            let value = self.value(expr);
            let is_at_risk = is_blocking
                && is_split
                && (places.len() > 8 || expr.any(&mut |part| matches!(part.kind, ExprKind::Read(variable, _) if is_written(variable))));
            if is_at_risk { self.code.copied(&value) } else { value }
        };
        let indexes = Vec::from_iter(
            places.iter().map(|place| [&place.element, &place.offset].map(&mut operand)),
        );
        let (value, mut low) = (operand(expr), 0);
        for (place, indexes) in places.iter().zip(indexes) {
            let part = value.slice(low, place.width);
            match (place.element.constant(), place.offset.constant()) {
                (Some(_), Some(_)) if self.merging_guard().is_none() => {
                    self.store_fixed(place, &part, is_blocking, !is_split)
                }
                _ => self.store_at(place, indexes, &part, is_blocking),
            }
            low += place.width;
        }
    }

    fn store_fixed(&mut self, place: &Place, value: &Value, is_blocking: bool, is_only: bool) {
        let array = self.array(place.variable);
        let is_inside = |(element, _): &(i64, i64)| (0..array.elements.into()).contains(element);
        let Some((element, offset)) =
            place.element.fixed().zip(place.offset.fixed()).filter(is_inside)
        else {
            return;
        };
        let [mut bit, end] = [offset, offset + i64::from(value.width)]
            .map(|bit| bit.clamp(0, array.width.into()) as u32);
        while bit < end {
            let (word, at) = (element as u32 * word_count(array.width) as u32 + bit / 64, bit % 64);
            let (to, count) = (array.first + word, (64 - at).min(end - bit));
            let is_quiet = is_blocking && self.quiet.contains(&place.variable);
            let watchers = if is_quiet {
                NO_WATCHERS
            } else {
                self.watchers.of_word(&mut self.code.program, place.variable, word)
            };
            let field = self.code.field(&value.slice((i64::from(bit) - offset) as u32, count));
            let is_whole = at == 0 && count == (array.width - bit).min(64);
            let at = at as u8;
            let effect = match (is_blocking, watchers) {
                (false, _) => DEFER,
                (true, NO_WATCHERS) => 0,
                (true, _) => STORE,
            };
            let operation = if is_blocking { Operation::Insert } else { Operation::DeferField };
            match is_whole {
                true => self.code.apply(field, is_only, effect, to, watchers),
                false => self.code.emit(Instruction {
                    to,
                    at,
                    b: to,
                    extra: watchers,
                    effect,
                    ..field.operand_of(operation)
                }),
            }
            bit += count;
        }
    }

    fn store_at(&mut self, place: &Place, indexes: [Value; 2], value: &Value, is_blocking: bool) {
        let is_quiet = is_blocking && self.quiet.contains(&place.variable);
        let array =
            if is_quiet { self.array(place.variable) } else { self.watched_array(place.variable) };
        let to = self.code.program.arrays.len() as u32;
        self.code.program.arrays.push(array);
        let [b, offset] = indexes.map(|index| self.code.word(&index));
        let (operation, extra) = match (self.merging_guard(), is_blocking) {
            (None, true) => (Operation::StoreAt, 0),
            (None, false) => (Operation::DeferAt, 0),
            (Some(guard), true) => (Operation::MergeAt, guard),
            (Some(guard), false) => (Operation::DeferMergeAt, guard),
        };
        for (word, low) in value.words().zip((0..).step_by(64)) {
            let c = match place.offset.fixed() {
                Some(offset) => self.code.constant(Word::known((offset + i64::from(low)) as u64)),
                None => self.index_above(offset, low),
            };
            let field = self.code.field(&word);
            self.code.emit(Instruction { to, b, c, extra, ..field.operand_of(operation) });
        }
    }
}
