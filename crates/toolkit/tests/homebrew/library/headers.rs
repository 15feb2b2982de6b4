//! What the comment above each routine of the library promises.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use nestegg_toolkit::project::files_in;

use crate::support;

pub(crate) const REGISTERS: [&str; 3] = ["A", "X", "Y"];

pub(crate) struct Header {
    /// The first number after `Cycles:`.
    pub(crate) cycles: u64,
    /// Whether `Out:` or `Destroys:` names each of [`REGISTERS`].
    pub(crate) may_change: [bool; 3],
    /// 4 for `scratch+0..+3`.
    pub(crate) scratch_used: usize,
}

impl Header {
    pub(crate) fn of(routine: &str) -> &'static Self {
        static ALL: LazyLock<BTreeMap<String, Header>> = LazyLock::new(|| {
            let mut all = BTreeMap::new();
            for module in files_in(&support::library(), &["s"]).unwrap() {
                let text = fs::read_to_string(module).unwrap().replace('\r', "");
                all.extend(text.split("\n\n").filter_map(Header::parse));
            }
            all
        });
        ALL.get(routine)
            .unwrap_or_else(|| panic!("the header of {routine} states no cycles"))
    }

    fn parse(paragraph: &str) -> Option<(String, Self)> {
        let (comment, code) = paragraph.split_once(".proc ")?;
        let (above, cycles) = comment.split_once("Cycles:")?;
        let effects = above.find("Out:").or_else(|| above.find("Destroys:"));
        let effects = effects.map_or("", |start| &above[start..]);
        let words = || effects.split(|c: char| !c.is_alphanumeric() && c != '_');
        let last_scratch = effects.split_once("scratch+").map(|(_, range)| {
            let last = range.split([',', '\n']).next().unwrap().rsplit('+').next();
            last.unwrap().parse::<usize>().unwrap()
        });
        let header = Self {
            cycles: cycles
                .split([' ', ',', '\n'])
                .find(|word| !word.is_empty())?
                .parse()
                .ok()?,
            may_change: REGISTERS.map(|register| words().any(|word| word == register)),
            scratch_used: last_scratch.map_or(0, |last| last + 1),
        };
        Some((code.lines().next()?.to_owned(), header))
    }
}
