//! The constant expressions of `#if`, macros, array lengths, enumerators and bit fields.

use crate::arithmetic::{Int, Operand, Rules};
use crate::expression::{Grammar, Node, TypeName};
use crate::types::{Type, basic_type};

/// What has been declared where a constant expression stands.
pub(super) trait Declarations {
    fn enumerator(&self, name: &str) -> Option<i64>;

    /// The type of a variable, or the one that a typedef or a `struct TAG` names.
    fn type_of(&self, _name: &str) -> Option<Type> {
        None
    }

    fn constant(&self, text: &str, rules: Rules) -> Option<Operand> {
        let grammar = Grammar {
            is_type: &|name| self.enumerator(name).is_none(),
            is_struct: &|_| true,
            has_octal: true,
        };
        self.fold(&grammar.parse(text).ok()?, rules)
    }

    fn fold(&self, node: &Node, rules: Rules) -> Option<Operand> {
        let fold = |node: &Node| self.fold(node, rules);
        let size = |ty: Type| Some(rules.operand(ty.size()? as i64, &Type::WORD));
        let result = match node {
            Node::Number(number) => *number,
            Node::Name(name) => Operand {
                value: self.enumerator(name)?,
                int: Int::Signed,
            },
            Node::Unary(operator, inner) => operator.apply(fold(inner)?)?,
            Node::Binary(operator, left, right) => operator.apply(fold(left)?, fold(right)?)?,
            Node::Conditional(parts) => {
                fold(&parts[if fold(&parts[0])?.value == 0 { 2 } else { 1 }])?
            }
            Node::Cast(name, inner) => {
                let ty = self.type_named(name)?;
                rules.operand(ty.wrap(fold(inner)?.value)?, &ty)
            }
            Node::SizeOf(inner) => size(self.type_of_part(inner)?)?,
            Node::SizeOfType(name) => size(self.type_named(name)?)?,
            _ => return None,
        };
        Some(match rules {
            Rules::C => result,
            Rules::Unbounded => Operand::unbounded(result.value),
        })
    }

    fn type_named(&self, name: &TypeName) -> Option<Type> {
        let base = self
            .type_of(&name.base)
            .or_else(|| basic_type(&name.base))?;
        Some(base.behind_pointers(name.pointers))
    }

    /// The type of a variable or an element, which is what `sizeof` is commonly given.
    fn type_of_part(&self, node: &Node) -> Option<Type> {
        match node {
            Node::Name(name) => self.type_of(name),
            Node::Index(whole, _) | Node::Dereference(whole) => {
                self.type_of_part(whole)?.element().cloned()
            }
            _ => None,
        }
    }
}
