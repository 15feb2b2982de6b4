//! Cheats: bytes that the CPU reads in place of those in memory.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::{fmt, str::FromStr};

use crate::Console;
use crate::ram::{RAM_END, unmirrored};
use crate::shortcuts::Traps;

/// The Game Genie's hexadecimal digits.
const LETTERS: &str = "APZLGITYEOXUKSVN";

/// One cheat: reads of `address` give `value`, as through a Game Genie.
///
/// It parses from a Game Genie code of 6 or 8 letters in any case, a Pro Action Replay code of 8 hex
/// digits (`00`, the address and the value), or `ADDR:VALUE` or `ADDR?COMPARE:VALUE` in hex. It
/// displays in the last form.
///
/// ```
/// let cheat: nestegg::Cheat = "gossip".parse()?;
/// assert_eq!(cheat.to_string(), "D1DD:14");
/// # Ok::<(), nestegg::CheatError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cheat {
    /// In the console's RAM, whose mirrors follow, or on the cartridge.
    pub address: u16,
    /// What is read there.
    pub value: u8,
    /// If given, the cheat acts only where memory holds this byte, which tells banks apart.
    pub compare: Option<u8>,
}

/// Why a text is not a [`Cheat`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheatError {
    /// It has none of the forms.
    #[error(
        "{0:?} is not a cheat; give a Game Genie code, of 6 or 8 of the letters {LETTERS}, \
         an Action Replay code such as 00007509, or ADDR:VALUE in hex, such as 0075:09"
    )]
    Form(String),
    /// Its address is not in memory.
    #[error("${0:04X} is a register, and a cheat can only change RAM or ROM")]
    Register(u16),
}

impl Cheat {
    fn is_on_register(self) -> bool {
        (RAM_END..0x4020).contains(&self.address)
    }

    fn from_game_genie(code: &str) -> Option<Self> {
        let digit = |letter: char| Some(LETTERS.find(letter.to_ascii_uppercase())? as u16);
        let n = code.chars().map(digit).collect::<Option<Vec<u16>>>()?;
        // Each nibble has three bits of one letter, and the top bit of another.
        let nibble = |low: usize, top: usize| n[low] & 7 | n[top] & 8;
        let compare = match n.len() {
            6 => None,
            8 => Some((nibble(7, 6) << 4 | nibble(6, 5)) as u8),
            _ => return None,
        };
        let low_bits = nibble(5, 4) << 8 | nibble(2, 1) << 4 | nibble(4, 3);
        Some(Self {
            address: 0x8000 | n[3] << 12 | low_bits,
            value: (nibble(1, 0) << 4 | nibble(0, n.len() - 1)) as u8,
            compare,
        })
    }

    fn from_action_replay(code: &str) -> Option<Self> {
        let is_code = code.len() == 8 && code.starts_with("00");
        let [_, high, low, value] = u32::from_str_radix(code, 16).ok()?.to_be_bytes();
        is_code.then_some(Self {
            address: u16::from_be_bytes([high, low]),
            value,
            compare: None,
        })
    }

    fn from_hex(code: &str) -> Option<Self> {
        let word = |text: &str| {
            let text = text.trim();
            let mut prefixes = ["$", "0x", "0X"].into_iter();
            let digits = prefixes.find_map(|prefix| text.strip_prefix(prefix));
            u16::from_str_radix(digits.unwrap_or(text), 16).ok()
        };
        let byte = |text: &str| u8::try_from(word(text)?).ok();
        let (place, value) = code.split_once(':')?;
        let (address, compare) = match place.split_once('?') {
            Some((address, compare)) => (address, Some(byte(compare)?)),
            None => (place, None),
        };
        Some(Self {
            address: word(address)?,
            value: byte(value)?,
            compare,
        })
    }
}

impl FromStr for Cheat {
    type Err = CheatError;

    fn from_str(code: &str) -> Result<Self, CheatError> {
        let code = code.trim();
        // Lists often print a long code in two groups.
        let joined = code.replacen(['-', ' '], "", 1);
        let cheat = Self::from_hex(code)
            .or_else(|| Self::from_game_genie(&joined))
            .or_else(|| Self::from_action_replay(&joined));
        match cheat {
            None => Err(CheatError::Form(code.into())),
            Some(cheat) if cheat.is_on_register() => Err(CheatError::Register(cheat.address)),
            Some(cheat) => Ok(cheat),
        }
    }
}

impl fmt::Display for Cheat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04X}", self.address)?;
        if let Some(compare) = self.compare {
            write!(f, "?{compare:02X}")?;
        }
        write!(f, ":{:02X}", self.value)
    }
}

/// The cheats that are on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cheats(Option<Arc<(Vec<Cheat>, Traps)>>);

impl Cheats {
    fn list(&self) -> &[Cheat] {
        self.0.as_ref().map_or(&[], |cheats| &cheats.0)
    }

    #[inline]
    pub(crate) fn traps(&self) -> Option<&Traps> {
        self.0.as_ref().map(|cheats| &cheats.1)
    }

    /// What is read at `address` when memory gives `value`.
    #[inline]
    pub(crate) fn apply(&self, address: u16, value: u8) -> u8 {
        match self.traps() {
            Some(traps) if traps.has_read(address) => self.look_up(address, value),
            _ => value,
        }
    }

    #[cold]
    fn look_up(&self, address: u16, value: u8) -> u8 {
        let acts = |cheat: &&Cheat| {
            unmirrored(cheat.address) == unmirrored(address)
                && cheat.compare.is_none_or(|compare| compare == value)
        };
        let cheat = self.list().iter().find(acts);
        cheat.map_or(value, |cheat| cheat.value)
    }

    pub(crate) fn touch_page_of(&self, address: u16) -> bool {
        let page = |address| unmirrored(address) >> 8;
        let mut cheats = self.list().iter();
        cheats.any(|cheat| page(cheat.address) == page(address))
    }

    /// Makes the console's RAM show what the CPU reads there.
    #[inline]
    pub(crate) fn write_into(&self, ram: &mut [u8; 2048]) {
        for cheat in self.list() {
            if let Some(cell) = ram.get_mut(usize::from(unmirrored(cheat.address))) {
                *cell = self.look_up(cheat.address, *cell);
            }
        }
    }
}

/// Cheats. Clones keep them; states and snapshots do not hold them.
impl Console {
    /// Turns on exactly these cheats, less any on a register. Having none costs nothing.
    ///
    /// The CPU, DMA and [`peek`](Self::peek) see them at once. The console's RAM takes their values
    /// as each frame ends. The cartridge, with its saved game, is left as the game wrote it.
    pub fn set_cheats(&mut self, cheats: &[Cheat]) {
        let mut list = cheats.to_vec();
        list.retain(|cheat| !cheat.is_on_register());
        let mut traps = Traps::NONE;
        for &Cheat { address, .. } in &list {
            traps.add_read(address);
            for back in 0..3 {
                traps.add_instruction(address.wrapping_sub(back));
            }
        }
        self.machine.cheats = Cheats((!list.is_empty()).then(|| Arc::new((list, traps))));
    }

    /// The cheats that are on.
    pub fn cheats(&self) -> &[Cheat] {
        self.machine.cheats.list()
    }
}
