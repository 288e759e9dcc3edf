//! The expressions that feed a module's inputs, and the targets of `assign`.

use super::nets::Driver;
use super::{Joiner, Slot};
use crate::design::expr::Expr;
use crate::design::ports::RESET;
use crate::diagnostic::Code;
use crate::spec::connect::{Item, Items};
use crate::spec::number::Number;
use crate::spec::term::{Path, Term};
use crate::text::{Located, Span, counted, quoted};

/// An item whose width may not be known yet.
enum Piece<'a> {
    Sized(Expr),
    Unsized(&'a Number, Span),
}

impl Joiner<'_> {
    pub(super) fn assign(
        &mut self,
        target: &Located<Path<'_>>,
        items: &Located<Items<'_>>,
    ) -> Option<()> {
        let part = self.driven_part(&target.value, target.span)?;
        let slot = Slot { title: quoted(target.value.text), bits: Some(part.width()) };
        let value = self.input(&slot, items)?;
        let target = self.drive(part, target.span)?;
        self.joining.assigns.push((target, value));
        Some(())
    }

    pub(super) fn input(&mut self, slot: &Slot, items: &Located<Items<'_>>) -> Option<Expr> {
        let pieces = Vec::from_iter(items.value.iter().map(|item| self.piece(slot, item)));
        let pieces: Vec<_> = pieces.into_iter().collect::<Option<_>>()?;
        // These two fit any port, so they serve even one whose width is not known.
        if let (None, [Piece::Unsized(number, _)]) = (slot.bits, pieces.as_slice())
            && let Ok(bit @ (0 | 1)) = u8::try_from(&number.value)
        {
            return Some(Expr::level(bit == 1));
        }
        let stated = Vec::from_iter(pieces.iter().map(|piece| match piece {
            Piece::Sized(value) => Some(value.bits()),
            Piece::Unsized(..) => None,
        }));
        let widths = self.widths(slot, &stated, items.span)?;
        let parts = pieces.into_iter().zip(widths).rev().map(|(piece, bits)| match piece {
            Piece::Sized(value) => Some(value),
            Piece::Unsized(number, span) => self.constant(number, bits, span),
        });
        Some(Expr::concat(parts.collect::<Option<Vec<_>>>()?))
    }

    fn piece<'i>(&mut self, slot: &Slot, item: &'i Located<Item<'_>>) -> Option<Piece<'i>> {
        let (word, help) = match &item.value {
            Item::Term(Term::Number(number @ Number { bits: None, .. })) => {
                return Some(Piece::Unsized(number, item.span));
            }
            Item::Term(term) => return self.value(term, item.span).map(Piece::Sized),
            Item::Open => ("`open`", "tie it off with a number, such as 0"),
            Item::Absent => ("`none`", "write a number, such as 0"),
            Item::Export => ("`export`", "only a whole port of the module can be exported"),
            Item::Wire(_) => ("`{wire}`", "an output declares a wire; to read it, write its name"),
        };
        let message = format!("{} needs a value, so it cannot take {word} here", slot.title);
        self.errors.add(Code::JoinDirection, item.span, message, help);
        None
    }

    fn value(&mut self, term: &Term<'_>, span: Span) -> Option<Expr> {
        let mut bits = |terms: &[Term<'_>]| {
            terms.iter().map(|term| self.single_bit(term, span)).collect::<Option<Vec<_>>>()
        };
        match term {
            Term::All(operands) => bits(operands).map(Expr::all),
            Term::Any(operands) => bits(operands).map(Expr::any),
            Term::Not(operand) => self.single_bit(operand, span).map(|bit| !bit),
            Term::Number(number) => self.constant(number, number.bits.unwrap_or(1), span),
            Term::Path(path) => self.read(path, span),
        }
    }

    fn single_bit(&mut self, term: &Term<'_>, span: Span) -> Option<Expr> {
        let value = self.value(term, span)?;
        if value.bits() != 1 {
            let message = format!(
                "`~`, `&` and `|` take single bits, and an operand here has {}",
                value.bits()
            );
            self.errors.add(Code::JoinWidth, span, message, "select one bit with `[index]`");
            return None;
        }
        Some(value)
    }

    fn constant(&mut self, number: &Number, bits: u32, span: Span) -> Option<Expr> {
        let Some(value) = number.in_bits(bits) else {
            let number = quoted(&number.value.to_string());
            let message = format!("{number} does not fit {}", counted(bits, "bit"));
            self.errors.add(Code::ValueDoesNotFit, span, message, "use a smaller number");
            return None;
        };
        Some(match (bits, value.bits()) {
            (1, _) => Expr::binary(bits, value),
            (_, ..=32) => Expr::decimal(bits, value),
            _ => Expr::hex(bits, value),
        })
    }

    fn read(&mut self, path: &Path<'_>, span: Span) -> Option<Expr> {
        let part = self.look_up(path, span)?;
        let net = &mut self.nets.all[part.net];
        if net.driver == Driver::Module {
            let message = format!("the shell reads `{}`, so an output must drive it", net.name);
            let help =
                "to use an output twice, join it to `{wire: NAME}`, and read that wire in `assign`";
            self.errors.add(Code::JoinDirection, span, message, help);
            return None;
        }
        let (end, _) = net.joined.entry(part.bits.start).or_insert((0, span));
        *end = part.bits.end.max(*end);
        let value = net.signal.select(part.bits);
        if !self.gated.contains(&net.signal) {
            return Some(value);
        }
        let reset = self.read(&Path { text: RESET, name: RESET, selects: Vec::new() }, span)?;
        Some(value.and(reset))
    }
}
