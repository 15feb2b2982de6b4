//! Which memory an expression names, as a test's key or a watchpoint does.

use std::cell::Cell;

use super::Scope;
use crate::arithmetic::Operator;
use crate::error::{NameError, Result, misuse};
use crate::expression::Node;
use crate::place::Target;
use crate::table::Named;
use crate::text;
use crate::types::Type;
use crate::value::{Storage, Value};

impl Scope<'_> {
    /// See [`locate`](Self::locate).
    pub(crate) fn memory_named_by(&self, node: &Node) -> Result<Value> {
        if is_calculation(node) {
            return Err(misuse(
                "a calculation names no memory; name a variable, as in lives = \"> 2\", \
                 or put it in [brackets] if its result is an address",
            ));
        }
        self.location(node)
    }

    pub(super) fn location(&self, node: &Node) -> Result<Value> {
        let value = match node {
            Node::Binary(..) | Node::Unary(..) => None,
            _ => Some(self.value(node)?),
        };
        let is_gauge = matches!(node, Node::Member(..));
        match value {
            Some(value) if is_gauge || !matches!(value.storage, Storage::Computed(_)) => Ok(value),
            _ => self.memory_at(node, &Type::BYTE),
        }
    }

    /// What is at a sum of addresses. Any doubt about the bank of its first term holds for it too.
    pub(super) fn memory_at(&self, sum: &Node, ty: &Type) -> Result<Value> {
        let target = self.address(sum)?;
        let mut first = sum;
        while let Node::Binary(Operator::Add | Operator::Subtract, left, _) = first {
            first = left;
        }
        Ok(self.value(first)?.at(target, ty))
    }

    /// The address that a variable, a label, a number or a sum of these stands for.
    pub(crate) fn address(&self, node: &Node) -> Result<Target> {
        self.refuse_constant(node)?;
        self.number_or_address(node)
    }

    /// Refuses a constant where an address is needed, even with numbers added to it.
    pub(super) fn refuse_constant(&self, node: &Node) -> Result<()> {
        match self.leading_constant(node) {
            Some((name, value)) => Err(NameError::Constant {
                name: text::excerpt(name),
                value,
            }),
            None => Ok(()),
        }
    }

    fn leading_constant<'n>(&self, node: &'n Node) -> Option<(&'n str, i64)> {
        match node {
            Node::Name(name) if self.local_named(name).is_none() => match self.global_named(name) {
                Ok(Named::Constant(constant))
                    if !self
                        .symbols
                        .is_used_as_address(name, constant.value, self.console) =>
                {
                    Some((name, constant.value))
                }
                _ => None,
            },
            Node::Binary(Operator::Add | Operator::Subtract, left, right) => {
                let may_be_address = match **right {
                    Node::Number(_)
                    | Node::SizeOf(_)
                    | Node::SizeOfType(_)
                    | Node::Binary(Operator::Multiply, ..) => false,
                    _ => self.leading_constant(right).is_none(),
                };
                self.leading_constant(left).filter(|_| !may_be_address)
            }
            _ => None,
        }
    }

    /// In a sum of addresses, a variable stands for where it is, and `[name]` for what it holds.
    /// After the first term it could as well be an index, unless it may be a label file's constant.
    pub(crate) fn number_or_address(&self, node: &Node) -> Result<Target> {
        let is_first = Cell::new(true);
        Self::sum(node, &|term| {
            let (value, is_first) = (self.value(term)?, is_first.replace(false));
            match term {
                Node::Contents(_) => self.read(&value).map(Target::number),
                _ if !value.is_in_memory() => self.as_target(&value),
                _ if is_first || !value.is_number() || value.size().is_none() => value.target(),
                _ => {
                    let name = match term {
                        Node::Name(name) => text::excerpt(name),
                        _ => "...".to_owned(),
                    };
                    Err(misuse(format!(
                        "a variable is ambiguous in a sum of addresses; \
                         write `[{name}]` for what it holds, or `&{name}` for its address"
                    )))
                }
            }
        })
    }

    /// A value as a number that, if it is a label, keeps its bank.
    pub(crate) fn as_target(&self, value: &Value) -> Result<Target> {
        match value.storage {
            Storage::Computed(target) => Ok(target),
            Storage::Memory(target) if !value.is_number() => Ok(target),
            _ => self.read(value).map(Target::number),
        }
    }

    /// Adds and subtracts in bytes, with `term` to say what each term stands for.
    pub(crate) fn sum(node: &Node, term: &dyn Fn(&Node) -> Result<Target>) -> Result<Target> {
        let Node::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) = node
        else {
            return term(node);
        };
        let (left, right) = (Self::sum(left, term)?, Self::sum(right, term)?);
        let distance = match operator {
            Operator::Add => right.value,
            _ => right.value.and_then(i64::checked_neg),
        };
        let moved = distance.and_then(|distance| left.moved(distance));
        moved.ok_or_else(|| misuse("the sum is no address"))
    }

    /// The number that a target is now.
    pub(crate) fn settle(&self, target: Target) -> Result<i64> {
        self.read(&self.make(&Type::Number, Storage::Computed(target)))
    }
}

/// Whether the last thing that an expression does is other than to add or subtract.
fn is_calculation(node: &Node) -> bool {
    match node {
        Node::As(_, inner) => is_calculation(inner),
        Node::Binary(operator, ..) => !matches!(operator, Operator::Add | Operator::Subtract),
        Node::Unary(..) | Node::Conditional(_) | Node::SizeOf(_) | Node::SizeOfType(_) => true,
        Node::Cast(name, _) => name.pointers == 0,
        _ => false,
    }
}
