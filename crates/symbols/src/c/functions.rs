//! A function's parameters and locals, and the blocks that they live in.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::declarations::{Declarator, Reader, children};
use super::preprocessor::CDECL;
use super::unit::{Class, Declared, Function};
use crate::types::Type;

impl<'a> Reader<'a> {
    fn lines(&self, first: Node, last: Node) -> RangeInclusive<usize> {
        let line = |row: usize| self.source.lines.get(row).copied().unwrap_or(usize::MAX);
        line(first.start_position().row)..=line(last.end_position().row)
    }

    pub(super) fn function(&mut self, node: Node<'a>) {
        self.shadowed.clear();
        let declarator = self.declarator(node.child_by_field_name("declarator"), Type::Void);
        let (Some(parameters), Some(body)) =
            (declarator.parameters, node.child_by_field_name("body"))
        else {
            return;
        };
        let parameters = children(parameters);
        let is_variadic = parameters
            .iter()
            .any(|node| node.kind() == "variadic_parameter");
        let mut locals = Vec::new();
        // Where those of a variadic function are depends on each call.
        for parameter in parameters.into_iter().filter(|_| !is_variadic) {
            for Declarator { name, ty, .. } in self.declaration(parameter) {
                locals.push(Declared {
                    name: name.to_owned(),
                    ty: match ty {
                        Type::Array(element, _) => Type::Pointer(element),
                        ty => ty,
                    },
                    class: Class::Parameter,
                    is_outermost: true,
                    follows: None,
                    lines: self.lines(node, body),
                });
            }
        }
        let is_cdecl = self.text(node)[..body.start_byte() - node.start_byte()].contains(CDECL);
        let last = locals.last().filter(|_| !is_cdecl);
        let pushed_on_entry = last.map_or(Some(0), |last| last.ty.size());
        self.block(body, true, None, &mut locals);
        for (name, outer) in self.shadowed.drain(..).rev() {
            match outer {
                Some(ty) => self.types.insert(name, ty),
                None => self.types.remove(name),
            };
        }
        let name = declarator.name.to_owned();
        self.unit.functions.push(Function {
            name,
            pushed_on_entry,
            locals,
        });
    }

    fn block(
        &mut self,
        block: Node<'a>,
        is_outermost: bool,
        mut follows: Option<usize>,
        locals: &mut Vec<Declared>,
    ) {
        for node in children(block) {
            if node.kind().ends_with("_statement") || node.kind() == "else_clause" {
                self.nested(|reader| {
                    reader.block(node, false, follows, locals);
                    Some(())
                });
            } else if node.kind() != "declaration" {
                self.type_declaration(node);
            } else if !self.has_class(node, "extern") {
                let class = if self.has_class(node, "static") {
                    Class::Static
                } else {
                    Class::Automatic
                };
                let declared = self.declaration(node).into_iter();
                for Declarator { name, ty, .. } in
                    declared.filter(|it| !matches!(it.ty, Type::Function))
                {
                    let (name, lines) = (name.to_owned(), self.lines(node, block));
                    locals.push(Declared {
                        name,
                        ty,
                        class,
                        is_outermost,
                        follows,
                        lines,
                    });
                    follows = Some(locals.len() - 1);
                }
            }
        }
    }
}
