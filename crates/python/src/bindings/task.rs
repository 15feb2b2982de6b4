//! What `NesEnv` and `NesVectorEnv` call.

use numpy::{
    PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArrayDyn,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};

use super::arguments::{self, value_error, within};
use super::console::Console;
use super::episode::Episode;
use super::rules::{self, Actions, list};
use super::snapshot::Snapshot;
use super::threads::Threads;
use super::{goals, state_error};
use crate::{Number, Order, Outcome};

/// Rewards, terminations, truncations, the episodes' frames, and a row for each named number.
type Outcomes<'py> = (
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray2<i64>>,
);

/// A start and rules. Each method writes its observations to `out`.
#[pyclass(module = "nestegg._native", frozen)]
pub(super) struct Task {
    inner: Box<crate::Task>,
    actions: Actions,
    /// The numbers that `info` shows, by name.
    named: Vec<(Py<PyString>, Number)>,
    /// What it was made from, for a pickle.
    source: (Console, Py<PyDict>),
}

#[pymethods]
impl Task {
    #[new]
    fn new(start: &Console, options: Bound<'_, PyDict>) -> PyResult<Self> {
        let mut start = start.clone();
        let mut starts = Vec::new();
        for snapshot in list(&options, "starts")? {
            let mut console = start.clone();
            console.restore(snapshot.cast::<Snapshot>()?.get())?;
            starts.push(console.nes.snapshot_with_picture());
        }
        if starts.is_empty() {
            starts.push(start.nes.snapshot_with_picture());
        }
        let mut named = Vec::new();
        for pair in list(&options, "info")? {
            let (name, place): (Py<PyString>, Bound<'_, PyAny>) = pair.extract()?;
            named.push((name, arguments::number(&place, &start.loaded().symbols)?));
        }
        Ok(Self {
            actions: Actions::read(&options, &start)?,
            inner: Box::new(crate::Task::new(rules::read(&options, &start)?, starts)),
            named,
            source: (start, options.unbind()),
        })
    }

    /// The same task, whose episodes are also truncated after so many steps.
    fn with_step_limit(&self, steps: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (start, options) = &self.source;
        let options = options.bind(steps.py()).copy()?;
        let rules = self.inner.rules();
        let steps = within("max_episode_steps", steps, 1..=u64::MAX)?;
        let frames = steps.saturating_mul(rules.frameskip.into());
        let limit = frames.min(rules.max_frames.unwrap_or(frames));
        options.set_item("max_num_frames_per_episode", limit)?;
        Self::new(start, options)
    }

    /// Refuses rewards and endings that can never work from where `start` is.
    fn check_goals(&self, start: &Console) -> PyResult<()> {
        for (_, number) in &self.named {
            goals::check_is_ram(*number, start)?;
        }
        goals::check(&self.inner.rules().goals, start)
    }

    /// The named numbers' values now.
    fn info<'py>(&self, py: Python<'py>, console: &Console) -> PyResult<Bound<'py, PyDict>> {
        let info = PyDict::new(py);
        for (name, number) in &self.named {
            info.set_item(name, number.read(&console.nes.console))?;
        }
        Ok(info)
    }

    /// The dimensions of an observation.
    #[getter]
    fn shape(&self) -> Vec<usize> {
        let rules = self.inner.rules();
        let layers = (rules.stack > 1).then_some(rules.stack);
        layers.into_iter().chain(rules.view.shape()).collect()
    }

    /// Whether observations are pictures.
    #[getter]
    fn is_picture(&self) -> bool {
        self.inner.rules().view.is_picture()
    }

    /// Refuses an episode that cannot be of this task.
    fn check(&self, episode: &Episode) -> PyResult<()> {
        if self.inner.can_continue(&episode.0) {
            Ok(())
        } else {
            Err(state_error(
                "the state is of an environment with other observations",
            ))
        }
    }

    fn reset(
        &self,
        console: &mut Console,
        episode: &mut Episode,
        out: PyReadwriteArrayDyn<'_, u8>,
    ) -> PyResult<()> {
        self.obey(&[Order::Reset], console, episode, out).map(drop)
    }

    fn step(
        &self,
        console: &mut Console,
        episode: &mut Episode,
        action: &Bound<'_, PyAny>,
        out: PyReadwriteArrayDyn<'_, u8>,
    ) -> PyResult<(f64, f64, bool, bool, u64)> {
        let action = within("the action", action, 0..=self.actions.last())?;
        let order = Order::Step(self.actions.held(action));
        let Outcome {
            rewards: [first, second],
            terminated,
            truncated,
        } = self.obey(&[order], console, episode, out)?;
        Ok((first, second, terminated, truncated, episode.0.frames))
    }

    /// Takes steps without coming back to Python, for the benchmark to compare with.
    fn step_in_rust(
        &self,
        console: &mut Console,
        episode: &mut Episode,
        actions: PyReadonlyArray1<'_, i64>,
        out: PyReadwriteArrayDyn<'_, u8>,
    ) -> PyResult<()> {
        self.obey(&self.steps(&actions)?, console, episode, out)
            .map(drop)
    }

    /// Resets the environments that `resets` marks. The others take their actions, or else wait.
    ///
    /// Afterwards `resets` marks those that have ended. It is changed here because Ctrl+C can stop
    /// Python before it has looked at the result.
    fn run_all<'py>(
        &self,
        threads: &mut Threads,
        mut environments: Vec<(PyRefMut<'py, Console>, PyRefMut<'py, Episode>)>,
        mut resets: PyReadwriteArray1<'py, bool>,
        actions: Option<PyReadonlyArray1<'py, i64>>,
        mut out: PyReadwriteArrayDyn<'py, u8>,
    ) -> PyResult<Outcomes<'py>> {
        let py = out.py();
        let mut orders = match actions {
            Some(actions) => self.steps(&actions)?,
            None => vec![Order::Wait; environments.len()],
        };
        for (order, &resets) in orders.iter_mut().zip(resets.as_array()) {
            if resets {
                *order = Order::Reset;
            }
        }
        let outs = out.as_slice_mut()?;
        let mut outcomes: Vec<_> = orders.iter().map(|_| Ok(Outcome::default())).collect();
        let jobs: Vec<_> = (environments.iter_mut())
            .map(|(console, episode)| (&mut *console.nes, &mut episode.0))
            .zip(outs.chunks_exact_mut(self.inner.observation_size()))
            .zip(orders.into_iter().zip(&mut outcomes))
            .collect();
        py.detach(|| {
            threads.for_each(
                jobs.into_iter(),
                |(((nes, episode), out), (order, outcome))| {
                    *outcome = self.inner.obey(order, nes, episode, out);
                },
            )
        })?;
        let outcomes: Result<Vec<_>, _> = outcomes.into_iter().collect();
        let outcomes = outcomes.map_err(state_error)?;
        for (has_ended, outcome) in resets.as_array_mut().iter_mut().zip(&outcomes) {
            *has_ended = outcome.terminated || outcome.truncated;
        }
        let frames = environments
            .iter()
            .map(|(_, episode)| episode.0.frames as i64);
        let values = self.named.iter().flat_map(|(_, number)| {
            let consoles = environments.iter();
            consoles.map(|(console, _)| number.read(&console.nes.console) as i64)
        });
        Ok((
            PyArray1::from_iter(py, outcomes.iter().map(|outcome| outcome.rewards[0])),
            PyArray1::from_iter(py, outcomes.iter().map(|outcome| outcome.terminated)),
            PyArray1::from_iter(py, outcomes.iter().map(|outcome| outcome.truncated)),
            PyArray1::from_iter(py, frames),
            PyArray1::from_iter(py, values).reshape([self.named.len(), environments.len()])?,
        ))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Console, &Py<PyDict>)) {
        let (start, options) = &self.source;
        (py.get_type::<Self>(), (start.clone(), options))
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}

impl Task {
    /// Carries out the orders with the GIL released, and returns the last one's outcome.
    fn obey(
        &self,
        orders: &[Order],
        console: &mut Console,
        episode: &mut Episode,
        mut out: PyReadwriteArrayDyn<'_, u8>,
    ) -> PyResult<Outcome> {
        let (py, out) = (out.py(), out.as_slice_mut()?);
        let obey = |_, &order| (self.inner).obey(order, &mut console.nes, &mut episode.0, out);
        py.detach(|| orders.iter().try_fold(Outcome::default(), obey))
            .map_err(state_error)
    }

    fn steps(&self, actions: &PyReadonlyArray1<'_, i64>) -> PyResult<Vec<Order>> {
        let last = self.actions.last();
        let step = |&action: &i64| match usize::try_from(action) {
            Ok(action) if action <= last => Ok(Order::Step(self.actions.held(action))),
            _ => Err(value_error(format!(
                "an action must be from 0 to {last}, not {action}"
            ))),
        };
        actions.as_array().iter().map(step).collect()
    }
}
