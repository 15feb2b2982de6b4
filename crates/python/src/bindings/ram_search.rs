//! `nestegg.RamSearch`.

use nestegg_play::RamFilter;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{value_error, within};
use super::console::Console;

/// Finds where a game keeps a number, by narrowing down the bytes of a console's RAM.
#[pyclass(module = "nestegg")]
pub(super) struct RamSearch {
    search: nestegg_play::RamSearch,
    console: Py<Console>,
}

#[pymethods]
impl RamSearch {
    #[new]
    fn new(console: Bound<'_, Console>) -> PyResult<Self> {
        let borrowed = console.try_borrow()?;
        Ok(Self {
            search: nestegg_play::RamSearch::new(&borrowed.loaded().game, &borrowed.nes.console),
            console: console.unbind(),
        })
    }

    /// Keeps the bytes that pass a test, and returns how many are left. "==", "!=", "<" and ">"
    /// compare with `value` or, without one, with what each byte held at the last test. "+" keeps
    /// those that have changed by `value`.
    #[pyo3(signature = (test, value=None))]
    fn keep(
        &mut self,
        py: Python<'_>,
        test: &str,
        value: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<usize> {
        let byte = |value| within("value", value, 0..=u8::MAX);
        let filter = match (test, value) {
            ("==", Some(value)) => RamFilter::EqualTo(byte(value)?),
            ("!=", Some(value)) => RamFilter::NotEqualTo(byte(value)?),
            ("<", Some(value)) => RamFilter::LessThan(byte(value)?),
            (">", Some(value)) => RamFilter::GreaterThan(byte(value)?),
            ("+", Some(value)) => RamFilter::ChangedBy(within("value", value, -255..=255)?),
            ("==", None) => RamFilter::Unchanged,
            ("!=", None) => RamFilter::Changed,
            ("<", None) => RamFilter::Decreased,
            (">", None) => RamFilter::Increased,
            _ => {
                return Err(value_error(format!(
                    r#"the test must be "==", "!=", "<", ">", or "+" with a value, not {test:?}"#
                )));
            }
        };
        let console = self.console.try_borrow(py)?;
        self.search.keep(&console.nes.console, filter);
        Ok(self.search.count())
    }

    /// Takes back the last `keep`. Returns whether there was one.
    fn undo(&mut self) -> bool {
        self.search.undo()
    }

    /// The bytes that are left: each one's address, and its value now. The key of one in banked
    /// cartridge RAM is its address and its bank.
    #[getter]
    fn candidates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let console = self.console.try_borrow(py)?;
        let values = PyDict::new(py);
        for candidate in self.search.candidates(&console.nes.console) {
            match candidate.bank {
                Some(bank) => values.set_item((candidate.address, bank), candidate.value)?,
                None => values.set_item(candidate.address, candidate.value)?,
            }
        }
        Ok(values)
    }

    fn __len__(&self) -> usize {
        self.search.count()
    }
}
