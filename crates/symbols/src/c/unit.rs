//! What one C source file declares.

use std::ops::RangeInclusive;

use crate::table::Constant;
use crate::types::Type;

pub(super) struct Global {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) is_static: bool,
    /// Whether this declaration makes room for it, rather than being `extern`.
    pub(super) is_defined: bool,
}

/// What one source file and its headers declare.
#[derive(Default)]
pub(super) struct Unit {
    pub(super) globals: Vec<Global>,
    pub(super) functions: Vec<Function>,
    pub(super) constants: Vec<(String, Constant)>,
    /// Typedefs, macros that stand for a type, and `struct TAG` and its like.
    pub(super) type_names: Vec<(String, Type)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Parameter,
    Automatic,
    Static,
}

pub(super) struct Declared {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) class: Class,
    pub(super) is_outermost: bool,
    /// The last local before it whose block is still open.
    pub(super) follows: Option<usize>,
    pub(super) lines: RangeInclusive<usize>,
}

pub(super) struct Function {
    pub(super) name: String,
    /// The size of the last argument if that comes in registers, for the function to push.
    pub(super) pushed_on_entry: Option<usize>,
    /// The parameters, and then the locals in their order.
    pub(super) locals: Vec<Declared>,
}
