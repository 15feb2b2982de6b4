//! A board and its memory, as the console sees them.

use alloc::boxed::Box;

use crate::boards::{BuiltIn, Slot, dispatch};
use crate::memory::PAGE_SIZE;
use crate::{Board, CustomBoard, Header, IrqForecast, Memory, RomError, SaveSizeError, Watch};

/// A game, plugged in and powered. Every `cycle` is a count of CPU cycles since power-on.
///
/// Clones share the ROM, and `clone_from` between cartridges of one game allocates nothing.
#[derive(Debug, PartialEq)]
pub struct Cartridge {
    pub(crate) memory: Memory,
    pub(crate) slot: Slot,
}

impl Cartridge {
    /// The longest file that is accepted: 64 MiB.
    pub const MAX_FILE_SIZE: usize = 64 << 20;

    /// Loads an iNES or NES 2.0 file.
    ///
    /// # Errors
    ///
    /// As [`Header::parse`], or if the board is not built in or is for another console.
    pub fn new(file: &[u8]) -> Result<Self, RomError> {
        let header = Header::parse(file)?;
        let slot = Slot::BuiltIn(BuiltIn::for_header(&header)?);
        Ok(Self::assemble(Memory::new(header, file), slot))
    }

    /// Loads a file onto a board of your own, whatever its mapper number.
    ///
    /// # Errors
    ///
    /// As [`Header::parse`].
    pub fn with_board(file: &[u8], board: impl CustomBoard) -> Result<Self, RomError> {
        let memory = Memory::new(Header::parse(file)?, file);
        Ok(Self::assemble(memory, Slot::Custom(Box::new(board))))
    }

    fn assemble(memory: Memory, slot: Slot) -> Self {
        let mut cartridge = Self { memory, slot };
        cartridge.rebuild_tables();
        cartridge
    }

    pub(crate) fn rebuild_tables(&mut self) {
        self.memory.map_defaults();
        dispatch!(&self.slot, board => board.map(&mut self.memory));
    }

    /// What the file says about the cartridge.
    pub fn header(&self) -> &Header {
        self.memory.header()
    }

    /// The SHA-256 of PRG ROM and then CHR ROM, as the file holds them.
    pub fn rom_hash(&self) -> [u8; 32] {
        self.memory.rom.hash
    }

    /// Tells the board that the console's reset button was pressed.
    pub fn reset(&mut self) {
        dispatch!(&mut self.slot, board => board.reset());
        self.rebuild_tables();
    }
}

/// The CPU's side.
impl Cartridge {
    /// Reads ROM, at the least cost; `None` for any address where there is something else, as there
    /// always is below `$4400`.
    #[inline]
    pub fn read_rom(&self, address: u16) -> Option<u8> {
        self.memory.read_rom(address)
    }

    /// Reads `$4020-$FFFF`, with no side effects; `None` is open bus.
    #[inline]
    pub fn cpu_read(&self, address: u16) -> Option<u8> {
        self.read_rom(address)
            .or_else(|| self.memory.read_ram(address))
            .or_else(|| self.read_board(address))
    }

    #[cold]
    fn read_board(&self, address: u16) -> Option<u8> {
        dispatch!(&self.slot, board => board.read(address, &self.memory))
    }

    /// Writes RAM that no register overlaps, at the least cost. If this returns `false`, nothing
    /// was done and the write is one for [`cpu_write`](Self::cpu_write).
    #[inline]
    pub fn write_ram(&mut self, address: u16, value: u8) -> bool {
        let is_plain = self.memory.is_plain_ram(address);
        if is_plain {
            self.memory.write_ram(address, value);
        }
        is_plain
    }

    /// Writes `$4020-$FFFF`: RAM and registers, bus conflicts included.
    pub fn cpu_write(&mut self, address: u16, value: u8, cycle: u64) {
        if self.write_ram(address, value) {
            return;
        }
        let memory = &mut self.memory;
        if memory.is_writable(address) {
            memory.write_ram(address, value);
        }
        dispatch!(&mut self.slot, board => {
            let conflicts = board.has_bus_conflicts(address, memory);
            board.run_to(cycle);
            board.write(address, on_bus(address, value, conflicts, memory), cycle, memory);
        });
    }

    /// Whether a PPU that runs late must catch up before this write.
    pub fn write_needs_ppu(&self, address: u16, value: u8) -> bool {
        let memory = &self.memory;
        dispatch!(&self.slot, board => {
            let conflicts = board.has_bus_conflicts(address, memory);
            board.write_needs_ppu(address, on_bus(address, value, conflicts, memory), memory)
        })
    }

    /// Changes RAM, even if it is write-protected, and never a register or ROM.
    pub fn poke(&mut self, address: u16, value: u8) {
        if self.read_rom(address).is_none() {
            self.memory.write_ram(address, value);
        }
    }

    /// Where in the file's PRG ROM an address now leads.
    pub fn prg_rom_offset(&self, address: u16) -> Option<usize> {
        self.memory.prg_rom_offset(address)
    }

    /// Whether a write here should match the ROM's byte, to work on a real cartridge.
    ///
    /// That includes mappers 2, 3 and 11 with no submapper, whose usual boards have bus conflicts,
    /// even where they are not emulated.
    pub fn has_bus_conflicts(&self, address: u16) -> bool {
        let header = self.header();
        let likely =
            address >= 0x8000 && header.submapper == 0 && matches!(header.mapper, 2 | 3 | 11);
        likely || dispatch!(&self.slot, board => board.has_bus_conflicts(address, &self.memory))
    }
}

/// The value that the board sees when the CPU writes `value`.
#[inline]
fn on_bus(address: u16, value: u8, conflicts: bool, memory: &Memory) -> u8 {
    match memory.read_rom(address) {
        Some(rom) if conflicts => value & rom,
        _ => value,
    }
}

/// The PPU's side.
impl Cartridge {
    /// One of the 16 pages of `$0000-$3FFF`.
    #[inline]
    pub fn video_page(&self, page: usize) -> &[u8; 1024] {
        self.memory.video_page(page)
    }

    /// Reads `$0000-$3FFF`, with no side effects.
    #[inline]
    pub fn ppu_read(&self, address: u16) -> u8 {
        let address = usize::from(address);
        self.video_page(address / PAGE_SIZE)[address % PAGE_SIZE]
    }

    /// Writes `$0000-$3FFF`. ROM ignores it.
    #[inline]
    pub fn ppu_write(&mut self, address: u16, value: u8) {
        self.memory.write_video(address, value);
    }

    /// Which of the next two methods the board needs. It never changes.
    #[inline]
    pub fn watches(&self) -> Watch {
        dispatch!(&self.slot, board => board.watches())
    }

    /// Reports a change of the PPU's address line 12.
    #[inline]
    pub fn a12_changed(&mut self, high: bool, cycle: u64) {
        dispatch!(&mut self.slot, board => board.a12_changed(high, cycle, &self.memory));
    }

    /// Reports a PPU read below `$2000`, after it is done.
    #[inline]
    pub fn pattern_read(&mut self, address: u16) {
        dispatch!(&mut self.slot, board => board.pattern_read(address, &mut self.memory));
    }
}

/// Interrupts.
impl Cartridge {
    /// Brings a board that counts CPU cycles up to date. One long step equals many short ones.
    #[inline]
    pub fn run_to(&mut self, cycle: u64) {
        dispatch!(&mut self.slot, board => board.run_to(cycle));
    }

    /// Whether the board is asking for an interrupt.
    #[inline]
    pub fn irq(&self) -> bool {
        dispatch!(&self.slot, board => board.irq())
    }

    /// The earliest that [`irq`](Self::irq) can turn true, unless a register is written first.
    #[inline]
    pub fn next_irq(&self) -> IrqForecast {
        dispatch!(&self.slot, board => board.next_irq())
    }
}

/// RAM and saved games.
impl Cartridge {
    /// All of the CPU's RAM on the cartridge, from the bank that is first at `$6000`.
    pub fn work_ram(&self) -> &[u8] {
        self.memory.work_ram()
    }

    /// [`work_ram`](Self::work_ram), to change.
    pub fn work_ram_mut(&mut self) -> &mut [u8] {
        self.memory.work_ram_mut()
    }

    /// What survives power-off, as a raw `.sav` file holds it: battery RAM, or all of PRG flash.
    pub fn save_data(&self) -> Option<&[u8]> {
        let data = if self.header().has_flash() {
            &self.memory.prg[..self.header().prg_rom_size]
        } else {
            &self.memory.work_ram[self.memory.battery_range()]
        };
        (!data.is_empty()).then_some(data)
    }

    /// [`save_data`](Self::save_data), to change. It stays at this address through writes, resets
    /// and restored states, unless it is flash and the cartridge is cloned.
    pub fn save_data_mut(&mut self) -> Option<&mut [u8]> {
        let data = if self.header().has_flash() {
            self.memory.flash_mut()
        } else {
            let range = self.memory.battery_range();
            &mut self.memory.work_ram[range]
        };
        (!data.is_empty()).then_some(data)
    }

    /// Puts back what [`save_data`](Self::save_data) gave.
    ///
    /// If the game [has flash](Header::has_flash), that includes its program: a saved game from
    /// another build brings back that build's code.
    ///
    /// # Errors
    ///
    /// If the length differs; nothing is changed then.
    pub fn load_save_data(&mut self, bytes: &[u8]) -> Result<(), SaveSizeError> {
        let data = self.save_data_mut().unwrap_or_default();
        let (size, expected) = (bytes.len(), data.len());
        if size != expected {
            return Err(SaveSizeError { size, expected });
        }
        data.copy_from_slice(bytes);
        Ok(())
    }
}

impl Clone for Cartridge {
    fn clone(&self) -> Self {
        Self {
            memory: self.memory.clone(),
            slot: self.slot.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.memory.clone_from(&source.memory);
        match (&mut self.slot, &source.slot) {
            (Slot::Custom(board), Slot::Custom(source)) => board.clone_from(source),
            (slot, source) => *slot = source.clone(),
        }
    }
}
