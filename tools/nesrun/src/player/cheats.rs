//! The menu's cheats, which the settings file remembers for each game.

use std::collections::BTreeMap;

use nestegg::CheatError;
use nestegg_play::{CheatList, NamedCheat};
use serde::{Deserialize, Serialize};

/// Codes as they were typed, which are known to be valid.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub(crate) struct Codes(String);

impl TryFrom<String> for Codes {
    type Error = CheatError;

    fn try_from(text: String) -> Result<Self, CheatError> {
        NamedCheat::parse(&text).map(|_| Self(text))
    }
}

impl Codes {
    /// A cheat from a list has a description for its name.
    fn of(cheat: &NamedCheat) -> Self {
        let spelt: Vec<_> = cheat.codes.iter().map(ToString::to_string).collect();
        let typed = Self(cheat.name.clone());
        if typed.is(cheat) {
            typed
        } else {
            Self(spelt.join("+"))
        }
    }

    fn is(&self, cheat: &NamedCheat) -> bool {
        NamedCheat::parse(&self.0).is_ok_and(|own| own.codes == cheat.codes)
    }
}

/// One game's cheats, and whether each is on.
pub(crate) type Switches = BTreeMap<Codes, bool>;

/// Sets the switches of the cheats that a list has, and adds those that it lacks.
pub(super) fn add_remembered(switches: &Switches, list: &mut CheatList) {
    for (codes, &is_on) in switches {
        if !list.0.iter().any(|cheat| codes.is(cheat)) {
            list.0.extend(NamedCheat::parse(&codes.0));
        }
        for cheat in list.0.iter_mut().filter(|cheat| codes.is(cheat)) {
            cheat.is_on = is_on;
        }
    }
}

/// The names that the player has given to one game's cheats.
pub(crate) type Names = BTreeMap<Codes, String>;

pub(super) fn give_names(names: &Names, list: &mut CheatList) {
    for (codes, name) in names {
        for cheat in list.0.iter_mut().filter(|cheat| codes.is(cheat)) {
            cheat.name.clone_from(name);
        }
    }
}

pub(super) fn remember_names(names: &mut Names, before: &CheatList, after: &CheatList) {
    for (old, new) in before.0.iter().zip(&after.0) {
        if old.codes == new.codes && old.name != new.name {
            names.retain(|codes, _| !codes.is(new));
            names.insert(Codes::of(old), new.name.clone());
        }
    }
    names.retain(|codes, _| after.0.iter().any(|cheat| codes.is(cheat)));
}

/// Remembers only what has changed, so that a code from the command line is not kept unasked.
/// `listed` are the cheats of the game's `.cht` file.
pub(super) fn remember(
    switches: &mut Switches,
    before: &CheatList,
    after: &CheatList,
    listed: &CheatList,
) {
    for old in before.0.iter().filter(|cheat| !after.0.contains(cheat)) {
        switches.retain(|codes, _| !codes.is(old));
        // With no switch of its own, the file would turn it on again.
        let is_still_there = after.0.iter().any(|cheat| cheat.codes == old.codes);
        if !is_still_there
            && listed
                .0
                .iter()
                .any(|cheat| cheat.is_on && cheat.codes == old.codes)
        {
            switches.insert(Codes::of(old), false);
        }
    }
    let new = after.0.iter().filter(|cheat| !before.0.contains(cheat));
    switches.extend(new.map(|cheat| (Codes::of(cheat), cheat.is_on)));
}
