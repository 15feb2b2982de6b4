//! RetroArch's `.cht` files: lines of `cheatN_FIELD = "VALUE"`.
//!
//! An entry either has a `code` for the emulator, or has `handler = 1`, and then describes a write
//! to memory that RetroArch makes itself.

use std::collections::BTreeMap;

use nestegg::{Cheat, CheatError};

use super::{CheatList, NamedCheat};
use crate::text;

const RAM_SIZE: u64 = 0x800;

/// An entry of a `.cht` file that is not in the list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{number}: {reason}")]
#[non_exhaustive]
pub struct LeftOutCheat {
    /// The `N` of its `cheatN_` keys.
    pub number: u32,
    /// Why it was left out.
    pub reason: WhyLeftOut,
}

/// Why an entry of a `.cht` file is not in the list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WhyLeftOut {
    /// It is only a description. Collections use those for notes.
    #[error("it has no code")]
    NoCode,
    /// It only watches memory, to make a gamepad rumble.
    #[error("it only makes a gamepad rumble")]
    Rumble,
    /// Its code cannot be read. Collections hold some with gaps to fill in.
    #[error(transparent)]
    Code(#[from] CheatError),
    /// This field should be a number.
    #[error("its {0} is missing or is not a whole number")]
    Number(&'static str),
    /// It does something other than hold bytes at fixed values.
    #[error("it {0}, which nestegg's cheats cannot do")]
    Unsupported(&'static str),
}

impl CheatList {
    /// Reads a `.cht` file of RetroArch. Also returns each entry that was left out, with the reason.
    pub fn parse_cht(file: &[u8]) -> (Self, Vec<LeftOutCheat>) {
        let file = text::decode(file);
        let mut entries = BTreeMap::<u32, Entry<'_>>::new();
        for (number, field, value) in
            text::numbered_lines(&file).filter_map(|(_, line)| parse_line(line))
        {
            entries.entry(number).or_default().0.insert(field, value);
        }
        let mut list = Self::default();
        let mut left_out = Vec::new();
        let mut follows_condition = false;
        for (number, entry) in entries {
            let cheat = if entry.is_set("handler") {
                let writes = entry.writes(follows_condition);
                follows_condition = matches!(entry.number("cheat_type", None), Ok(4..));
                writes
            } else {
                entry.code()
            };
            match cheat {
                Ok(mut cheat) => {
                    if let Some(description) = entry.field("desc") {
                        description.clone_into(&mut cheat.name);
                    }
                    cheat.is_on = entry.is_set("enable");
                    list.0.push(cheat);
                }
                Err(reason) => left_out.push(LeftOutCheat { number, reason }),
            }
        }
        (list, left_out)
    }
}

/// `cheatN_FIELD = "VALUE"`, with the key in any letter case.
fn parse_line(line: &str) -> Option<(u32, String, &str)> {
    let (key, value) = line.split_once('=')?;
    let key = key.trim().to_ascii_lowercase();
    let (number, field) = key.strip_prefix("cheat")?.split_once('_')?;
    let value = match value.trim().strip_prefix('"') {
        Some(quoted) => quoted.rsplit_once('"').map_or(quoted, |(inside, _)| inside),
        None => value.split('#').next()?,
    };
    Some((number.parse().ok()?, field.to_owned(), value.trim()))
}

/// The fields of one entry.
#[derive(Default)]
struct Entry<'a>(BTreeMap<String, &'a str>);

impl Entry<'_> {
    fn field(&self, name: &str) -> Option<&str> {
        self.0.get(name).copied().filter(|value| !value.is_empty())
    }

    fn is_set(&self, name: &str) -> bool {
        (self.field(name)).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
    }

    fn number(&self, name: &'static str, default: Option<u32>) -> Result<u64, WhyLeftOut> {
        let number = self.field(name).map_or(default, |value| value.parse().ok());
        number.map(u64::from).ok_or(WhyLeftOut::Number(name))
    }

    fn code(&self) -> Result<NamedCheat, WhyLeftOut> {
        let code = self.field("code").ok_or(WhyLeftOut::NoCode)?;
        // In libretro's collection, Action Replay codes with no letters were once taken for numbers
        // and lost their leading zeros: 00042903 is there as 42903.
        if code.len() >= 3 && code.parse::<u32>().is_ok_and(|number| number < 80_000) {
            return Ok(NamedCheat::parse(&format!("{code:0>8}"))?);
        }
        Ok(NamedCheat::parse(code)?)
    }

    /// The bytes that RetroArch would write on every frame.
    fn writes(&self, follows_condition: bool) -> Result<NamedCheat, WhyLeftOut> {
        let refuse = |what| Err(WhyLeftOut::Unsupported(what));
        match self.number("cheat_type", Some(1))? {
            0 => return Err(WhyLeftOut::Rumble),
            1 if !follows_condition => {}
            2 | 3 => return refuse("adds to a value or subtracts from it"),
            _ => return refuse("depends on a condition"),
        }
        let size = match self.number("memory_search_size", Some(3))? {
            power @ 3..=5 => 1 << (power - 3),
            _ => return refuse("changes part of a byte"),
        };
        let address = self.number("address", None)?;
        let value = self.number("value", None)?;
        let address_step = self.number("repeat_add_to_address", Some(1))? * size;
        let value_step = self.number("repeat_add_to_value", Some(0))?;
        let count = self.number("repeat_count", Some(1))?;
        let is_big_endian = self.is_set("big_endian");

        // With no step in the address, only the last write counts.
        let first = if address_step == 0 {
            count.saturating_sub(1)
        } else {
            0
        };
        let mut codes = Vec::new();
        for repeat in first..count.max(1) {
            let start = address + repeat * address_step;
            // What comes after the console's RAM depends on the core that the file was made with.
            if start + size > RAM_SIZE {
                return refuse("has an address in another emulator's memory layout");
            }
            let bytes = (value + repeat * value_step).to_le_bytes();
            codes.extend((0..size).map(|offset| Cheat {
                address: (start + offset) as u16,
                value: bytes[if is_big_endian {
                    size - 1 - offset
                } else {
                    offset
                } as usize],
                compare: None,
            }));
        }
        let names: Vec<_> = codes.iter().map(ToString::to_string).collect();
        Ok(NamedCheat {
            name: names.join("+"),
            codes,
            is_on: true,
        })
    }
}
