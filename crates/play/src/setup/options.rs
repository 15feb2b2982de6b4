//! The console's options, each declared once.
//!
//! nesrun's flags and settings file, a recording's first line, test files, the libretro core's
//! options, and Python's arguments and pickles are all made from [`ConsoleOption::ALL`]. To add an
//! option, give [`Setup`] a field, and add an entry to that table.

use nestegg::{Console, Device, Expansion, RamFill};

use super::{Setup, parse_ram_fill};
use crate::devices::name_of;
use crate::{parse_device, parse_expansion};

/// One choice about the console that can change how a game runs.
///
/// ```
/// use nestegg_play::{ConsoleOption, Setup};
///
/// let mut setup = Setup::default();
/// ConsoleOption::named("ram_fill").unwrap().set(&mut setup, "random:7")?;
/// assert_eq!(setup.ram_fill, nestegg::RamFill::Random(7));
/// assert_eq!(setup.flags(), ["--ram-fill random:7"]);
/// # Ok::<(), nestegg_play::OptionError>(())
/// ```
#[derive(Debug)]
pub struct ConsoleOption {
    /// Its key in a file, and its keyword in Python.
    pub name: &'static str,
    /// Its label in a menu.
    pub title: &'static str,
    /// Its line in `--help`.
    pub help: &'static str,
    /// What kind of value it takes.
    pub kind: OptionKind,
    /// The values that a menu offers, besides the default.
    choices: fn() -> Vec<&'static str>,
    /// `None` stands for the default, in both.
    get: fn(&Setup) -> Option<String>,
    set: fn(&mut Setup, Option<&str>) -> Option<()>,
}

/// What kind of value a [`ConsoleOption`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// `false`, which is the default, or `true`.
    Switch,
    /// A name or a number. The default is `auto`, which leaves the choice to the game.
    Choice,
    /// A choice of what is plugged in, for which a front end may have its own menu.
    Device,
}

/// A value that a [`ConsoleOption`] does not take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("use {}, not `{value}`", values.join(", "))]
pub struct OptionError {
    value: String,
    values: Vec<&'static str>,
}

impl ConsoleOption {
    /// Every option.
    pub const ALL: &[Self] = &[
        Self {
            name: "region",
            title: "Region",
            help: "The kind of console; auto follows the header or database, then the file name",
            kind: OptionKind::Choice,
            choices: || vec!["ntsc", "pal", "dendy"],
            get: |setup| Some(setup.region?.to_string().to_ascii_lowercase()),
            set: |setup, name| choose(&mut setup.region, name, str::parse),
        },
        Self {
            name: "ram_fill",
            title: "RAM at power-on",
            help: "RAM at power-on; auto is zeros unless the game fails on them, and random:SEED gives other noise",
            kind: OptionKind::Choice,
            choices: || vec!["zeros", "ff", "random"],
            get: |setup| match setup.ram_fill {
                fill if fill == RamFill::default() => None,
                RamFill::Ones => Some("ff".into()),
                RamFill::Random(seed) => Some(format!("random:{seed}")),
                _ => Some("zeros".into()),
            },
            set: |setup, name| {
                setup.ram_fill = name
                    .map(parse_ram_fill)
                    .transpose()
                    .ok()?
                    .unwrap_or_default();
                Some(())
            },
        },
        Self {
            name: "port1",
            title: "Port 1",
            help: "What is in port 1; auto follows the input file, then the header",
            kind: OptionKind::Device,
            choices: || Device::NAMES.map(|(_, name)| name).into(),
            get: |setup| name_of(&Device::NAMES, setup.devices.ports[0]).map(Into::into),
            set: |setup, name| choose(&mut setup.devices.ports[0], name, parse_device),
        },
        Self {
            name: "port2",
            title: "Port 2",
            help: "What is in port 2; in the window, the mouse works a Zapper or a paddle",
            kind: OptionKind::Device,
            choices: || Device::NAMES.map(|(_, name)| name).into(),
            get: |setup| name_of(&Device::NAMES, setup.devices.ports[1]).map(Into::into),
            set: |setup, name| choose(&mut setup.devices.ports[1], name, parse_device),
        },
        Self {
            name: "expansion",
            title: "Expansion port",
            help: "What is in the Famicom's expansion port",
            kind: OptionKind::Device,
            choices: || Expansion::NAMES.map(|(_, name)| name).into(),
            get: |setup| name_of(&Expansion::NAMES, setup.devices.expansion).map(Into::into),
            set: |setup, name| choose(&mut setup.devices.expansion, name, parse_expansion),
        },
        Self {
            name: "warm_up",
            title: "PPU warm-up, as on an NES",
            help: "Make the PPU ignore its first writes, as on a front-loading NES",
            kind: OptionKind::Switch,
            choices: || vec!["true"],
            get: |setup| setup.warm_up.then(|| "true".into()),
            set: |setup, value| switch(&mut setup.warm_up, value),
        },
        Self {
            name: "no_sprite_limit",
            title: "No sprite limit",
            help: "Show more than eight sprites on a line, so that games flicker less",
            kind: OptionKind::Switch,
            choices: || vec!["true"],
            get: |setup| setup.no_sprite_limit.then(|| "true".into()),
            set: |setup, value| switch(&mut setup.no_sprite_limit, value),
        },
        Self {
            name: "overclock",
            title: "Overclock, in scanlines",
            help: "Remove slowdown with any number of extra scanlines a frame, up to 1000; auto is off unless a save state was overclocked",
            kind: OptionKind::Choice,
            choices: || vec!["off", "66", "131", "262", "524", "1000"],
            get: |setup| match setup.overclock? {
                0 => Some("off".into()),
                lines => Some(lines.to_string()),
            },
            set: |setup, lines| choose(&mut setup.overclock, lines, parse_overclock),
        },
    ];

    /// The option with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|option| option.name == name)
    }

    /// Its name on a command line, without the leading dashes.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// The flag that turns a switch off again.
    pub fn opposite_flag(&self) -> String {
        let flag = self.flag();
        match flag.strip_prefix("no-") {
            Some(positive) => positive.into(),
            None => format!("no-{flag}"),
        }
    }

    /// A note for a menu. Unlike [`help`](Self::help), it leaves out values that must be typed.
    pub fn menu_note(&self) -> String {
        let text = match self.name {
            "region" => "Auto follows the game's header or the database, then the file's name",
            "ram_fill" => "Auto is zeros, unless the game is known to fail on them",
            "overclock" => {
                "Extra CPU time removes slowdown. Auto is off, or what a loaded save state had"
            }
            _ => self.help,
        };
        format!("{text}.")
    }

    /// What `--help` calls its value.
    pub fn value_name(&self) -> &'static str {
        if self.name == "overclock" {
            "LINES"
        } else {
            "NAME"
        }
    }

    /// The value that it has unless the user chooses another.
    pub fn default_value(&self) -> &'static str {
        match self.kind {
            OptionKind::Switch => "false",
            OptionKind::Choice | OptionKind::Device => "auto",
        }
    }

    /// The values to offer in a menu, with the default first.
    pub fn values(&self) -> Vec<&'static str> {
        [vec![self.default_value()], (self.choices)()].concat()
    }

    /// Its value in `setup`, spelled as [`set`](Self::set) takes it.
    pub fn get(&self, setup: &Setup) -> String {
        (self.get)(setup).unwrap_or_else(|| self.default_value().into())
    }

    /// Sets it from a value in any letter case.
    ///
    /// # Errors
    /// If the option does not take this value.
    pub fn set(&self, setup: &mut Setup, value: &str) -> Result<(), OptionError> {
        let is_default = value.eq_ignore_ascii_case(self.default_value());
        (self.set)(setup, (!is_default).then_some(value)).ok_or_else(|| OptionError {
            value: crate::text::excerpt(value),
            values: self.values(),
        })
    }
}

fn choose<T, E>(
    field: &mut Option<T>,
    name: Option<&str>,
    parse: fn(&str) -> Result<T, E>,
) -> Option<()> {
    *field = name.map(parse).transpose().ok()?;
    Some(())
}

pub(crate) fn parse_overclock(text: &str) -> Result<u16, ()> {
    match text.parse() {
        Ok(lines @ ..=Console::MAX_OVERCLOCK) => Ok(lines),
        _ if text.eq_ignore_ascii_case("off") => Ok(0),
        _ => Err(()),
    }
}

fn switch(field: &mut bool, value: Option<&str>) -> Option<()> {
    *field = value.unwrap_or("false").to_ascii_lowercase().parse().ok()?;
    Some(())
}

impl Setup {
    /// nesrun's flags for the options that are not at their defaults, such as `--region pal`.
    pub fn flags(&self) -> Vec<String> {
        let flag = |option: &ConsoleOption| {
            let value = (option.get)(self)?;
            Some(match option.kind {
                OptionKind::Switch => format!("--{}", option.flag()),
                _ => format!("--{} {value}", option.flag()),
            })
        };
        ConsoleOption::ALL.iter().filter_map(flag).collect()
    }
}
