//! System functions.

use super::typed::Typed;
use super::types::{Range, Shape, Type};
use super::{Elaborator, Node, Result};
use crate::verilog::ir::{Expr, ExprKind};
use crate::verilog::logic::{Binary, Bits, RealBinary, RealUnary, Unary, Word};

fn integer(value: Expr) -> Typed {
    Typed::new(Type::vector(32, true), value)
}

/// A type's dimensions, outermost first, and whether each is unpacked.
fn dimensions(ty: &Type) -> Vec<(Range, bool)> {
    let (mut found, mut ty) = (Vec::new(), ty.clone());
    while let Some((element, range)) = ty.dimension().filter(|_| !matches!(ty.shape, Shape::Scalar))
    {
        found.push((range, ty.is_unpacked()));
        ty = element;
    }
    found
}

impl<'a> Elaborator<'a> {
    pub(super) fn system_function(
        &mut self,
        callee: Node<'a>,
        given: &[Option<Node<'a>>],
        node: Node<'a>,
    ) -> Result<Typed> {
        let (name, unknown) = (callee.word(), || {
            node.at().unsupported(format!("`{}` with these arguments", callee.word()))
        });
        let arguments = given.iter().map(|argument| argument.ok_or_else(unknown)?.child(0));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let time = || {
            let unit = Bits::real(node.settings().femtoseconds).into();
            Expr { width: 64, kind: ExprKind::Time }.with(Binary::Real(RealBinary::Divide), unit)
        };
        let random = Expr { width: 32, kind: ExprKind::Random };
        Ok(match (name, &arguments[..]) {
            ("$signed" | "$unsigned", &[value]) => {
                self.integral(value)?.with_sign(name == "$signed")
            }
            ("$bits", &[value]) => Typed::int(self.type_of(value)?.bits as i64),
            ("$clog2", &[value]) => {
                let value = match self.numeric(value)? {
                    real if real.ty.is_real() => {
                        Expr::number(64, self.integer(value)?.try_into().map_err(|_| unknown())?)
                    }
                    other => other.finished(),
                };
                integer(value.unary(Unary::Clog2, 32))
            }
            ("$countones" | "$onehot" | "$onehot0", &[value]) => {
                let count = self.typed(value)?.finished().unary(Unary::CountOnes, 32);
                match name {
                    "$countones" => integer(count),
                    "$onehot" => Typed::unsigned(count.is(1)),
                    _ => Typed::unsigned(count.binary(
                        Binary::Less { is_signed: false },
                        Expr::number(32, 2),
                        1,
                    )),
                }
            }
            ("$countbits", &[value, ref states @ ..]) if !states.is_empty() => {
                self.count_bits(value, states)?
            }
            ("$isunknown", &[value]) => {
                Typed::unsigned(self.typed(value)?.finished().has_unknown())
            }
            ("$dimensions" | "$unpacked_dimensions", &[value]) => {
                let all = dimensions(&self.type_of(value)?);
                Typed::int(
                    all.iter()
                        .filter(|(_, is_unpacked)| *is_unpacked || name == "$dimensions")
                        .count() as i64,
                )
            }
            (
                "$size" | "$left" | "$right" | "$low" | "$high" | "$increment",
                &[value, ref which @ ..],
            ) => self.array_query(name, value, which.first().copied())?,
            ("$itor", &[value]) => match self.numeric(value)? {
                real if real.ty.is_real() => Typed::new(
                    Type::REAL,
                    integer(real.finished().unary(Unary::FromReal, 32)).real(),
                ),
                other => Typed::new(Type::REAL, other.real()),
            },
            ("$rtoi", &[value]) => {
                let whole = self.numeric(value)?.real().unary(Unary::Real(RealUnary::TRUNCATE), 64);
                integer(whole.unary(Unary::FromReal, 32))
            }
            ("$realtobits", &[value]) => Typed::unsigned(self.numeric(value)?.real()),
            ("$bitstoreal", &[value]) => {
                Typed::new(Type::REAL, self.assigned(value, &Type::vector(64, false))?)
            }
            ("$pow" | "$atan2" | "$hypot", &[a, b]) => {
                let operator = match name {
                    "$pow" => RealBinary::Power,
                    "$atan2" => RealBinary::Atan2,
                    _ => RealBinary::Hypot,
                };
                Typed::new(
                    Type::REAL,
                    self.numeric(a)?.real().with(Binary::Real(operator), self.numeric(b)?.real()),
                )
            }
            ("$realtime", []) => Typed::new(Type::REAL, time()),
            ("$time", []) => Typed::unsigned(time().unary(Unary::FromReal, 64)),
            ("$stime", []) => Typed::unsigned(time().unary(Unary::FromReal, 32)),
            ("$random", []) => integer(random),
            ("$urandom", []) => Typed::unsigned(random),
            ("$urandom_range", &[most, ref least @ ..]) if least.len() < 2 => {
                let bounds = [
                    self.integer(most)?,
                    least.first().map_or(Ok(0), |&least| self.integer(least))?,
                ]
                .map(|bound| u64::from(bound as u32));
                let (least, count) = (bounds[0].min(bounds[1]), bounds[0].abs_diff(bounds[1]) + 1);
                let offset = random
                    .resized(64, false)
                    .with(Binary::Remainder { is_signed: false }, Expr::number(64, count));
                Typed::unsigned(offset.plus(Expr::number(64, least)).slice(0, 32))
            }
            // A simulation has no command line.
            ("$test$plusargs", [_]) | ("$value$plusargs", [_, _]) => Typed::int(0),
            ("$past" | "$rose" | "$fell" | "$stable" | "$changed", &[value, ref rest @ ..]) => {
                self.sampled(name, value, rest, node)?
            }
            _ => match (RealUnary::named(name), &arguments[..]) {
                (Some(function), &[value]) => Typed::new(
                    Type::REAL,
                    self.numeric(value)?.real().unary(Unary::Real(function), 64),
                ),
                (None, _) if !matches!(name, "$random" | "$urandom") => {
                    return Err(node.at().unsupported(format!("`{name}`")));
                }
                _ => return Err(unknown()),
            },
        })
    }

    fn array_query(
        &mut self,
        name: &str,
        value: Node<'a>,
        which: Option<Node<'a>>,
    ) -> Result<Typed> {
        let which = which.map_or(Ok(1), |which| self.integer(which))?;
        let ty = self.type_of(value)?;
        let mut all = dimensions(&ty);
        all.extend(
            matches!(ty.shape, Shape::Scalar).then_some((Range { left: 0, right: 0 }, false)),
        );
        let Some(&(range, _)) =
            usize::try_from(which.saturating_sub(1)).ok().and_then(|index| all.get(index))
        else {
            return Ok(integer(Expr::filled(32, Word::X)));
        };
        Ok(Typed::int(match name {
            "$size" => range.count() as i64,
            "$left" => range.left,
            "$right" => range.right,
            "$low" => range.low(),
            "$high" => range.left.max(range.right),
            _ if range.is_ascending() => -1,
            _ => 1,
        }))
    }

    fn count_bits(&mut self, node: Node<'a>, states: &[Node<'a>]) -> Result<Typed> {
        let (mut before, value) = (Vec::new(), self.typed(node)?.finished());
        let value = self.shared(value, &mut before, node.at());
        let states = states.iter().map(|&state| {
            let state = self.assigned(state, &Type::LOGIC)?;
            self.evaluate(&state, node.at()).map(Expr::from)
        });
        let states = states.collect::<Result<Vec<_>>>()?;
        self.spend(
            u64::from(value.width) * (4 * states.len() as u64 + u64::from(value.width / 4096)),
            node.at(),
        )?;
        let counts = |bit| {
            let is = |state: &Expr| {
                value.clone().slice(bit, 1).binary(Binary::Identical, state.clone(), 1)
            };
            Expr::some(states.iter().map(is).collect())
        };
        Ok(integer(Expr::concat((0..value.width).map(counts)).unary(Unary::CountOnes, 32))
            .after(before))
    }
}
