//! Addresses that know their bank.

use nestegg::Console;

/// Where PRG ROM starts in the CPU's address space.
pub const ROM_START: u16 = 0x8000;
/// The smallest bank of any mapper.
const BANK_SIZE: usize = 0x1000;

/// An address as the CPU met it: with the byte of PRG ROM that was switched in there, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// The address on the CPU's bus.
    pub address: u16,
    /// Where it led in PRG ROM.
    pub rom_offset: Option<usize>,
}

impl Place {
    /// An address, in the bank that is switched in now.
    #[inline]
    pub fn new(console: &Console, address: u16) -> Self {
        let rom_offset = console.cartridge().prg_rom_offset(address);
        Self {
            address,
            rom_offset,
        }
    }

    /// The next instruction.
    pub fn of_pc(console: &Console) -> Self {
        Self::new(console, console.registers().pc)
    }

    /// The ways in which a file may know this place, the more exact first.
    pub(crate) fn positions(self) -> impl Iterator<Item = Position> {
        let address = Position::Cpu(self.address.into());
        self.rom_offset
            .map(Position::Rom)
            .into_iter()
            .chain([address])
    }
}

/// Where a file says that something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Position {
    Cpu(usize),
    Rom(usize),
}

impl Position {
    pub(crate) fn distance_from(self, start: Self) -> Option<usize> {
        match (self, start) {
            (Self::Cpu(here), Self::Cpu(start)) | (Self::Rom(here), Self::Rom(start)) => {
                here.checked_sub(start)
            }
            _ => None,
        }
    }

    pub(crate) fn after(self, distance: usize) -> Self {
        match self {
            Self::Cpu(start) => Self::Cpu(start.saturating_add(distance)),
            Self::Rom(start) => Self::Rom(start.saturating_add(distance)),
        }
    }
}

/// What a name or a source line stands for, whether or not its bank is switched in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target {
    /// Mesen's labels in ROM have an offset and no value.
    pub(crate) value: Option<i64>,
    pub(crate) rom_offset: Option<usize>,
}

impl Target {
    pub(crate) fn number(value: i64) -> Self {
        Self {
            value: Some(value),
            rom_offset: None,
        }
    }

    pub(crate) fn moved(self, distance: i64) -> Option<Self> {
        let value = match self.value {
            Some(value) => Some(value.checked_add(distance)?),
            None => None,
        };
        let moved = |offset: usize| offset.checked_add_signed(distance.try_into().ok()?);
        let rom_offset = self.rom_offset.and_then(moved);
        Some(Self { value, rom_offset })
    }

    pub(crate) fn position(self) -> Option<Position> {
        let address = self.value.and_then(|value| value.try_into().ok());
        (self.rom_offset.map(Position::Rom)).or(address.map(Position::Cpu))
    }

    /// The address that it was linked for. Mesen's labels in ROM have none.
    pub fn linked_address(self) -> Option<u16> {
        self.value?.try_into().ok()
    }

    /// Where it is in PRG ROM, if it is in ROM and the symbols know banks.
    pub fn rom_offset(self) -> Option<usize> {
        self.rom_offset
    }

    /// Whether this is the place: in ROM, the same byte of the same bank.
    #[inline]
    pub fn is_at(self, place: Place) -> bool {
        match self.rom_offset {
            Some(_) => self.rom_offset == place.rom_offset,
            None => self.value == Some(place.address.into()),
        }
    }

    /// Every address at which a mapper could show this, the likeliest first.
    pub fn possible_addresses(self) -> impl Iterator<Item = u16> {
        // From the top down, since a mirrored 16 KiB ROM is nearly always linked at $C000.
        let mirrors = self.rom_offset.into_iter().flat_map(|offset| {
            (0..0x10000)
                .step_by(BANK_SIZE)
                .rev()
                .map(move |bank| (bank + offset % BANK_SIZE) as u16)
        });
        self.linked_address().into_iter().chain(mirrors)
    }

    /// Where the CPU sees this now, if its bank is switched in.
    pub fn address(self, console: &Console) -> Option<u16> {
        self.possible_addresses()
            .find(|&address| self.is_at(Place::new(console, address)))
    }
}
