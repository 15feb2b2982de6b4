//! What the C source says and the debug file does not: types, enums, macros and locals.

#[cfg(feature = "c-types")]
mod constants;
#[cfg(feature = "c-types")]
mod declarations;
#[cfg(feature = "c-types")]
mod functions;
#[cfg(feature = "c-types")]
mod preprocessor;
#[cfg(feature = "c-types")]
mod program;
#[cfg(feature = "c-types")]
mod unit;

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use crate::error::{NameError, misuse};
use crate::place::Target;
use crate::table::{Constant, Named};
use crate::text;
use crate::types::Type;

/// Where a local variable is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Home {
    /// This far from where cc65's stack pointer stood as the function was called.
    Stack(i64),
    RegisterBank(i64),
    Static(Target),
}

#[derive(Debug)]
pub(crate) struct Local {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) home: Home,
    /// From its declaration to the end of its block.
    pub(crate) lines: RangeInclusive<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct CProgram {
    /// By the index of their symbols.
    pub(crate) globals: HashMap<usize, Type>,
    /// Enumerators and macros; nothing for one on which two source files disagree.
    pub(crate) constants: BTreeMap<String, Option<Constant>>,
    /// The types that a cast may name; nothing for one on which two source files disagree.
    pub(crate) type_names: HashMap<String, Option<Type>>,
    /// Which of the globals starts at each place.
    pub(crate) global_at: HashMap<Target, usize>,
    /// Each function's locals in order of declaration, by its start.
    pub(crate) locals: HashMap<Target, Vec<Local>>,
    /// Static locals, as `function::name`.
    statics: HashMap<String, Named>,
    /// The structs and unions that [`Type::Tagged`] refers to.
    pub(crate) tagged: Vec<Option<Type>>,
    /// How many variables would not fit where the linker put them.
    misfits: usize,
}

impl CProgram {
    #[cfg(not(feature = "c-types"))]
    pub(crate) fn read(_: &crate::table::Table) -> Self {
        Self::default()
    }

    /// A name that only the source knows.
    pub(crate) fn find(&self, name: &str) -> Option<Result<Named, NameError>> {
        if let Some(variable) = self.statics.get(name) {
            return Some(Ok(variable.clone()));
        }
        Some(match self.constants.get(name)? {
            Some(constant) => Ok(Named::Constant(constant.clone())),
            None => Err(misuse(format!(
                "`{}` differs from one source file to another; write the number",
                text::excerpt(name)
            ))),
        })
    }
}
