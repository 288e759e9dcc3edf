//! Resolves names, including hierarchical names, members and selects.

use super::paths::Path;
use super::scope::Symbol;
use super::types::{Shape, builtin};
use super::{Elaborator, Node, Result, SyntaxKind};

pub enum Reference<'a> {
    Symbol(Symbol<'a>),
    Path(Path),
}

impl<'a> Elaborator<'a> {
    /// Resolves any expression or type.
    pub(super) fn reference(&mut self, node: Node<'a>) -> Result<Reference<'a>> {
        use SyntaxKind::*;
        let name = || node.identifiers().next().ok_or_else(|| node.unsupported());
        let symbol = match node.kind() {
            DataType => Symbol::Type(self.data_type(node)?),
            TypeExpr => Symbol::Type(self.data_type(node.child(0)?)?),
            NameExpr if node.has("type") => Symbol::Type(self.type_of(node.child(0)?)?),
            NameExpr if node.words().count() > 1 => return self.dotted_name(node),
            NameExpr if node.children().next().is_some() => return Err(node.unsupported()),
            NameExpr if !node.word().starts_with('$') => match builtin(node.word()) {
                Some(ty) => Symbol::Type(ty),
                None => self.lookup(name()?, node)?,
            },
            ScopedExpr => {
                let package = node.child(0)?;
                self.lookup_in(package.name().unwrap_or(package.word()), name()?, node)?
            }
            MemberExpr => {
                let whole = self.nested(node, |this| this.head(node.child(0)?))?;
                return self.member(whole, name()?, node);
            }
            SelectExpr => return self.nested(node, |this| this.selection(node)),
            _ => return Ok(Reference::Path(Path::value(self.typed(node)?, node.at()))),
        };
        match symbol {
            // An argument of a property.
            Symbol::Sequence(scope, actual)
                if !matches!(actual.kind(), PropertyDecl | SequenceDecl) =>
            {
                self.within(scope, |this| this.nested(node, |this| this.reference(actual)))
            }
            _ => Ok(Reference::Symbol(symbol)),
        }
    }

    /// Resolves the part before a dot or a bracket, which may name an enclosing instance.
    pub(super) fn head(&mut self, node: Node<'a>) -> Result<Reference<'a>> {
        match node.name().filter(|_| node.kind() == SyntaxKind::NameExpr) {
            Some(name) if self.declaring_scope(self.context.scope, name)?.is_none() => {
                self.lookup_upwards(name, node).map(Reference::Symbol)
            }
            _ => self.reference(node),
        }
    }

    /// After `@` or `#`, the parser leaves a hierarchical name as a flat list of tokens.
    fn dotted_name(&mut self, node: Node<'a>) -> Result<Reference<'a>> {
        if node.has("[") || node.has("::") {
            return Err(node.unsupported());
        }
        self.chain(node.identifiers(), node)
    }

    /// Resolves a name like `a.b.c`.
    pub(super) fn chain(
        &mut self,
        mut names: impl Iterator<Item = &'a str>,
        node: Node<'a>,
    ) -> Result<Reference<'a>> {
        let first = names.next().ok_or_else(|| node.unsupported())?;
        let first = Reference::Symbol(self.lookup_upwards(first, node)?);
        names.try_fold(first, |whole, name| self.member(whole, name, node))
    }

    pub(super) fn member(
        &mut self,
        whole: Reference<'a>,
        name: &'a str,
        node: Node<'a>,
    ) -> Result<Reference<'a>> {
        if let Reference::Symbol(Symbol::Scope(scope)) = whole {
            return self.symbol(scope, name, node).map(Reference::Symbol);
        }
        let path = self.path_of(whole, node)?;
        let missing = || node.at().error(format!("this has no member `{name}`"));
        match &path.ty.shape {
            Shape::Struct { members, .. } => {
                self.spend(members.len() as u64 / 32, node.at())?;
                let member =
                    members.iter().find(|member| member.name == name).ok_or_else(missing)?.clone();
                Ok(Reference::Path(path.member(member)))
            }
            Shape::Enum { .. } => {
                Ok(Reference::Path(Path::value(self.enum_method(path, name, 1, node)?, node.at())))
            }
            Shape::Array { .. } | Shape::Text => {
                Err(node.at().unsupported(format!("the method `{name}`")))
            }
            _ => Err(missing()),
        }
    }

    fn selection(&mut self, node: Node<'a>) -> Result<Reference<'a>> {
        let (first, second) = (node.child(1)?, node.children().nth(2));
        match (self.head(node.child(0)?)?, second) {
            (Reference::Symbol(Symbol::Scopes(scopes)), None) => {
                let wanted = self.integer(first)?;
                // The indexes are usually consecutive, so try that position first.
                let guess =
                    scopes.first().and_then(|first| scopes.get(wanted.abs_diff(first.0) as usize));
                let found =
                    guess.into_iter().chain(scopes.iter()).find(|(index, _)| *index == wanted);
                let missing =
                    || node.at().error(format!("there is no block or instance {wanted} here"));
                Ok(Reference::Symbol(Symbol::Scope(found.ok_or_else(missing)?.1)))
            }
            (Reference::Symbol(Symbol::Type(ty)), Some(right))
                if node.has(":") && ty.is_integral() =>
            {
                // A further range would nest inside the earlier ones, which this cannot express.
                if node.child(0)?.kind() == SyntaxKind::SelectExpr {
                    return Err(node.unsupported());
                }
                let ty = ty.array(self.range_between(first, right)?, true);
                ty.checked_width(node.at())?;
                Ok(Reference::Symbol(Symbol::Type(ty)))
            }
            (whole, _) => {
                let path = self.path_of(whole, node)?;
                self.select(path, node).map(Reference::Path)
            }
        }
    }

    pub(super) fn path_of(&mut self, reference: Reference<'a>, node: Node<'a>) -> Result<Path> {
        match reference {
            Reference::Path(path) => Ok(path),
            Reference::Symbol(Symbol::Signal(signal)) => Ok(Path::signal(signal, node.at())),
            Reference::Symbol(Symbol::Constant(ty, bits)) => {
                self.spend(ty.bits / 4096, node.at())?;
                Ok(Path::value(super::typed::Typed::new(ty, bits.into()), node.at()))
            }
            Reference::Symbol(Symbol::Subroutine(id)) => {
                Ok(Path::value(self.call_value(id, &[], node)?, node.at()))
            }
            Reference::Symbol(_) => {
                Err(node.at().error(format!("{} is not a value", node.excerpt())))
            }
        }
    }
}
