//! The core options, which the front end shows in its menu and stores.

use std::ffi::CStr;

use nestegg::{Region, Shortcuts};

use crate::frontend::Frontend;

const REGION: &CStr = c"nestegg_region";
const WARM_UP: &CStr = c"nestegg_warm_up";
const SKIP_IDLE_LOOPS: &CStr = c"nestegg_skip_idle_loops";
const OPPOSITE_DIRECTIONS: &CStr = c"nestegg_opposite_directions";

/// Each key with its title and its values, the default first.
pub(crate) const DECLARATIONS: [(&CStr, &CStr); 4] = [
    (
        WARM_UP,
        c"PPU warm-up, as on an NES (restart); enabled|disabled",
    ),
    (REGION, c"Region (restart); auto|ntsc|pal|dendy"),
    (
        SKIP_IDLE_LOOPS,
        c"Skip idle loops (same results, faster); enabled|disabled",
    ),
    (
        OPPOSITE_DIRECTIONS,
        c"Allow left with right, and up with down; enabled|disabled",
    ),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// `None` leaves it to the header and the file's name.
    pub region: Option<Region>,
    pub warm_up: bool,
    pub shortcuts: Shortcuts,
    pub opposite_directions: bool,
}

impl Options {
    pub(crate) fn read(frontend: &Frontend) -> Self {
        let is_enabled = |key| frontend.option(key).is_none_or(|value| value != "disabled");
        let mut shortcuts = Shortcuts::all();
        shortcuts.set(Shortcuts::IDLE_LOOPS, is_enabled(SKIP_IDLE_LOOPS));
        Self {
            region: frontend.option(REGION).and_then(|name| name.parse().ok()),
            warm_up: is_enabled(WARM_UP),
            shortcuts,
            opposite_directions: is_enabled(OPPOSITE_DIRECTIONS),
        }
    }
}
