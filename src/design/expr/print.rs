//! The one printer of expressions. It decides the parentheses, and where a line may break.

use std::fmt::{self, Write};

use super::{Binary, Expr, Literal, Radix, Signal, Unary};

/// Text that stays on one line.
pub struct Token {
    pub gap: Gap,
    pub text: String,
}

/// The space before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The first token has none.
    None,
    AfterComma,
    /// Before `&&` or `||`.
    BeforeTerm,
    /// Before any other operator.
    BeforeOperator,
}

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Choice,
    /// Verilog ranks `&&` above `||`, but a reader should not need to know that.
    Logic,
    Bitwise,
    Comparison,
    Shift,
    Operand,
}

impl Binary {
    fn spelling(self) -> (&'static str, Precedence) {
        match self {
            Self::Or => ("||", Precedence::Logic),
            Self::And => ("&&", Precedence::Logic),
            Self::BitOr => ("|", Precedence::Bitwise),
            Self::BitAnd => ("&", Precedence::Bitwise),
            Self::NotEqual => ("!=", Precedence::Comparison),
            Self::Equal => ("==", Precedence::Comparison),
            Self::ShiftRight => (">>", Precedence::Shift),
        }
    }
}

impl Expr {
    pub fn tokens(&self) -> Vec<Token> {
        let mut printer = Printer { tokens: Vec::new(), gap: Some(Gap::None) };
        printer.expr(self);
        printer.tokens
    }

    fn precedence(&self) -> Precedence {
        match self {
            Self::Choice(_) => Precedence::Choice,
            Self::Binary(operator, _) => operator.spelling().1,
            Self::Signal(_)
            | Self::Select(..)
            | Self::Literal(_)
            | Self::Integer(_)
            | Self::Constant(_)
            | Self::Open
            | Self::Concat(_)
            | Self::Repeat(..)
            | Self::Unary(..) => Precedence::Operand,
        }
    }
}

struct Printer {
    tokens: Vec<Token>,
    /// Set when the next text starts a new token.
    gap: Option<Gap>,
}

impl Printer {
    fn write(&mut self, text: impl fmt::Display) {
        match (self.gap.take(), self.tokens.last_mut()) {
            (None, Some(token)) => write!(token.text, "{text}").expect("a string takes any text"),
            (gap, _) => {
                self.tokens.push(Token { gap: gap.unwrap_or(Gap::None), text: text.to_string() });
            }
        }
    }

    fn operator(&mut self, gap: Gap, spelling: &str) {
        self.gap = Some(gap);
        self.write(format_args!("{spelling} "));
    }

    /// In parentheses, unless it holds together more tightly than what surrounds it.
    fn operand(&mut self, operand: &Expr, around: Precedence) {
        if operand.precedence() > around {
            return self.expr(operand);
        }
        self.write("(");
        self.expr(operand);
        self.write(")");
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Signal(_) | Expr::Select(..) | Expr::Literal(_) => self.write(expr),
            Expr::Integer(value) => self.write(value),
            Expr::Constant(text) => self.write(text),
            Expr::Open => self.write(""),
            Expr::Concat(parts) => {
                self.write("{");
                for (index, part) in parts.iter().rev().enumerate() {
                    if index > 0 {
                        self.write(",");
                        self.gap = Some(Gap::AfterComma);
                    }
                    self.operand(part, Precedence::Choice);
                }
                self.write("}");
            }
            Expr::Repeat(count, part) => {
                self.write(format_args!("{{{count}{{"));
                self.expr(part);
                self.write("}}");
            }
            Expr::Unary(operator, operand) => {
                self.write(match operator {
                    Unary::Not => "!",
                    Unary::Invert => "~",
                    Unary::AnyBit => "|",
                });
                // Verilog-2001 takes no operator straight after another.
                if matches!(**operand, Expr::Unary(..)) {
                    return self.operand(operand, Precedence::Operand);
                }
                self.operand(operand, Precedence::Shift);
            }
            Expr::Binary(operator, operands) => {
                let (spelling, precedence) = operator.spelling();
                let is_logic = precedence == Precedence::Logic;
                for (index, operand) in operands.iter().enumerate() {
                    if index > 0 {
                        let gap = if is_logic { Gap::BeforeTerm } else { Gap::BeforeOperator };
                        self.operator(gap, spelling);
                    }
                    self.operand(operand, precedence);
                }
            }
            Expr::Choice(parts) => {
                let [condition, when_high, when_low] = &**parts;
                self.operand(condition, Precedence::Comparison);
                for (spelling, value) in [("?", when_high), (":", when_low)] {
                    self.operator(Gap::BeforeOperator, spelling);
                    self.operand(value, Precedence::Comparison);
                }
            }
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Most expressions in a large design are one of the first three, which need no tokens.
        match self {
            Self::Signal(signal) => signal.fmt(f),
            Self::Literal(literal) => literal.fmt(f),
            Self::Select(signal, bits) => match bits.len() {
                1 => write!(f, "{signal}[{}]", bits.start),
                _ => write!(f, "{signal}[{}:{}]", bits.end - 1, bits.start),
            },
            _ => self.tokens().iter().try_for_each(|Token { gap, text }| {
                write!(f, "{}{text}", if *gap == Gap::None { "" } else { " " })
            }),
        }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bits, value, radix } = self;
        match radix {
            Radix::Binary => write!(f, "{bits}'b{value:b}"),
            Radix::Decimal => write!(f, "{bits}'d{value}"),
            Radix::Hex => {
                write!(f, "{bits}'h{value:0digits$x}", digits = bits.div_ceil(4) as usize)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Expr, Signal};

    #[test]
    fn an_expression_prints_with_the_parentheses_that_it_needs_and_knows_its_width() {
        let [a, b, c] = ["a", "b", "c"].map(|name| Expr::from(Signal::bit(name)));
        let word = Signal::new("word", 12);
        let cases = [
            (Expr::any([a.clone(), b.clone().and(&c)]), "a || (b && c)", 1),
            (Expr::any([&a, &b]).and(&c), "(a || b) && c", 1),
            (a.clone().and(b.clone().and(&c)).and(Expr::high()), "a && b && c", 1),
            (!a.clone().and(&b), "!(a && b)", 1),
            (!!a.clone(), "!(!a)", 1),
            (a.clone().bit_and(&b).bit_or(&c).equals(&a), "((a & b) | c) == a", 1),
            (word.select(0..4).any_bit().and(word.select_bit(5)), "|word[3:0] && word[5]", 1),
            (Expr::all([Expr::high()]), "1'b1", 1),
            (word.select(4..8).equals(Expr::hex(4, 3u8)).and(&a), "word[7:4] == 4'h3 && a", 1),
            (word.select(0..12).zero_extended(16), "{4'd0, word}", 16),
            (Expr::concat([word.select(3..4), Expr::hex(9, 5u8)]), "{9'h005, word[3]}", 10),
            (Expr::concat([a.clone().choose(&b, &c), a.clone()]), "{a, (a ? b : c)}", 2),
            (
                Expr::high().repeated(4).shifted_right(word.select(0..2).zero_unless(&a)),
                "{4{1'b1}} >> (a ? word[1:0] : 2'd0)",
                4,
            ),
        ];
        for (expr, text, bits) in cases {
            assert_eq!((expr.to_string().as_str(), expr.bits()), (text, bits));
        }
    }
}
