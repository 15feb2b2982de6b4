//! The module `nestegg._native`. Its types are in `_native.pyi`.
#![expect(
    clippy::needless_pass_by_value,
    reason = "Python's arguments arrive by value"
)]

mod arguments;
mod console;
mod episode;
mod goals;
mod loaded;
mod ram_search;
mod rules;
mod snapshot;
mod stop;
mod task;
mod threads;

use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

create_exception!(nestegg, RomError, PyValueError, "It is no ROM that runs.");
create_exception!(
    nestegg,
    StateError,
    PyValueError,
    "A state or snapshot is damaged, or of another game or region."
);

fn state_error(error: impl ToString) -> PyErr {
    StateError::new_err(error.to_string())
}

#[pymodule]
mod _native {
    use nestegg_toolkit::demos;
    use pyo3::prelude::*;

    use super::arguments::choose;
    #[pymodule_export]
    use super::{
        RomError, StateError, console::Console, episode::Episode, loaded::Loaded,
        ram_search::RamSearch, snapshot::Snapshot, stop::Stop, task::Task, threads::Threads,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// The ROM of a built-in game: eggs, maze, rooms or jump.
    #[pyfunction]
    fn builtin_rom(name: &str) -> PyResult<&'static [u8]> {
        let games = demos::NAMES.iter();
        let roms: Vec<_> = (games.filter_map(|&name| Some((name, demos::rom(name)?)))).collect();
        choose("the game", name, &roms)
    }
}
