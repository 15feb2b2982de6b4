//! `Episode`, as `NesEnv` and `NesVectorEnv` hold it.

use oorandom::Rand32;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyTuple;

use crate::{NextStart, Recording};

/// The state of the random numbers, the frames, the observation, whether a life was just lost, and
/// the recording.
type Pickled<'a> = (
    (u64, u64),
    u64,
    &'a [u8],
    bool,
    Option<(&'a [u8], &'a str, u64)>,
);

/// What an environment remembers besides its console.
#[pyclass(module = "nestegg._native")]
pub(super) struct Episode(pub(super) crate::Episode);

#[pymethods]
impl Episode {
    #[new]
    fn new(seed: u64) -> Self {
        Self(crate::Episode::new(seed))
    }

    /// Starts its random numbers afresh.
    fn seed(&mut self, seed: u64) {
        self.0.random = Rand32::new(seed);
    }

    /// Makes the next reset go to one of the task's starts, even if only a life was lost.
    fn end_game(&mut self) {
        self.0.next_start = NextStart::Task;
    }

    /// Makes the next reset start from where the console is.
    fn start_here(&mut self) {
        self.0.next_start = NextStart::Chosen;
    }

    /// The save state, the input script and the number of frames.
    #[getter]
    fn recording(&self) -> Option<(&[u8], String, u64)> {
        let recording = self.0.recording.as_ref()?;
        Some((&recording.state, recording.whole_script(), recording.frames))
    }

    fn __copy__(&self) -> Self {
        Self(self.0.clone())
    }

    fn __getnewargs__(&self) -> (u64,) {
        (self.0.random.state().0,)
    }

    fn __getstate__(&self) -> Pickled<'_> {
        let episode = &self.0;
        let recording = episode.recording.as_ref();
        (
            episode.random.state(),
            episode.frames,
            &episode.observation,
            episode.next_start == NextStart::NextLife,
            recording.map(|kept| (&kept.state[..], &kept.script[..], kept.frames)),
        )
    }

    fn __setstate__(&mut self, pickled: &Bound<'_, PyTuple>) -> PyResult<()> {
        let (random, frames, observation): (_, _, PyBackedBytes) =
            pickled.get_slice(0, 3).extract()?;
        self.0.random = Rand32::from_state(random);
        self.0.frames = frames;
        self.0.observation = observation.to_vec();
        // The first release's pickles end here.
        if pickled.len() > 3 {
            let (has_lost_life, recording): (bool, Option<(PyBackedBytes, String, u64)>) =
                pickled.get_slice(3, 5).extract()?;
            if has_lost_life {
                self.0.next_start = NextStart::NextLife;
            }
            self.0.recording = recording.map(|(state, script, frames)| Recording {
                state: state.to_vec(),
                script,
                frames,
            });
        }
        Ok(())
    }
}
