//! Translates statements for a symbolic run, in which an unknown condition takes both branches.
//!
//! Each branch has a guard: a bit that is 1 if the branch certainly runs, and X if it may. A write
//! under an X guard keeps the bits on which the old and new values agree, and makes the rest X.

use super::Translator;
use super::builder::PendingJumps;
use super::field::SlotField;
use super::program::{INVERT_B, Instruction, Operation, Slot};
use crate::verilog::Location;
use crate::verilog::ir::{Expr, Label, Place, Statement};
use crate::verilog::logic::Word;

/// The guards around the statement that is being translated.
#[derive(Default)]
pub struct Guards {
    /// The guards of the enclosing branches, innermost last.
    open: Vec<Slot>,
    /// Each open block, and the index of its guard.
    blocks: Vec<(Label, usize)>,
    /// The guard of the write that is being translated, if that may have to merge.
    pub of_write: Option<Slot>,
}

fn bit(slot: Slot) -> SlotField {
    SlotField::whole(slot, 1)
}

impl Translator<'_> {
    fn guards(&mut self) -> &mut Guards {
        self.guards.get_or_insert_default()
    }

    fn guard(&mut self) -> Slot {
        let innermost = self.guards().open.last().copied();
        innermost.unwrap_or_else(|| self.code.constant(Word::known(1)))
    }

    fn copy(&mut self, to: Slot, from: Slot) {
        self.code.emit(Instruction { to, ..bit(from).operand_of(Operation::Extract) });
    }

    fn new_guard(&mut self) -> Slot {
        self.code.allocate(&[Word::ZERO], 1)
    }

    /// Emits `to = a & b`. `flags` may invert `b`.
    fn emit_and(&mut self, to: Slot, a: Slot, b: Slot, flags: u32) {
        self.code.emit(Instruction { to, b, c: flags, ..bit(a).operand_of(Operation::And) });
    }

    fn jump_if_level(&mut self, guard: Slot, level: u32, when: bool) -> PendingJumps {
        self.code.jump_if(bit(guard), false, level, when)
    }

    fn under(&mut self, guard: Slot, work: impl FnOnce(&mut Self)) {
        self.guards().open.push(guard);
        work(self);
        self.guards().open.pop();
    }

    /// Translates the statement if it needs guards, and returns whether it did.
    pub(super) fn merged_statement(&mut self, statement: &Statement) -> bool {
        match statement {
            Statement::Assign { places, value, is_blocking } => {
                self.merged_assign(places, value, *is_blocking)
            }
            Statement::If { branches, otherwise } => self.merged_choice(branches, otherwise),
            Statement::Loop { condition, body, step, at } => {
                self.merged_loop(condition, [body, step], *at)
            }
            Statement::Block(label, body) => {
                let (outer, own) = (self.guard(), self.new_guard());
                self.copy(own, outer);
                let guards = self.guards();
                guards.blocks.push((*label, guards.open.len()));
                self.under(own, |this| this.block(*label, body));
                self.guards().blocks.pop();
            }
            Statement::Exit(label) => self.merged_exit(*label),
            _ => return false,
        }
        true
    }

    fn merged_assign(&mut self, places: &[Place], value: &Expr, is_blocking: bool) {
        let is_fixed =
            |it: &Place| it.element.constant().is_some() && it.offset.constant().is_some();
        let (guard, mut done) = (self.guard(), PendingJumps::default());
        if places.iter().all(is_fixed) {
            if self.guards().open.is_empty() {
                return self.assign(places, value, is_blocking);
            }
            let unsure = self.jump_if_level(guard, 1, false);
            self.assign(places, value, is_blocking);
            done = self.code.jump();
            self.code.patch_jumps(unsure);
        }
        self.guards().of_write = Some(guard);
        self.assign(places, value, is_blocking);
        self.guards().of_write = None;
        self.code.patch_jumps(done);
    }

    fn merged_choice(&mut self, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) {
        // `rest` is the guard for "no branch has been taken yet".
        let (outer, own, rest) = (self.guard(), self.new_guard(), self.new_guard());
        self.copy(rest, outer);
        let mut ends = PendingJumps::default();
        for (condition, body) in branches {
            self.code.release_temporaries();
            let condition = self.slot(condition);
            let next = self.jump_if_level(condition, 0, true);
            self.emit_and(own, rest, condition, 0);
            self.emit_and(rest, rest, condition, INVERT_B);
            self.under(own, |this| this.statements(body));
            ends = ends.and(self.jump_if_level(rest, 0, true));
            self.code.patch_jumps(next);
        }
        self.under(rest, |this| this.statements(otherwise));
        self.code.patch_jumps(ends);
    }

    /// Once the loop's condition is unknown, everything that the loop writes becomes unknown.
    fn merged_loop(&mut self, condition: &Expr, parts: [&[Statement]; 2], at: Location) {
        let (outer, own, start) = (self.guard(), self.new_guard(), self.code.entry());
        let condition = self.slot(condition);
        self.emit_and(own, outer, condition, 0);
        let unsure = self.jump_if_level(own, 1, false);
        self.under(own, |this| parts.into_iter().for_each(|part| this.statements(part)));
        self.repeat_from(start, at);
        self.code.patch_jumps(unsure);
        let done = self.jump_if_level(own, 0, true);
        let mut effects = Vec::new();
        for part in parts {
            Statement::walk(part, &mut |statement| match statement {
                Statement::Assign { places, is_blocking, .. } => {
                    effects.extend(places.iter().map(|place| write_unknown(place, *is_blocking)))
                }
                Statement::Exit(_) | Statement::Task { .. } => effects.push(statement.clone()),
                _ => {}
            });
        }
        self.under(own, |this| this.statements(&effects));
        self.code.patch_jumps(done);
    }

    /// If an exit may or may not be taken, the guards for the rest of its block become X.
    fn merged_exit(&mut self, label: Label) {
        let Some(&(_, first)) = self.guards().blocks.iter().rfind(|block| block.0 == label) else {
            return;
        };
        let guard = self.guard();
        let unsure = self.jump_if_level(guard, 1, false);
        self.exit(label);
        self.code.patch_jumps(unsure);
        let (inner, unknown) =
            (self.guards().open[first..].to_vec(), self.code.constant(Word::X.masked(1)));
        inner.into_iter().for_each(|guard| self.copy(guard, unknown));
    }
}

/// A statement that writes X to every bit that the place could address.
fn write_unknown(place: &Place, is_blocking: bool) -> Statement {
    let [element, offset] = [&place.element, &place.offset].map(|index| match index.constant() {
        Some(_) => index.clone(),
        None => Expr::filled(index.width, Word::X),
    });
    let places = vec![Place { element, offset, ..*place }];
    Statement::Assign { places, value: Expr::filled(place.width, Word::X), is_blocking }
}
