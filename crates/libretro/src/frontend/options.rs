//! Declaring the core options, in the newest form that the front end knows.

use std::ptr;

use super::{Frontend, null_ended};
use crate::abi;
use crate::options::menu::{CATEGORIES, DECLARATIONS, Declaration};

impl Frontend {
    pub(crate) fn declare_options(&self) {
        match self.version(abi::GET_CORE_OPTIONS_VERSION) {
            0 => self.declare_variables(),
            1 => self.declare_with_descriptions(),
            _ => self.declare_with_categories(),
        }
    }

    fn declare_variables(&self) {
        let variables = DECLARATIONS.iter().map(|option| abi::Variable {
            key: option.key.as_ptr(),
            value: option.summary.as_ptr(),
        });
        // SAFETY: the command takes variables, ended by a null one.
        unsafe { self.ask(abi::SET_VARIABLES, &mut *null_ended(variables)) };
    }

    fn declare_with_descriptions(&self) {
        let definitions = DECLARATIONS.iter().map(|option| abi::CoreOptionDefinition {
            key: option.key.as_ptr(),
            desc: option.title.as_ptr(),
            info: option.info.as_ptr(),
            values: values(option),
            default_value: option.values[0].0.as_ptr(),
        });
        // SAFETY: the command takes definitions, ended by a null one.
        unsafe { self.ask(abi::SET_CORE_OPTIONS, &mut *null_ended(definitions)) };
    }

    fn declare_with_categories(&self) {
        let categories = null_ended(CATEGORIES.iter().map(|category| abi::CoreOptionV2Category {
            key: category.key.as_ptr(),
            desc: category.title.as_ptr(),
            info: category.info.as_ptr(),
        }));
        let definitions =
            null_ended(
                DECLARATIONS
                    .iter()
                    .map(|option| abi::CoreOptionV2Definition {
                        key: option.key.as_ptr(),
                        desc: option.title.as_ptr(),
                        desc_categorized: ptr::null(),
                        info: option.info.as_ptr(),
                        info_categorized: ptr::null(),
                        category_key: option.category.as_ptr(),
                        values: values(option),
                        default_value: option.values[0].0.as_ptr(),
                    }),
            );
        let mut options = abi::CoreOptionsV2 {
            categories: categories.as_ptr(),
            definitions: definitions.as_ptr(),
        };
        // SAFETY: the command takes these two lists, each ended by a null entry, and copies them.
        unsafe { self.ask(abi::SET_CORE_OPTIONS_V2, &mut options) };
    }
}

fn values(option: &Declaration) -> abi::CoreOptionValues {
    let mut values = abi::CoreOptionValues::default();
    for (slot, (value, label)) in values.0.iter_mut().zip(&option.values) {
        slot.value = value.as_ptr();
        if label != value {
            slot.label = label.as_ptr();
        }
    }
    values
}
