//! The core options, which the front end shows in its menu and stores.

use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use nestegg::Shortcuts;
use nestegg_play::{ConsoleOption, DeviceChoice, OptionKind, Setup, parse_expansion};

use crate::frontend::Frontend;

const DATABASE: &CStr = c"nestegg_database";
const SKIP_IDLE_LOOPS: &CStr = c"nestegg_skip_idle_loops";
const OPPOSITE_DIRECTIONS: &CStr = c"nestegg_opposite_directions";
const ADAPTER: &CStr = c"nestegg_adapter";

/// The options that only the core has: each key with its title and its values, the default first.
const OWN_OPTIONS: [(&CStr, &CStr); 4] = [
    (DATABASE, c"Correct the headers of known games (restart); enabled|disabled"),
    (
        ADAPTER,
        c"Four Score or Famicom expansion port; auto|four-score|four-players|arkanoid|family-trainer|none",
    ),
    (
        SKIP_IDLE_LOOPS,
        c"Skip idle loops (same results, faster); enabled|disabled",
    ),
    (
        OPPOSITE_DIRECTIONS,
        c"Allow left with right, and up with down; disabled|enabled",
    ),
];

/// The console's options with their keys and declarations. Devices have the front end's own menu.
static CONSOLE_OPTIONS: LazyLock<Vec<(&ConsoleOption, CString, CString)>> = LazyLock::new(|| {
    let declare = |option: &'static ConsoleOption| {
        let values = match option.kind {
            OptionKind::Switch => "disabled|enabled".to_owned(),
            OptionKind::Choice => option.values().join("|"),
            OptionKind::Device => return None,
        };
        let key = CString::new(format!("nestegg_{}", option.name)).ok()?;
        let declaration = CString::new(format!("{} (restart); {values}", option.title)).ok()?;
        Some((option, key, declaration))
    };
    ConsoleOption::ALL.iter().filter_map(declare).collect()
});

/// Every option, as the front end takes them.
pub(crate) static DECLARATIONS: LazyLock<Vec<(&CStr, &CStr)>> = LazyLock::new(|| {
    let console = (CONSOLE_OPTIONS.iter()).map(|(_, key, declaration)| (&**key, &**declaration));
    console.chain(OWN_OPTIONS).collect()
});

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub setup: Setup,
    pub database: bool,
    pub opposite_directions: bool,
}

impl Options {
    pub(crate) fn read(frontend: &Frontend) -> Self {
        let is = |key, value| frontend.option(key).is_some_and(|chosen| chosen == value);
        let mut setup = Setup::default();
        for (option, key, _) in &*CONSOLE_OPTIONS {
            let value = frontend.option(key).unwrap_or_default();
            // Any other value, `disabled` among them, leaves the default.
            let _ = option.set(&mut setup, if value == "enabled" { "true" } else { &value });
        }
        match frontend.option(ADAPTER).unwrap_or_default().as_str() {
            "four-score" => setup.devices = DeviceChoice::FOUR_SCORE,
            name => setup.devices.expansion = parse_expansion(name).ok(),
        }
        (setup.shortcuts).set(Shortcuts::IDLE_LOOPS, !is(SKIP_IDLE_LOOPS, "disabled"));
        Self {
            setup,
            database: !is(DATABASE, "disabled"),
            opposite_directions: is(OPPOSITE_DIRECTIONS, "enabled"),
        }
    }
}
