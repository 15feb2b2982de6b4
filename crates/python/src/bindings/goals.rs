//! Reading rewards and endings from Python, and refusing those that can never work.

use std::cmp::Ordering;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use super::arguments::{self, choose, value_error, within};
use super::console::Console;
use super::rules::{list, optional};
use crate::{Ending, Goals, Measure, Number, Outputs, Test};

type Comparison = fn(Ordering) -> bool;

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<", Ordering::is_lt),
    ("<=", Ordering::is_le),
    (">", Ordering::is_gt),
    (">=", Ordering::is_ge),
];

pub(super) fn read(options: &Bound<'_, PyDict>, console: &Console) -> PyResult<Goals> {
    let mut reader = Reader {
        console,
        numbers: Vec::new(),
    };
    Ok(Goals {
        rewards: [
            reader.rewards(&list(options, "rewards")?)?,
            reader.rewards(&list(options, "second_rewards")?)?,
        ],
        frame_reward: match optional(options, "frame_reward")? {
            Some(reward) => reward.extract()?,
            None => 0.0,
        },
        ending: Ending::Any(reader.endings(&list(options, "endings")?)?),
        life_ending: Ending::Any(reader.endings(&list(options, "life_endings")?)?),
        numbers: reader.numbers,
    })
}

struct Reader<'a> {
    console: &'a Console,
    numbers: Vec<Number>,
}

impl Reader<'_> {
    /// Each is a measure and its weight.
    fn rewards(&mut self, rewards: &[Bound<'_, PyAny>]) -> PyResult<Vec<(Measure, f64)>> {
        let read = |reward: &Bound<'_, PyAny>| {
            let (measure, weight): (Bound<'_, PyAny>, f64) = reward.extract()?;
            if !weight.is_finite() {
                return Err(value_error(format!("a reward's weight is {weight}")));
            }
            Ok((self.measure(&measure, true)?, weight))
        };
        rewards.iter().map(read).collect()
    }

    /// Each is a measure, a comparison and a constant; or "all" or "any", and a list of endings.
    fn endings(&mut self, endings: &[Bound<'_, PyAny>]) -> PyResult<Vec<Ending>> {
        let read = |ending: &Bound<'_, PyAny>| {
            if let Ok((kind, parts)) = ending.extract::<(String, Vec<Bound<'_, PyAny>>)>() {
                let parts = self.endings(&parts)?;
                return Ok(match kind.as_str() {
                    "all" => Ending::All(parts),
                    _ => Ending::Any(parts),
                });
            }
            let (measure, comparison, value): (Bound<'_, PyAny>, String, i128) =
                ending.extract()?;
            let test = test(&comparison, value)?;
            Ok(Ending::When(self.measure(&measure, false)?, test))
        };
        endings.iter().map(read).collect()
    }

    /// A `rewards.Measure`; or a plain number, of which `is_change` says what to take.
    fn measure(&mut self, value: &Bound<'_, PyAny>, is_change: bool) -> PyResult<Measure> {
        let symbols = &self.console.loaded().symbols;
        let mut measure = Measure {
            slot: self.numbers.len(),
            is_change,
            period: None,
            test: None,
            has_gains: true,
            has_losses: true,
        };
        let Some(place) = value.getattr_opt("number")? else {
            self.numbers.push(arguments::number(value, symbols)?);
            return Ok(measure);
        };
        let number = arguments::number(&place, symbols)?;
        self.numbers.push(number);
        measure.is_change = value.getattr("is_change")?.is_truthy()?;
        measure.has_gains = value.getattr("gains")?.is_truthy()?;
        measure.has_losses = value.getattr("losses")?.is_truthy()?;

        let wrap = value.getattr("wrap")?;
        let count = number.range().end() - number.range().start() + 1;
        measure.period = match wrap.cast::<PyBool>() {
            Ok(wraps) => wraps.is_true().then_some(count),
            Err(_) => Some(within("wrap", &wrap, 2..=count)?),
        };
        let pair: Option<(String, i128)> = value.getattr("test")?.extract()?;
        measure.test = match pair {
            Some((name, _)) if name == "sign" => Some(Test::Sign),
            Some((comparison, constant)) => Some(test(&comparison, constant)?),
            None => None,
        };
        Ok(measure)
    }
}

fn test(comparison: &str, constant: i128) -> PyResult<Test> {
    let accepts = choose("a comparison", comparison, &COMPARISONS)?;
    Ok(Test::Compare(accepts, constant))
}

/// Refuses goals that read no RAM, and endings that never hold or leave no episode to play.
pub(super) fn check(goals: &Goals, start: &Console) -> PyResult<()> {
    for &number in &goals.numbers {
        check_is_ram(number, start)?;
    }
    let Ending::Any(endings) = &goals.ending else {
        return Ok(());
    };
    // Endings are first looked at after a frame, by when one that held at the start may not.
    let mut nes = start.nes.clone();
    let mut before = Vec::new();
    let mut after = Vec::new();
    goals.read(&nes.console, &mut before);
    nes.console.set_held(nestegg::Held::default());
    nes.run_frame(Outputs::default());
    goals.read(&nes.console, &mut after);

    for ending in endings {
        let Ending::When(measure, test @ Test::Compare(_, constant)) = ending else {
            continue;
        };
        let number = goals.numbers[measure.slot];
        let address = number.address;
        let (low, high) = number.range().into_inner();
        let candidates = [low, high, (*constant).clamp(low, high)];
        if candidates.into_iter().all(|value| test.apply(value) == 0) {
            let advice = if *constant < 0 && low == 0 {
                "; for a signed number, use Ram(address, encoding=\"signed\")"
            } else {
                ""
            };
            return Err(value_error(format!(
                "the ending at ${address:04X} can never hold: it compares with {constant}, and the \
                 number is from {low} to {high}{advice}"
            )));
        }
        if ending.holds(&before, &before) && ending.holds(&before, &after) {
            return Err(value_error(format!(
                "the ending at ${address:04X} already holds at the start, where the number is {}; \
                 use `start` or `start_script` to start after the menus",
                before[measure.slot]
            )));
        }
    }
    Ok(())
}

pub(super) fn check_is_ram(number: Number, start: &Console) -> PyResult<()> {
    let mut console = start.nes.console.clone();
    console.set_cheats(&[]);
    let has_work_ram = !console.cartridge().work_ram().is_empty();
    let window = start.loaded().game.ram_window();
    for offset in 0..number.size {
        let address = number.address.wrapping_add(offset);
        // RAM in the window may be switched off for now. Some mappers have more, elsewhere.
        let other = !console.peek(address);
        console.poke(address, other);
        if console.peek(address) != other && !(has_work_ram && window.contains(&address.into())) {
            return Err(value_error(format!(
                "this game has no RAM at ${address:04X}"
            )));
        }
    }
    Ok(())
}
