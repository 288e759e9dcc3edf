//! `defparam`. It is refused if its parameter's value has already been used.

use super::scope::ScopeId;
use super::{Elaborator, Node, Result, SyntaxKind};

/// A value for a parameter, with the scope that it is written in.
pub type Defparam<'a> = (ScopeId, Node<'a>);

impl<'a> Elaborator<'a> {
    pub(super) fn collect_defparams(&mut self, item: Node<'a>) -> Result<()> {
        let parts =
            Vec::from_iter(item.children().filter(|_| item.kind() == SyntaxKind::ParamDecl));
        for pair in parts.chunks_exact(2) {
            let name = self.full_name_of(pair[0])?;
            if self.applied_defparams.contains(&name) {
                return Err(pair[0].at().unsupported("a second `defparam` for one parameter"));
            }
            self.defparams.insert(name, (self.context.scope, pair[1]));
        }
        Ok(())
    }

    /// The hierarchical name of a `defparam`'s target, found without elaborating the instances on
    /// its path.
    fn full_name_of(&mut self, node: Node<'a>) -> Result<String> {
        let name = node.name().unwrap_or_default();
        Ok(match node.kind() {
            SyntaxKind::MemberExpr => format!("{}.{name}", self.full_name_of(node.child(0)?)?),
            SyntaxKind::SelectExpr => {
                format!("{}[{}]", self.full_name_of(node.child(0)?)?, self.integer(node.child(1)?)?)
            }
            _ => match self.declaring_scope(self.context.scope, name)? {
                Some(declarer) => format!("{}.{name}", self.full_name(declarer)),
                None => name.into(),
            },
        })
    }

    /// The `defparam`, if any, for a parameter of the current scope.
    pub(super) fn defparam(&mut self, name: &str) -> Option<Defparam<'a>> {
        if self.defparams.is_empty() {
            return None;
        }
        let name = format!("{}.{name}", self.full_name(self.context.scope));
        let found = self.defparams.get(&name).copied();
        self.applied_defparams.extend(found.map(|_| name));
        found
    }

    /// Fails if a `defparam` had no effect. One for a parameter that is never used does no harm.
    pub(super) fn require_defparams_applied(&self) -> Result<()> {
        let mut unused = self.defparams.clone();
        unused.retain(|name, _| !self.applied_defparams.contains(name));
        for (id, scope) in self.scopes.iter().enumerate() {
            if unused.is_empty() {
                break;
            }
            let is_pending =
                |name: &&&str| matches!(scope.symbols.get(**name), Some(super::Symbol::Pending(_)));
            for name in scope.parameters.iter().filter(is_pending) {
                unused.remove(&format!("{}.{name}", self.full_name(id)));
            }
        }
        match unused.into_iter().min_by(|a, b| a.0.cmp(&b.0)) {
            Some((name, (_, value))) => Err(value.at().unsupported(format!(
                "this `defparam`: `{name}` is not a parameter, or its value has already been used"
            ))),
            None => Ok(()),
        }
    }
}
