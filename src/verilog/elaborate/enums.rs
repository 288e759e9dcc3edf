//! Enums: their names and values, and their methods.

use super::paths::Path;
use super::scope::{Pending, ScopeId, Symbol};
use super::typed::Typed;
use super::types::{Range, Shape, Type};
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::{Expr, Statement};
use crate::verilog::logic::{Binary, Bits};

/// The numbers of `name[3]` or `name[2:4]`, which are always literals.
fn numbers(enumerator: Node<'_>) -> Option<Range> {
    let bounds = enumerator.find(SyntaxKind::Dim)?.children();
    let bounds = bounds.map(|bound| super::literals::literal(bound).ok()?.finished().fixed());
    match bounds.collect::<Option<Vec<_>>>()?[..] {
        [count] if count > 0 => Some(Range { left: 0, right: count - 1 }),
        [left, right] if left.min(right) >= 0 => Some(Range { left, right }),
        _ => None,
    }
}

impl<'a> Elaborator<'a> {
    /// The enumerator with this name, if a range like `S[3]` in the scope declares it.
    pub(super) fn ranged_enumerator(&self, scope: ScopeId, name: &str) -> Option<Pending<'a>> {
        self.scopes[scope].name_ranges.iter().find_map(|&(enumerator, enumeration)| {
            let digits = name.strip_prefix(enumerator.name()?)?;
            let number =
                digits.parse::<i64>().ok().filter(|number| number.to_string() == digits)?;
            let range = numbers(enumerator)
                .filter(|range| (range.low()..=range.left.max(range.right)).contains(&number))?;
            let before = enumeration
                .all(SyntaxKind::Declarator)
                .take_while(|each| each.key() != enumerator.key());
            let before: u64 = before
                .map(|each| numbers(each).map_or(1, Range::count))
                .fold(0, u64::saturating_add);
            Some(Pending::RangedEnumerator(
                enumeration,
                before.saturating_add(number.abs_diff(range.left)) as usize,
            ))
        })
    }

    /// Resolves an enum type, and gives each of its names a value.
    pub(super) fn enumeration(&mut self, node: Node<'a>) -> Result<Type> {
        let key = (self.context.scope, node.key());
        if let Some(known) = self.enums.get(&key) {
            return Ok(known.clone());
        }
        let base =
            node.find(SyntaxKind::DataType).map_or(Ok(Type::INT), |base| self.data_type(base))?;
        if !base.is_integral() {
            return Err(node.at().error("an enum's type must be packed"));
        }
        let (mut named, mut values) = (Vec::new(), Vec::<Bits>::new());
        let mut next = Bits::number(base.width(), 0);
        for enumerator in node.all(SyntaxKind::Declarator) {
            if let Some(value) = enumerator.after("=") {
                let value = self.assigned(value, &base)?;
                next = self.evaluate(&value, enumerator.at())?;
            }
            let mut count = 1;
            if enumerator.find(SyntaxKind::Dim).is_some() {
                count = numbers(enumerator).ok_or_else(|| enumerator.unsupported())?.count();
            } else {
                // Define it now, since the value of a later name may refer to it.
                let name = enumerator.name().unwrap_or_default();
                self.scope_mut().symbols.insert(name, Symbol::Constant(base.clone(), next.clone()));
                named.push((name, next.clone()));
            }
            self.spend(count.saturating_mul(1 + base.bits / 64), enumerator.at())?;
            for _ in 0..count {
                let after = Binary::Add.of(&next, &Bits::number(base.width(), 1), base.width());
                values.push(std::mem::replace(&mut next, after));
            }
        }
        let ty = Type {
            shape: Shape::Enum {
                base: base.clone().into(),
                values: values.into(),
                names: named.iter().map(|&(name, _)| name.into()).collect(),
                name: None,
            },
            ..base
        };
        for (name, value) in named {
            self.scope_mut().symbols.insert(name, Symbol::Constant(ty.clone(), value));
        }
        self.enums.insert(key, ty.clone());
        Ok(ty)
    }

    /// `steps` is how far `next` and `prev` go.
    pub(super) fn enum_method(
        &mut self,
        path: Path,
        name: &str,
        steps: u32,
        node: Node<'a>,
    ) -> Result<Typed> {
        let (ty, unknown) =
            (path.ty.clone(), || node.at().unsupported(format!("the method `{name}`")));
        let Shape::Enum { values, .. } = &ty.shape else { return Err(unknown()) };
        let count = values.len();
        let value = |index: usize| {
            Expr::from(values.get(index % count.max(1)).cloned().unwrap_or(ty.default_value()))
        };
        let ahead = match name {
            "num" => return Ok(Typed::int(count as i64)),
            "first" => return Ok(Typed::new(ty.clone(), value(0))),
            "last" => return Ok(Typed::new(ty.clone(), value(count.saturating_sub(1)))),
            "next" => steps as usize,
            "prev" => count - steps as usize % count.max(1),
            _ => return Err(unknown()),
        };
        self.spend(8 * count as u64, node.at())?;
        let mut before = Vec::new();
        let current = self.read(path)?.finished();
        let current = self.shared(current, &mut before, node.at());
        let result = self.temporary(ty.width(), node.at());
        let branch = |index| {
            let is_current = current.clone().binary(Binary::Identical, value(index), 1);
            (is_current, vec![self.design.set(result, value(index + ahead))])
        };
        let otherwise = vec![self.design.set(result, ty.default_value().into())];
        before.push(Statement::If { branches: (0..count).map(branch).collect(), otherwise });
        Ok(Typed::new(ty.clone(), Expr::after(before, self.design.read(result))))
    }
}
