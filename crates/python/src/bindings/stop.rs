//! The breakpoints of `Console.run_until`, and `nestegg.Stop`.

use nestegg::{AccessKind, Breakpoint, Breakpoints, Console};
use nestegg_symbols::Symbols;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::arguments::{address, value_error};

/// Why `Console.run_until` stopped.
#[pyclass(module = "nestegg", frozen, get_all)]
pub(super) struct Stop {
    /// "execute", "read" or "write".
    kind: &'static str,
    /// The address that was reached, read or written.
    address: u16,
    /// The byte that was read or written, or the opcode that is next.
    value: u8,
    /// Where the instruction is.
    pc: u16,
}

impl Stop {
    /// `None` if only the frame has ended.
    pub(super) fn new(stop: nestegg::Stop, console: &Console) -> Option<Self> {
        if let Some(access) = stop.access {
            return Some(Self {
                kind: match access.kind {
                    AccessKind::Write => "write",
                    _ => "read",
                },
                address: access.address,
                value: access.value,
                pc: access.pc,
            });
        }
        let pc = console.registers().pc;
        stop.breakpoint.map(|_| Self {
            kind: "execute",
            address: pc,
            value: console.peek(pc),
            pc,
        })
    }
}

#[pymethods]
impl Stop {
    fn __repr__(&self) -> String {
        format!(
            "<nestegg.Stop: {} ${:04X} (${:02X}) at ${:04X}>",
            self.kind, self.address, self.value, self.pc
        )
    }
}

pub(super) fn breakpoints(
    execute: Option<&Bound<'_, PyAny>>,
    read: Option<&Bound<'_, PyAny>>,
    write: Option<&Bound<'_, PyAny>>,
    symbols: &Symbols,
) -> PyResult<Breakpoints> {
    let mut list = Vec::new();
    for address in addresses(execute, symbols)? {
        list.push(Breakpoint::Execute(address));
    }
    for address in addresses(read, symbols)? {
        list.push(Breakpoint::Read(address..=address));
    }
    for address in addresses(write, symbols)? {
        list.push(Breakpoint::Write(address..=address));
    }
    if list.is_empty() {
        return Err(value_error("give an address to execute, read or write"));
    }
    Ok(list.into_iter().collect())
}

/// An address or a symbol, or any iterable of them, such as a `range`.
fn addresses(value: Option<&Bound<'_, PyAny>>, symbols: &Symbols) -> PyResult<Vec<u16>> {
    let Some(value) = value else {
        return Ok(Vec::new());
    };
    match value.try_iter() {
        Ok(items) if !value.is_instance_of::<PyString>() => {
            items.map(|item| address(&item?, symbols)).collect()
        }
        _ => Ok(vec![address(value, symbols)?]),
    }
}
