//! Resolves the syntax of a data type into a [`Type`].

use super::declare::declared_in;
use super::references::Reference;
use super::scope::Symbol;
use super::types::{Member, Range, Shape, Type, builtin, checked_width};
use super::{Elaborator, Node, Result, SyntaxKind};

impl<'a> Elaborator<'a> {
    pub(super) fn data_type(&mut self, node: Node<'a>) -> Result<Type> {
        self.nested(node, |this| {
            let base = match node.word() {
                "" | "signed" | "unsigned" => Type::LOGIC,
                "enum" => this.enumeration(node)?,
                "struct" | "union" => this.structure(node)?,
                "type" => this.type_of(node.child(0)?)?,
                word => match builtin(word) {
                    Some(ty) => ty,
                    None => this.type_name(node)?,
                },
            };
            let mut ty = this.with_dimensions(base, node, true)?;
            ty.is_signed = node.has("signed") || ty.is_signed && !node.has("unsigned");
            Ok(ty)
        })
    }

    fn type_name(&mut self, node: Node<'a>) -> Result<Type> {
        let names = Vec::from_iter(node.identifiers());
        let symbol = match names[..] {
            _ if node.find(SyntaxKind::ParamList).is_some() => return Err(node.unsupported()),
            [interface, name] if node.has(".") => match self.lookup(interface, node)? {
                Symbol::Scope(scope) => self.symbol(scope, name, node)?,
                _ => return Err(node.unsupported()),
            },
            [name] if node.has("$unit") => self.lookup_in("$unit", name, node)?,
            [name] => self.lookup(name, node)?,
            [package, name] => self.lookup_in(package, name, node)?,
            _ => return Err(node.at().unsupported(format!("the type {}", node.excerpt()))),
        };
        match symbol {
            Symbol::Type(ty) => Ok(ty),
            _ => Err(node.at().error(format!("{} is not a type", node.excerpt()))),
        }
    }

    /// A type in the position of an expression, such as the value of a type parameter.
    pub(super) fn named_type(&mut self, node: Node<'a>) -> Result<Type> {
        match self.reference(node)? {
            Reference::Symbol(Symbol::Type(ty)) => Ok(ty),
            _ => Err(node.at().error(format!("{} is not a type", node.excerpt()))),
        }
    }

    /// The type of an expression, or the type that the node names.
    pub(super) fn type_of(&mut self, node: Node<'a>) -> Result<Type> {
        match self.reference(node)? {
            Reference::Symbol(Symbol::Type(ty)) => Ok(ty),
            other => Ok(self.path_of(other, node)?.ty),
        }
    }

    /// `[left:right]`, or `[size]` where that is allowed.
    pub(super) fn range(&mut self, dimension: Node<'a>, takes_size: bool) -> Result<Range> {
        let bounds = Vec::from_iter(dimension.children());
        match bounds[..] {
            [left, right] if dimension.has(":") => self.range_between(left, right),
            [size] if takes_size && !dimension.has("$") && size.kind() != SyntaxKind::DataType => {
                match self.integer(size)? {
                    size @ 1.. => Ok(Range { left: 0, right: size - 1 }),
                    _ => Err(size.at().error("an array needs at least one element")),
                }
            }
            _ if takes_size => Err(dimension.at().unsupported("an array whose size is not fixed")),
            _ => Err(dimension.at().error("a packed range needs two bounds, as in `[7:0]`")),
        }
    }

    pub(super) fn range_between(&mut self, left: Node<'a>, right: Node<'a>) -> Result<Range> {
        Ok(Range { left: self.bound(left)?, right: self.bound(right)? })
    }

    /// Tools read a bound as a signed 32-bit number, so `[N-1:0]` is `[-1:0]` even when `N` is an
    /// unsigned 0.
    fn bound(&mut self, node: Node<'a>) -> Result<i64> {
        let value = self.integer(node)?;
        let fits = (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&value);
        fits.then_some(i64::from(value as i32))
            .ok_or_else(|| node.at().unsupported("a bound of over 32 bits"))
    }

    /// Wraps `ty` in each of the dimensions that `node` has.
    pub(super) fn with_dimensions(
        &mut self,
        mut ty: Type,
        node: Node<'a>,
        is_packed: bool,
    ) -> Result<Type> {
        const MAX_DIMENSIONS: usize = 64;
        for (count, dimension) in node.all(SyntaxKind::Dim).rev().enumerate() {
            if count >= MAX_DIMENSIONS {
                return Err(dimension
                    .at()
                    .unsupported(format!("over {MAX_DIMENSIONS} dimensions")));
            }
            if is_packed && !ty.is_integral() {
                return Err(dimension.at().error("only a packed type can have a packed range"));
            }
            ty = ty.array(self.range(dimension, !is_packed)?, is_packed);
            if is_packed {
                ty.checked_width(dimension.at())?;
            }
        }
        Ok(ty)
    }

    fn structure(&mut self, node: Node<'a>) -> Result<Type> {
        let (is_union, is_packed) = (node.has("union"), node.has("packed"));
        if node.has("tagged") || is_union && !is_packed {
            return Err(node.at().unsupported("a union that is tagged or not packed"));
        }
        let mut members = Vec::new();
        for declared in node.all(SyntaxKind::DataDecl).flat_map(declared_in) {
            let (ty, declarator) = (self.declared_type(declared)?, declared.declarator);
            if declarator.has("=") {
                return Err(declarator.at().unsupported("a member's default value"));
            }
            if is_packed && !ty.is_integral() {
                return Err(declarator.at().error("a packed type can have only packed members"));
            }
            members.push(Member { name: declarator.name().unwrap_or_default().into(), ty, low: 0 });
        }
        let mut bits = 0;
        for member in members.iter_mut().rev() {
            member.low = if is_union { 0 } else { bits };
            let top = u64::from(member.low).saturating_add(member.ty.bits);
            bits = bits.max(checked_width(top, node.at())?);
        }
        if bits == 0 {
            return Err(node.at().error("this has no members"));
        }
        let is_four_state = members.iter().any(|member| member.ty.is_four_state);
        Ok(Type::of(
            bits.into(),
            false,
            is_four_state,
            Shape::Struct { name: None, members: members.into(), is_packed },
        ))
    }
}
