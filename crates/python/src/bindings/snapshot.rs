//! `nestegg.Snapshot`.

use std::sync::Arc;

use nestegg::Frame;
use numpy::PyArray1;
use pyo3::prelude::*;

use super::console::{read_only, unpickle};
use super::loaded::Loaded;
use super::state_error;

/// The game, a save state, and the picture if there is one.
type Pickled<'a> = (&'a Py<Loaded>, Vec<u8>, Option<Vec<u8>>);

/// A moment of a console, in memory. `Console.snapshot` makes one.
#[pyclass(module = "nestegg", frozen)]
pub(super) struct Snapshot {
    pub(super) hardware: Box<nestegg::Snapshot>,
    loaded: Arc<Py<Loaded>>,
}

impl Snapshot {
    pub(super) fn of(hardware: nestegg::Snapshot, loaded: Arc<Py<Loaded>>) -> Self {
        Self {
            hardware: Box::new(hardware),
            loaded,
        }
    }
}

#[pymethods]
impl Snapshot {
    /// For pickles.
    #[new]
    fn new(loaded: Py<Loaded>, state: &[u8], picture: Option<&[u8]>) -> PyResult<Self> {
        let mut nes = loaded.get().power_on();
        unpickle(&mut nes, state, picture)?;
        let hardware = match picture {
            Some(_) => nes.snapshot_with_picture(),
            None => nes.console.snapshot(),
        };
        Ok(Self::of(hardware, Arc::new(loaded)))
    }

    /// A read-only copy of the 2 KiB of RAM.
    #[getter]
    fn ram<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        read_only(py, self.hardware.ram())
    }

    /// A hash on which equal positions merge. One wait loop can give a few of them.
    #[getter]
    fn position_hash(&self) -> u64 {
        self.hardware.position_hash()
    }

    fn __getnewargs__(&self) -> PyResult<Pickled<'_>> {
        let mut nes = self.loaded.get().power_on();
        nes.restore(&self.hardware).map_err(state_error)?;
        let picture = self.hardware.frame().map(Frame::to_bytes);
        Ok((&self.loaded, nes.console.save_state(), picture))
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}
