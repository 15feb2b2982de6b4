//! Finding where a game keeps a number, to make a cheat.

use std::fmt;
use std::ops::Range;

use nestegg::{Cheat, Console};

use crate::{Game, NamedCheat};

const CONSOLE_RAM: usize = 0x800;
/// How many filters can be undone.
const MAX_UNDO: usize = 32;

/// Which bytes a [`RamSearch`] keeps. Changes are since the last filter, or the search's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RamFilter {
    /// Those that hold this value.
    EqualTo(u8),
    /// Those that hold any other.
    NotEqualTo(u8),
    /// Those that hold more than this.
    GreaterThan(u8),
    /// Those that hold less than this.
    LessThan(u8),
    /// Those that have changed.
    Changed,
    /// Those that have not.
    Unchanged,
    /// Those that have gone up.
    Increased,
    /// Those that have gone down.
    Decreased,
    /// Those that have gone up by this much, or down if it is negative. Bytes wrap around, so 0 to
    /// 255 is a change of -1.
    ChangedBy(i16),
}

impl RamFilter {
    fn keeps(self, previous: u8, value: u8) -> bool {
        match self {
            Self::EqualTo(wanted) => value == wanted,
            Self::NotEqualTo(unwanted) => value != unwanted,
            Self::GreaterThan(limit) => value > limit,
            Self::LessThan(limit) => value < limit,
            Self::Changed => value != previous,
            Self::Unchanged => value == previous,
            Self::Increased => value > previous,
            Self::Decreased => value < previous,
            Self::ChangedBy(change) => value == previous.wrapping_add(change as u8),
        }
    }
}

impl fmt::Display for RamFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EqualTo(value) => write!(f, "Equal to {value}"),
            Self::NotEqualTo(value) => write!(f, "Not equal to {value}"),
            Self::GreaterThan(limit) => write!(f, "Greater than {limit}"),
            Self::LessThan(limit) => write!(f, "Less than {limit}"),
            Self::Changed => f.write_str("Changed"),
            Self::Unchanged => f.write_str("Unchanged"),
            Self::Increased => f.write_str("Increased"),
            Self::Decreased => f.write_str("Decreased"),
            Self::ChangedBy(change) => write!(f, "Changed by {change:+}"),
        }
    }
}

/// A byte that has passed every filter so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// Where the CPU sees it.
    pub address: u16,
    /// Its bank, if the cartridge has more RAM than the CPU sees at once.
    pub bank: Option<usize>,
    /// What it held at the last filter.
    pub previous: u8,
    /// What it holds now.
    pub value: u8,
}

impl Candidate {
    /// A cheat that holds this address at `value`, in whichever bank is there.
    pub fn cheat(self, value: u8) -> NamedCheat {
        let code = Cheat {
            address: self.address,
            value,
            compare: None,
        };
        NamedCheat {
            name: code.to_string(),
            codes: vec![code],
            is_on: true,
        }
    }
}

/// A search of the console's RAM and the cartridge's, narrowed by one filter after another.
///
/// ```
/// use nestegg_play::{Game, RamFilter, RamSearch, Setup};
///
/// # let mut rom = vec![0; 16 + 0x4000];
/// # rom[..5].copy_from_slice(b"NES\x1A\x01");
/// let game = Game::open("eggs.nes", rom)?;
/// let mut console = game.power_on(&Setup::default());
/// console.poke(0x75, 3);
/// let mut search = RamSearch::new(&game, &console);
/// console.poke(0x75, 2); // a life is lost
/// search.keep(&console, RamFilter::ChangedBy(-1));
/// let lives = search.candidates(&console).next().unwrap();
/// assert_eq!(lives.cheat(9).name, "0075:09");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RamSearch {
    /// Where the CPU sees the cartridge's RAM.
    window: Range<usize>,
    is_banked: bool,
    /// Each candidate's offset in the console's RAM followed by the cartridge's, and its last value.
    kept: Vec<(u32, u8)>,
    /// What was kept before each filter.
    earlier: Vec<Vec<(u32, u8)>>,
}

impl RamSearch {
    /// Starts with every byte of RAM as a candidate.
    pub fn new(game: &Game, console: &Console) -> Self {
        let window = game.ram_window();
        let cartridge_ram = console.cartridge().work_ram();
        let bytes = console.ram().iter().chain(cartridge_ram);
        Self {
            is_banked: cartridge_ram.len() > window.len(),
            window,
            kept: (0..).zip(bytes.copied()).collect(),
            earlier: Vec::new(),
        }
    }

    /// Drops the candidates that do not pass `filter`.
    pub fn keep(&mut self, console: &Console, filter: RamFilter) {
        let passing = self.kept.iter().filter_map(|&(offset, previous)| {
            let value = byte_at(console, offset)?;
            filter.keeps(previous, value).then_some((offset, value))
        });
        let passing = passing.collect();
        if self.earlier.len() == MAX_UNDO {
            self.earlier.remove(0);
        }
        (self.earlier).push(std::mem::replace(&mut self.kept, passing));
    }

    /// Takes back the last filter. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(earlier) = self.earlier.pop() else {
            return false;
        };
        self.kept = earlier;
        true
    }

    /// How many candidates are left.
    pub fn count(&self) -> usize {
        self.kept.len()
    }

    /// The candidates, with those in the console's RAM first.
    pub fn candidates(&self, console: &Console) -> impl Iterator<Item = Candidate> {
        self.kept.iter().filter_map(|&(offset, previous)| {
            let (address, bank) = self.locate(offset as usize);
            Some(Candidate {
                address: address as u16,
                bank,
                previous,
                value: byte_at(console, offset)?,
            })
        })
    }

    fn locate(&self, offset: usize) -> (usize, Option<usize>) {
        let Some(offset) = offset.checked_sub(CONSOLE_RAM) else {
            return (offset, None);
        };
        let size = self.window.len();
        let bank = self.is_banked.then_some(offset / size);
        (self.window.start + offset % size, bank)
    }
}

/// `None` if the console has another game, with less RAM.
fn byte_at(console: &Console, offset: u32) -> Option<u8> {
    match (offset as usize).checked_sub(CONSOLE_RAM) {
        None => Some(console.ram()[offset as usize]),
        Some(offset) => console.cartridge().work_ram().get(offset).copied(),
    }
}
