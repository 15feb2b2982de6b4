//! How the core options appear in the front end's menu.

use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use nestegg_play::{ConsoleOption, NamedPalette, OptionKind};

use super::{CUSTOM_PALETTE, CUSTOM_PALETTE_FILE, applies_at_once, key, menu_console_options};

#[derive(Debug)]
pub(crate) struct Category {
    pub key: &'static CStr,
    pub title: &'static CStr,
    pub info: &'static CStr,
}

const VIDEO: Category = Category {
    key: c"video",
    title: c"Video",
    info: c"Palette, aspect ratio, overscan and the sprite limit.",
};
const INPUT: Category = Category {
    key: c"input",
    title: c"Input",
    info: c"Turbo buttons, four players and the Famicom's expansion port.",
};
const SYSTEM: Category = Category {
    key: c"system",
    title: c"System",
    info: c"Region, overclocking and power-on behaviour.",
};
pub(crate) const CATEGORIES: [Category; 3] = [VIDEO, INPUT, SYSTEM];

/// One core option.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub key: CString,
    pub title: CString,
    pub info: CString,
    pub category: &'static CStr,
    /// Each value and its label, with the default first.
    pub values: Vec<(CString, CString)>,
    /// `Title; default|other`, for a front end that knows only the first version of the interface.
    pub summary: CString,
}

/// Front ends show these two in the user's language, as a switch.
const OFF: (&str, &str) = ("disabled", "disabled");
const ON: (&str, &str) = ("enabled", "enabled");

pub(crate) static DECLARATIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let mut all = Vec::from(video_options());
    all.extend(input_options());
    all.extend(menu_console_options().map(console_option));
    all.extend(system_options());
    all
});

fn declare(
    category: &Category,
    name: &str,
    title: &str,
    info: &str,
    values: &[(&str, &str)],
) -> Declaration {
    let c_string = |text: &str| CString::new(text).unwrap_or_default();
    let names: Vec<_> = values.iter().map(|&(value, _)| value).collect();
    Declaration {
        key: key(name),
        title: c_string(title),
        info: c_string(info),
        category: category.key,
        values: (values.iter())
            .map(|(value, label)| (c_string(value), c_string(label)))
            .collect(),
        summary: c_string(&format!("{title}; {}", names.join("|"))),
    }
}

fn video_options() -> [Declaration; 4] {
    let palettes: Vec<_> = (NamedPalette::ALL.iter())
        .map(|palette| (palette.name, palette.title))
        .chain([(CUSTOM_PALETTE, "Custom")])
        .collect();
    let crops = [
        OFF,
        ("4", "4 pixels"),
        ("8", "8 pixels"),
        ("12", "12 pixels"),
        ("16", "16 pixels"),
    ];
    [
        declare(
            &VIDEO,
            "palette",
            "Palette",
            &format!(
                "The console's colours. Custom reads {CUSTOM_PALETTE_FILE} from the system folder."
            ),
            &palettes,
        ),
        declare(
            &VIDEO,
            "aspect",
            "Aspect ratio",
            "The picture's shape. Auto is as on a television of the game's region.",
            &[
                ("auto", "Auto"),
                ("ntsc", "NTSC (8:7 pixels)"),
                ("pal", "PAL (1.39:1 pixels)"),
                ("4:3", "4:3 picture"),
                ("square", "Square pixels"),
            ],
        ),
        declare(
            &VIDEO,
            "crop_vertical",
            "Crop top and bottom overscan",
            "An NTSC television hid about 8 lines at each edge, and many games leave glitches there.",
            &crops,
        ),
        declare(
            &VIDEO,
            "crop_horizontal",
            "Crop left and right overscan",
            "Hides the blank column and wrong colours at the sides of some scrolling games.",
            &crops,
        ),
    ]
}

fn input_options() -> [Declaration; 3] {
    [
        declare(
            &INPUT,
            "turbo",
            "Turbo buttons",
            "The RetroPad's X presses A, and Y presses B, every 8, 4 or 2 frames. Some games miss the fastest rate.",
            &[
                OFF,
                ("slow", "Slow"),
                ("medium", "Medium"),
                ("fast", "Fast"),
            ],
        ),
        declare(
            &INPUT,
            "adapter",
            "Four Score or expansion port",
            "A Four Score in both ports, or a device in the Famicom's expansion port. Auto follows the game's header.",
            &[
                ("auto", "Auto"),
                ("four-score", "Four Score"),
                ("four-players", "Famicom four-player adapter"),
                ("arkanoid", "Famicom Arkanoid paddle"),
                ("family-trainer", "Family Trainer"),
                ("none", "None"),
            ],
        ),
        declare(
            &INPUT,
            "opposite_directions",
            "Allow opposite directions",
            "Lets left be held with right, and up with down. A real controller can't do this, and some games misbehave.",
            &[OFF, ON],
        ),
    ]
}

fn system_options() -> [Declaration; 2] {
    [
        declare(
            &SYSTEM,
            "database",
            "Correct known games' headers (reload)",
            "Uses the built-in database to fix wrong iNES headers. Close the game and load it again to apply a change.",
            &[ON, OFF],
        ),
        declare(
            &SYSTEM,
            "skip_idle_loops",
            "Skip idle loops",
            "Skips loops in which the game only waits. This changes nothing but the emulator's speed.",
            &[ON, OFF],
        ),
    ]
}

fn console_option(option: &ConsoleOption) -> Declaration {
    let values = match option.kind {
        OptionKind::Switch => vec![OFF, ON],
        _ => (option.values().into_iter())
            .map(|value| (value, label(value)))
            .collect(),
    };
    let category = match option.name {
        "no_sprite_limit" => &VIDEO,
        _ => &SYSTEM,
    };
    let restart = if applies_at_once(option) {
        ""
    } else {
        " (restart)"
    };
    let title = format!("{}{restart}", option.title);
    declare(category, option.name, &title, &option.menu_note(), &values)
}

fn label(value: &str) -> &str {
    match value {
        "auto" => "Auto",
        "off" => "Off",
        "ntsc" => "NTSC",
        "pal" => "PAL",
        "dendy" => "Dendy",
        "zeros" => "All $00",
        "ff" => "All $FF",
        "random" => "Random",
        other => other,
    }
}
