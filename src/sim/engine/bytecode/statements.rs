//! Translates statements. Loops are unrolled.

use reticle::ir::{
    AssignKind, Block, CaseArm, CaseKind, CaseQualifier, ExprId, Lvalue, MemoryId, NetId, StmtKind,
};

use super::hierarchy::Translator;
use super::program::{Instruction, SignalId};
use super::vectors::{Vector, fields};
use super::word::{Field, Operator, Word};

/// Bits of a net that are assigned.
pub struct Target {
    pub signal: SignalId,
    pub low: u32,
    pub width: u32,
}

impl Translator<'_> {
    pub fn block(&mut self, block: &Block) -> Option<()> {
        block.iter().try_for_each(|statement| self.statement(&statement.kind))
    }

    fn statement(&mut self, statement: &StmtKind) -> Option<()> {
        match statement {
            StmtKind::Block { body, .. } => self.block(body),
            StmtKind::Assign { target, value, kind, delay: None } => {
                let is_blocking = *kind == AssignKind::Blocking;
                if let Lvalue::MemElem { mem, addr } = target {
                    return self.write(*mem, *addr, *value, is_blocking);
                }
                let (targets, value) = (self.targets(target)?, self.expression(*value)?);
                self.store(&targets, &value, is_blocking)
            }
            StmtKind::MemWrite { mem, addr, value, enable: None } => {
                self.write(*mem, *addr, *value, false)
            }
            StmtKind::If { cond, then_, else_ } => {
                let condition = self.condition(*cond)?;
                let past_then = self.out.skip_unless(condition);
                self.block(then_)?;
                let past_else = (!else_.is_empty()).then(|| self.skip());
                self.out.end_skip(past_then);
                self.block(else_)?;
                past_else.into_iter().for_each(|skip| self.out.end_skip(skip));
                Some(())
            }
            StmtKind::Case { subject, kind, qualifier: CaseQualifier::None, arms, default } => {
                let test = match kind {
                    CaseKind::Plain => Operator::Identical,
                    CaseKind::Z => Operator::MatchesZ,
                    CaseKind::X => Operator::MatchesX,
                };
                self.case(test, *subject, arms, default.as_ref())
            }
            StmtKind::For {
                init: Some((Lvalue::Net(counter), first)),
                cond: Some(condition),
                step: Some((Lvalue::Net(stepped), next)),
                body,
            } if counter == stepped => self.unroll(*counter, [*first, *condition, *next], body),
            _ => None,
        }
    }

    fn skip(&mut self) -> usize {
        let never = self.out.number(0);
        self.out.skip_unless(never)
    }

    fn case(
        &mut self,
        test: Operator,
        subject: ExprId,
        arms: &[CaseArm],
        default: Option<&Block>,
    ) -> Option<()> {
        let subject = self.expression(subject)?;
        let mut exits = Vec::new();
        for arm in arms {
            let matches = arm.values.iter().map(|value| {
                let value = self.expression(*value)?;
                self.out.all(test, &subject, &value)?.only_word()
            });
            let matches = matches.collect::<Option<Vec<_>>>()?;
            let is_taken = self.out.folded(Operator::Or, &matches)?;
            let past_arm = self.out.skip_unless(is_taken);
            self.block(&arm.body)?;
            exits.push(self.skip());
            self.out.end_skip(past_arm);
        }
        default.into_iter().try_for_each(|block| self.block(block))?;
        exits.into_iter().for_each(|exit| self.out.end_skip(exit));
        Some(())
    }

    fn unroll(&mut self, counter: NetId, header: [ExprId; 3], body: &Block) -> Option<()> {
        let [first, condition, next] = header;
        let target = self.whole(self.scope.nets[counter.index()]);
        (!self.counters.contains_key(&target.signal)).then_some(())?;
        let mut value = self.expression(first)?;
        loop {
            value = self.out.resized(&value, target.width);
            self.out.constant_in(value.only_word()?)?;
            self.counters.insert(target.signal, value.clone());
            let goes_on = self.condition(condition)?;
            if self.out.constant_in(goes_on)? != Word::known(1) {
                self.counters.remove(&target.signal);
                return self.store(&[target], &value, true);
            }
            self.turns += 1;
            self.block(body)?;
            value = self.expression(next)?;
        }
    }

    pub fn whole(&self, signal: SignalId) -> Target {
        Target { signal, low: 0, width: self.out.program.signals[signal as usize].width }
    }

    /// Least significant first.
    pub fn targets(&mut self, target: &Lvalue) -> Option<Vec<Target>> {
        let (net, low, high) = match target {
            Lvalue::Net(net) => return Some(vec![self.whole(self.scope.nets[net.index()])]),
            Lvalue::Slice { net, hi, lo } => (net, *lo, *hi),
            Lvalue::Index { net, index } => {
                let index = self.expression(*index)?;
                let place = self.out.place(&index)?;
                (net, place, place)
            }
            Lvalue::Concat(parts) => {
                let parts = parts.iter().rev().map(|part| self.targets(part));
                return Some(parts.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect());
            }
            Lvalue::MemElem { .. } => return None,
        };
        let whole = self.whole(self.scope.nets[net.index()]);
        (low <= high && high < whole.width)
            .then(|| vec![Target { low, width: high - low + 1, ..whole }])
    }

    pub fn store(&mut self, targets: &[Target], value: &Vector, is_blocking: bool) -> Option<()> {
        let mut value = self.out.resized(value, targets.iter().map(|target| target.width).sum());
        if is_blocking && (targets.len() > 1 || targets.iter().any(|to| to.low + to.width > 64)) {
            // One store could change what the next is to read.
            for word in &mut value.words {
                *word = self.out.compute(Operator::Insert(Field::WHOLE), [*word; 3]);
            }
        }
        let mut stored = 0;
        for &Target { signal, low, width } in targets {
            (!self.counters.contains_key(&signal)).then_some(())?;
            let first = self.out.program.signals[signal as usize].first;
            self.out.program.code.extend(fields(stored, low, width).map(|(from, to, field)| {
                let (from, to) = (value.words[from], first + to as u32);
                Instruction::Store { signal, to, from, field, is_blocking }
            }));
            stored += width;
        }
        Some(())
    }

    fn write(
        &mut self,
        memory: MemoryId,
        address: ExprId,
        value: ExprId,
        is_blocking: bool,
    ) -> Option<()> {
        let (address, value) = (self.expression(address)?.only_word()?, self.expression(value)?);
        let ram = self.scope.rams[memory.index()];
        let columns = self.out.slots_of(ram);
        let value = self.out.resized(&value, columns.width);
        let write = |(column, from)| Instruction::Write { ram, column, address, from, is_blocking };
        self.out.program.code.extend(columns.words.into_iter().zip(value.words).map(write));
        Some(())
    }
}
