//! The constant expressions of array lengths, enumerators and bit fields.

use tree_sitter::Node;

use super::declarations::{Reader, children};
use crate::expression::{Operator, Unary};
use crate::types::Type;

impl<'a> Reader<'a> {
    pub(super) fn constant(&mut self, node: Node<'a>) -> Option<i64> {
        self.nested(|reader| {
            let field = |name| node.child_by_field_name(name);
            let operator = field("operator").map(|operator| reader.text(operator));
            match node.kind() {
                "number_literal" => reader.text(node).parse().ok(),
                "identifier" => reader.enumerators.get(reader.text(node)).copied(),
                "parenthesized_expression" => reader.constant(*children(node).first()?),
                "cast_expression" => {
                    let ty = reader.type_of(field("type")?)?;
                    ty.wrap(reader.constant(field("value")?)?)
                }
                "unary_expression" => {
                    Some(Unary::parse(operator?)?.apply(reader.constant(field("argument")?)?))
                }
                "binary_expression" => {
                    let (left, right) = (field("left")?, field("right")?);
                    Operator::parse(operator?)?
                        .apply(reader.constant(left)?, reader.constant(right)?)
                }
                "conditional_expression" => match reader.constant(field("condition")?)? {
                    0 => reader.constant(field("alternative")?),
                    _ => reader.constant(field("consequence")?),
                },
                "sizeof_expression" => {
                    let ty = reader.type_of(field("type").or(field("value"))?)?;
                    ty.size().map(|size| size as i64)
                }
                _ => None,
            }
        })
    }

    /// The type that a type's name or a variable has, as far as `sizeof` is commonly given.
    fn type_of(&mut self, node: Node<'a>) -> Option<Type> {
        self.nested(|reader| {
            let field = |name| node.child_by_field_name(name);
            match node.kind() {
                "type_descriptor" => {
                    let base = reader.specifier(field("type")?, None)?;
                    Some(reader.declarator(field("declarator"), base).ty)
                }
                "identifier" => Some(
                    reader
                        .types
                        .get(reader.text(node))?
                        .completed(reader.tagged),
                ),
                "parenthesized_expression" => reader.type_of(*children(node).first()?),
                "subscript_expression" | "pointer_expression" => {
                    reader.type_of(field("argument")?)?.element().cloned()
                }
                _ => None,
            }
        })
    }
}
