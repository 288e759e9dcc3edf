//! Translates expressions. Widths, signs and unknown bits follow reticle's simulator exactly.

use std::iter;

use reticle::ir::{BinaryOp, ExprId, ExprKind, MemoryId, NetId, UnaryOp};

use super::hierarchy::{MAX_WIDTH, Translator};
use super::program::{Builder, Instruction, Slot};
use super::vectors::{Vector, masks};
use super::word::{Operator, Word};

impl Translator<'_> {
    pub fn expression(&mut self, id: ExprId) -> Option<Vector> {
        let node = self.scope.module.expr(id);
        node.ty.width().filter(|&width| width <= MAX_WIDTH && self.has_room())?;
        match &node.kind {
            ExprKind::Const(value) => {
                let planes = value.value_words().iter().zip(value.unknown_words());
                let words =
                    planes.map(|(&bits, &unknown)| self.out.constant(Word { bits, unknown }));
                let (width, is_signed) = (value.width(), value.is_signed());
                Some(Vector { words: words.collect(), width, is_signed })
            }
            ExprKind::Net(net) => Some(self.net(*net)),
            ExprKind::MemRead { mem, addr } => self.read(*mem, *addr),
            ExprKind::Slice { base, hi, lo } => {
                let base = self.expression(*base)?;
                Some(self.out.slice(&base, *lo, hi.checked_sub(*lo)? + 1))
            }
            ExprKind::Index { base, index } => {
                let (base, index) = (self.expression(*base)?, self.expression(*index)?);
                self.out.indexed(&base, &index)
            }
            ExprKind::IndexedSlice { base, offset, width, up } => {
                let (base, offset) = (self.expression(*base)?, self.expression(*offset)?);
                let offset = self.out.place(&offset)?;
                let low = if *up { offset } else { (offset + 1).checked_sub(*width)? };
                Some(self.out.slice(&base, low, *width))
            }
            ExprKind::Concat(parts) => {
                let parts = parts.iter().map(|part| self.expression(*part));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                Some(self.out.joined(parts.iter().rev()))
            }
            ExprKind::Replicate { count, expr } => Some(match self.expression(*expr)? {
                bit if bit.width == 1 => self.out.spread(bit.words[0], *count),
                part => self.out.joined(iter::repeat_n(&part, *count as usize)),
            }),
            ExprKind::Resize { expr, width, signed } => {
                let value = self.expression(*expr)?;
                Some(Vector { is_signed: *signed, ..self.out.resized(&value, *width) })
            }
            ExprKind::Unary { op, expr } => {
                let value = self.expression(*expr)?;
                self.out.unary(*op, &value)
            }
            ExprKind::Binary { op, lhs, rhs } => {
                let (a, b) = (self.expression(*lhs)?, self.expression(*rhs)?);
                self.out.binary(*op, &a, &b)
            }
            ExprKind::Ternary { cond, then_, else_ } => {
                let condition = self.condition(*cond)?;
                let (a, b) = (self.expression(*then_)?, self.expression(*else_)?);
                self.out.chosen(condition, &a, &b)
            }
            ExprKind::String(_) | ExprKind::Call { .. } => None,
        }
    }

    pub fn condition(&mut self, id: ExprId) -> Option<Slot> {
        let value = self.expression(id)?;
        self.out.truth(&value)
    }

    pub fn net(&mut self, net: NetId) -> Vector {
        let signal = self.scope.nets[net.index()];
        let value = self.counters.get(&signal).cloned().unwrap_or_else(|| self.signal(signal));
        Vector { is_signed: self.scope.module.nets[net].ty.is_signed(), ..value }
    }

    fn read(&mut self, memory: MemoryId, address: ExprId) -> Option<Vector> {
        let (ram, address) =
            (self.scope.rams[memory.index()], self.expression(address)?.only_word()?);
        let Vector { words: columns, width, .. } = self.signal(ram);
        let read = |column| {
            let to = self.out.temporary();
            self.out.program.code.push(Instruction::Read { ram, column, address, to });
            to
        };
        Some(Vector { words: columns.into_iter().map(read).collect(), width, is_signed: false })
    }
}

impl Builder {
    /// A constant that could be the place of a bit.
    pub fn place(&mut self, value: &Vector) -> Option<u32> {
        value.only_word()?;
        let extended = self.resized(value, 64).words[0];
        let word = self.constant_in(extended).filter(|word| word.unknown == 0)?;
        u32::try_from(word.bits).ok().filter(|&place| place <= MAX_WIDTH)
    }

    fn indexed(&mut self, base: &Vector, index: &Vector) -> Option<Vector> {
        if let Some(place) = self.place(index) {
            return Some(self.slice(base, place, 1));
        }
        index.only_word()?;
        // A negative index becomes one that is too large.
        let index = self.resized(index, 64).words[0];
        Some(Vector::bit(self.masked(Operator::Pick, base.only_word()?, index, base.width.into())))
    }

    fn chosen(&mut self, condition: Slot, a: &Vector, b: &Vector) -> Option<Vector> {
        let choose = |(&a, &b)| self.compute(Operator::Choose, [a, b, condition]);
        let words = a.words.iter().zip(&b.words).map(choose).collect();
        ((a.width, a.is_signed) == (b.width, b.is_signed)).then_some(Vector { words, ..*a })
    }

    fn unary(&mut self, op: UnaryOp, value: &Vector) -> Option<Vector> {
        let opposite = match op {
            UnaryOp::Not => return Some(self.inverted(value)),
            UnaryOp::Neg => {
                let zero = Vector { is_signed: true, ..self.zeros(value.width) };
                return self.binary(BinaryOp::Sub, &zero, value);
            }
            UnaryOp::LogicNot | UnaryOp::ReduceNor => return self.is_zero(value),
            UnaryOp::ReduceAnd => {
                let ones = self.filled(value.width, Word::known);
                return self.all(Operator::Equal, value, &ones);
            }
            UnaryOp::ReduceXor => {
                let word = self.folded(Operator::Xor, &value.words)?;
                return Some(Vector::bit(self.masked(Operator::Parity, word, word, 1)));
            }
            UnaryOp::ReduceOr => UnaryOp::ReduceNor,
            UnaryOp::ReduceNand => UnaryOp::ReduceAnd,
            UnaryOp::ReduceXnor => UnaryOp::ReduceXor,
        };
        self.unary(opposite, value).map(|bit| self.inverted(&bit))
    }

    fn binary(&mut self, op: BinaryOp, a: &Vector, b: &Vector) -> Option<Vector> {
        let has_one_word = a.width.max(b.width) <= 64;
        let opposite = match op {
            BinaryOp::And => return Some(self.zipped(Operator::And, a, b)),
            BinaryOp::Or => return Some(self.zipped(Operator::Or, a, b)),
            BinaryOp::Xor => return Some(self.zipped(Operator::Xor, a, b)),
            BinaryOp::Add if has_one_word => return Some(self.zipped(Operator::Add, a, b)),
            BinaryOp::Sub if has_one_word => return Some(self.zipped(Operator::Subtract, a, b)),
            BinaryOp::Mul if has_one_word => return Some(self.zipped(Operator::Multiply, a, b)),
            BinaryOp::LogicAnd => return self.logical(Operator::And, a, b),
            BinaryOp::LogicOr => return self.logical(Operator::Or, a, b),
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Sshr => return self.shifted(op, a, b),
            BinaryOp::Eq => return self.all(Operator::Equal, a, b),
            BinaryOp::CaseEq => return self.all(Operator::Identical, a, b),
            BinaryOp::Lt => return self.less(a, b),
            BinaryOp::Gt => return self.less(b, a),
            BinaryOp::Xnor => BinaryOp::Xor,
            BinaryOp::Ne => BinaryOp::Eq,
            BinaryOp::CaseNe => BinaryOp::CaseEq,
            BinaryOp::Ge => BinaryOp::Lt,
            BinaryOp::Le => BinaryOp::Gt,
            _ => return None,
        };
        self.binary(opposite, a, b).map(|value| self.inverted(&value))
    }

    fn logical(&mut self, operator: Operator, a: &Vector, b: &Vector) -> Option<Vector> {
        let truths = [self.truth(a)?, self.truth(b)?];
        self.folded(operator, &truths).map(Vector::bit)
    }

    fn less(&mut self, a: &Vector, b: &Vector) -> Option<Vector> {
        let (width, is_signed) = (a.width.max(b.width), a.is_signed && b.is_signed);
        let [a, b] = [a, b].map(|value| {
            let word = self.resized(value, width).only_word()?;
            // With their signs flipped, signed numbers are in unsigned order.
            let sign = self.number(1 << (width - 1));
            if is_signed { self.folded(Operator::Xor, &[word, sign]) } else { Some(word) }
        });
        Some(Vector::bit(self.masked(Operator::Less, a?, b?, 1)))
    }

    fn shifted(&mut self, op: BinaryOp, value: &Vector, by: &Vector) -> Option<Vector> {
        let keeps_sign = op == BinaryOp::Sshr && value.is_signed;
        let Some(places) = self.place(by).map(|places| places.min(value.width)) else {
            let shift =
                if op == BinaryOp::Shl { Operator::ShiftLeft } else { Operator::ShiftRight };
            let mask = masks(value.width).next().filter(|_| !keeps_sign)?;
            let word = self.masked(shift, value.only_word()?, by.only_word()?, mask);
            return Some(Vector { words: vec![word], ..*value });
        };
        let fill = if keeps_sign { self.extension(value, places) } else { self.zeros(places) };
        let parts = match op {
            BinaryOp::Shl => [fill, self.slice(value, 0, value.width - places)],
            _ => [self.slice(value, places, value.width - places), fill],
        };
        Some(Vector { is_signed: value.is_signed, ..self.joined(&parts) })
    }
}
