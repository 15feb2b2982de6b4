//! Checking `NesEnv`'s options.

use nestegg::{Buttons, Frame, Held, Port};
use nestegg_play::Input;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{self, choose, value_error, within};
use super::console::Console;
use super::goals;
use crate::{Crop, Kind, Rules, View};

/// With this many frames at most, Ctrl+C never waits long.
const MOST_FRAMES: u32 = 10_000;
const MOST_LAYERS: usize = 64;

const KINDS: [(&str, Kind); 3] = [
    ("rgb", Kind::Rgb),
    ("grayscale", Kind::Grey),
    ("ram", Kind::Ram),
];

/// An option that may be `None`, or missing, as later ones are from a stored pickle.
pub(super) fn optional<'py>(
    options: &Bound<'py, PyDict>,
    name: &str,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    Ok(options.get_item(name)?.filter(|value| !value.is_none()))
}

/// The items of an [`optional`] list.
pub(super) fn list<'py>(
    options: &Bound<'py, PyDict>,
    name: &str,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    match optional(options, name)? {
        Some(items) => items.extract(),
        None => Ok(Vec::new()),
    }
}

pub(super) fn read(options: &Bound<'_, PyDict>, console: &Console) -> PyResult<Rules> {
    let get = |name: &str| options.as_any().get_item(name);
    let frames = |name, least| within(name, &get(name)?, least..=MOST_FRAMES);
    let size = |name, most| within(name, &get(name)?, 1..=most);
    let is_on = |name| match optional(options, name)? {
        Some(value) => value.is_truthy(),
        None => Ok(false),
    };

    let limit = get("max_num_frames_per_episode")?;
    let mut rules = Rules {
        frameskip: frames("frameskip", 1)?,
        stickiness: get("repeat_action_probability")?.extract()?,
        noop_max: frames("noop_max", 0)?,
        max_frames: (!limit.is_none())
            .then(|| within("max_num_frames_per_episode", &limit, 1..=u64::MAX))
            .transpose()?,
        view: View {
            kind: choose("obs_type", &get("obs_type")?.to_string(), &KINDS)?,
            width: size("img_width", Frame::WIDTH)?,
            height: size("img_height", Frame::HEIGHT)?,
            crop: None,
        },
        maxpool: is_on("maxpool")?,
        stack: size("stack_num", MOST_LAYERS)?,
        goals: goals::read(options, console)?,
        records: is_on("record")?,
    };
    if rules.view.kind == Kind::Ram && is_on("cartridge_ram")? {
        rules.view.kind = Kind::AllRam;
    }
    if let Some(crop) = optional(options, "crop")?
        && rules.view.is_picture()
        && rules.view.is_whole()
    {
        let [left, top, width, height]: [Bound<'_, PyAny>; 4] = crop.extract()?;
        let left = within("the crop's left", &left, 0..=Frame::WIDTH - 1)?;
        let top = within("the crop's top", &top, 0..=Frame::HEIGHT - 1)?;
        rules.view.width = within("the crop's width", &width, 1..=Frame::WIDTH - left)?;
        rules.view.height = within("the crop's height", &height, 1..=Frame::HEIGHT - top)?;
        rules.view.crop = Some(Crop { left, top });
    }
    if !(0.0..=1.0).contains(&rules.stickiness) {
        Err(value_error("repeat_action_probability must be from 0 to 1"))
    } else if !rules.view.is_picture() && (rules.maxpool || !rules.view.is_whole()) {
        Err(value_error("RAM cannot be max-pooled or resized"))
    } else if ignores_the_pads(console.nes.console.clone()) {
        Err(value_error(
            "an .r08 still drives the pads; play it on a Console for more frames, and start there",
        ))
    } else {
        Ok(rules)
    }
}

fn ignores_the_pads(mut console: nestegg::Console) -> bool {
    let others = !console.buttons(Port::One);
    console.set_buttons(Port::One, others);
    console.buttons(Port::One) != others
}

/// What an action's number stands for.
pub(super) enum Actions {
    /// An index into a list.
    Listed(Vec<Held>),
    /// The buttons of controller 1 in the low byte, and those of controller 2 in the high one.
    Buttons,
}

impl Actions {
    pub(super) fn read(options: &Bound<'_, PyDict>, console: &Console) -> PyResult<Self> {
        if optional(options, "actions")?.is_none() {
            return Ok(Self::Buttons);
        }
        let actions = list(options, "actions")?;
        if actions.is_empty() {
            return Err(value_error("there must be at least one action"));
        }
        let held = actions.iter().map(|value| action(value, console));
        held.collect::<PyResult<_>>().map(Self::Listed)
    }

    /// The highest number.
    pub(super) fn last(&self) -> usize {
        match self {
            Self::Listed(list) => list.len() - 1,
            Self::Buttons => u16::MAX.into(),
        }
    }

    /// What a number up to the [last](Self::last) holds.
    pub(super) fn held(&self, action: usize) -> Held {
        match self {
            Self::Listed(list) => list[action],
            Self::Buttons => {
                let pads = (action as u16).to_le_bytes().map(Buttons::from_bits_retain);
                Input::from(pads).into()
            }
        }
    }
}

fn action(value: &Bound<'_, PyAny>, console: &Console) -> PyResult<Held> {
    let input = arguments::input(value)?;
    if let Some(device) = input.missing_device(console.nes.console.devices()) {
        Err(value_error(format!("the action `{input}` needs {device}")))
    } else if input.reset || input.change.is_some() {
        Err(value_error(
            "an action cannot press reset, or change a disk or a track",
        ))
    } else {
        Ok(input.into())
    }
}
