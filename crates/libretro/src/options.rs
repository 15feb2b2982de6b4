//! The core options, which the front end shows in its menu and stores.

pub(crate) mod menu;

use std::ffi::CString;

use nestegg::{Palette, Shortcuts};
use nestegg_play::{ConsoleOption, DeviceChoice, NamedPalette, OptionKind, Setup, parse_expansion};

use crate::abi;
use crate::frontend::Frontend;
use crate::view::{Aspect, Crop};

const CUSTOM_PALETTE: &str = "custom";
const CUSTOM_PALETTE_FILE: &str = "nestegg.pal";
const MAX_PALETTE_FILE_SIZE: usize = 1 << 16;

fn key(name: &str) -> CString {
    CString::new(format!("nestegg_{name}")).unwrap_or_default()
}

/// Devices are left out, because the front end has its own menu for them.
fn menu_console_options() -> impl Iterator<Item = &'static ConsoleOption> {
    (ConsoleOption::ALL.iter()).filter(|option| option.kind != OptionKind::Device)
}

/// These are what [`Setup::apply_enhancements`] applies. The others need a power cycle.
fn applies_at_once(option: &ConsoleOption) -> bool {
    matches!(option.name, "no_sprite_limit" | "overclock")
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub setup: Setup,
    pub database: bool,
    pub opposite_directions: bool,
    /// For how many frames a turbo button is down, and then up.
    pub turbo_frames: Option<u64>,
    pub crop: Crop,
    pub aspect: Aspect,
    pub palette: Box<Palette>,
}

impl Options {
    /// An unknown value counts as the default.
    pub(crate) fn read(frontend: &Frontend) -> Self {
        let value = |name| frontend.option(&key(name)).unwrap_or_default();
        let mut setup = Setup::default();
        for option in menu_console_options() {
            let value = value(option.name);
            let _ = option.set(&mut setup, if value == "enabled" { "true" } else { &value });
        }
        match value("adapter").as_str() {
            "four-score" => setup.devices = DeviceChoice::FOUR_SCORE,
            name => setup.devices.expansion = parse_expansion(name).ok(),
        }
        let skips_idle_loops = value("skip_idle_loops") != "disabled";
        setup.shortcuts.set(Shortcuts::IDLE_LOOPS, skips_idle_loops);
        let margin = |name| value(name).parse().unwrap_or(0);
        Self {
            setup,
            database: value("database") != "disabled",
            opposite_directions: value("opposite_directions") == "enabled",
            turbo_frames: match value("turbo").as_str() {
                "slow" => Some(4),
                "medium" => Some(2),
                "fast" => Some(1),
                _ => None,
            },
            crop: Crop::new(margin("crop_horizontal"), margin("crop_vertical")),
            aspect: Aspect::named(&value("aspect")),
            palette: load_palette(&value("palette"), frontend).into(),
        }
    }

    /// The values of the options that take effect at power-on.
    pub(crate) fn power_on_values(&self) -> Vec<String> {
        let options = menu_console_options().filter(|option| !applies_at_once(option));
        options.map(|option| option.get(&self.setup)).collect()
    }
}

/// If the palette is a file that cannot be used, tells the player.
fn load_palette(name: &str, frontend: &Frontend) -> Palette {
    if name != CUSTOM_PALETTE {
        let named = NamedPalette::named(name);
        return named.map(NamedPalette::palette).unwrap_or_default();
    }
    read_custom_palette(frontend).unwrap_or_else(|error| {
        frontend.report(format_args!("{error}; using the default palette"));
        Palette::default()
    })
}

fn read_custom_palette(frontend: &Frontend) -> Result<Palette, String> {
    let folder = frontend.folder(abi::GET_SYSTEM_DIRECTORY);
    let path = folder.unwrap_or_default().join(CUSTOM_PALETTE_FILE);
    let file =
        nestegg_files::read(&path, MAX_PALETTE_FILE_SIZE).map_err(|error| error.to_string())?;
    Palette::from_pal(&file).map_err(|error| format!("{}: {error}", path.display()))
}
