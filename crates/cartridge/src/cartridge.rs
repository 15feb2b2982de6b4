//! A board and its memory, as the console sees them.

use alloc::boxed::Box;
use core::hash::{Hash, Hasher};

use crate::boards::{BuiltIn, Slot, dispatch, kanji_tiles};
use crate::custom::Simple;
use crate::refit::{USUAL_RAM_SIZE, refit};
use crate::rom::PAGE_SIZE;
use crate::{
    AdvancedBoard, Board, CpuView, CustomBoard, Disk, DiskError, Header, InnerRam, IrqForecast,
    Layer, Memory, Music, PpuEvent, RomError, SaveSizeError, Sound, Substitution, Tile, Watch,
};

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

    /// Loads an iNES or NES 2.0 file, as [`Header::identify`] reads it, or [`Music`]. A [`Disk`]
    /// needs [`with_disk`](Self::with_disk).
    ///
    /// # Errors
    ///
    /// As [`Header::parse`] or [`Music::parse`], or if the board is not built in or is for another
    /// console.
    pub fn new(file: &[u8]) -> Result<Self, RomError> {
        Self::load(file, Header::identify)
    }

    /// [`new`](Self::new), believing the header even if the database knows better.
    ///
    /// # Errors
    ///
    /// As `new`.
    pub fn without_database(file: &[u8]) -> Result<Self, RomError> {
        Self::load(file, Header::parse)
    }

    /// [`new`](Self::new), for a file that a patch has made of `original`. Its header is read as
    /// by [`Header::identify_patched`].
    ///
    /// # Errors
    ///
    /// As `new`.
    pub fn patched(original: &[u8], file: &[u8]) -> Result<Self, RomError> {
        Self::load(file, |file| Header::identify_patched(original, file))
    }

    fn load(
        file: &[u8],
        read: impl Fn(&[u8]) -> Result<Header, RomError>,
    ) -> Result<Self, RomError> {
        if Music::is_one(file) {
            return Ok(Self::with_music(&Music::parse(file)?));
        } else if Disk::is_one(file) {
            return Err(DiskError::NoBios.into());
        }
        let header = read(file)?;
        let board = BuiltIn::for_header(&header)?;
        let has_kanji = matches!(board, BuiltIn::Vrc5(_));
        let mut cartridge = Self::assemble(header, header.split(file), Slot::BuiltIn(board));
        if has_kanji {
            cartridge.memory.rom.chr = kanji_tiles(&cartridge.memory.rom.chr);
            cartridge.rebuild_tables();
        }
        Ok(cartridge)
    }

    /// Loads a file with a mapper of your own, whatever mapper number its header gives.
    ///
    /// # Errors
    ///
    /// As [`Header::parse`].
    pub fn with_board(file: &[u8], board: impl CustomBoard) -> Result<Self, RomError> {
        Self::with_advanced_board(file, Simple(board))
    }

    /// [`with_board`](Self::with_board), for a mapper that also implements [`AdvancedBoard`].
    ///
    /// # Errors
    ///
    /// As [`Header::parse`].
    pub fn with_advanced_board(
        file: &[u8],
        board: impl CustomBoard + AdvancedBoard,
    ) -> Result<Self, RomError> {
        let header = Header::parse(file)?;
        let slot = Slot::Custom(Box::new(board));
        Ok(Self::assemble(header, header.split(file), slot))
    }

    /// `chips` are the trainer, PRG ROM and CHR ROM.
    pub(crate) fn assemble(header: Header, chips: [&[u8]; 3], slot: Slot) -> Self {
        let mut inner_ram = slot.inner_ram(&header);
        // A save state may bring back the mapper that the database replaced, which needs its RAM.
        if inner_ram == InnerRam::None
            && let Some(other) = header.with_other_board()
            && let Ok(board) = BuiltIn::for_header(&other)
        {
            inner_ram = InnerRam::Volatile(Slot::BuiltIn(board).inner_ram(&other).size());
        }
        let mut cartridge = Self {
            memory: Memory::new(header, chips, inner_ram),
            slot,
        };
        cartridge.rebuild_tables();
        cartridge
    }

    pub(crate) fn rebuild_tables(&mut self) {
        self.memory.map_defaults();
        dispatch!(&self.slot, board => board.map(&mut self.memory));
    }

    /// What the file, or the database, says about the cartridge.
    pub fn header(&self) -> &Header {
        self.memory.header()
    }

    /// The SHA-256 of PRG ROM and then CHR ROM, as the file holds them.
    pub fn rom_hash(&self) -> [u8; 32] {
        self.memory.rom.hash
    }

    /// PRG ROM as the file holds it, whatever has been written to flash since.
    pub fn prg_rom(&self) -> &[u8] {
        &self.memory.rom.prg[..self.header().prg_rom_size]
    }

    /// Hashes every RAM, the windows and the coming IRQ as they are on `cycle`, but neither flash
    /// nor the time itself. An IRQ that is counted in cycles is taken to about a scanline.
    pub fn hash_position(&self, cycle: u64, hasher: &mut impl Hasher) {
        self.memory.hash_ram_and_windows(hasher);
        let forecast = match self.next_irq() {
            IrqForecast::AtCycle(due) => IrqForecast::AtCycle(due.saturating_sub(cycle) / 128),
            forecast => forecast,
        };
        (self.irq(), forecast).hash(hasher);
    }

    /// Tells the board that the console's reset button was pressed.
    pub fn reset(&mut self) {
        dispatch!(&mut self.slot, board => board.reset());
        self.rebuild_tables();
    }
}

/// The CPU's side.
impl Cartridge {
    /// Reads ROM; `None` for any address where there is something else, as there always is below
    /// `$4400`.
    #[inline]
    pub fn read_rom(&self, address: u16) -> Option<u8> {
        self.memory.read_rom(address)
    }

    /// Reads ROM or RAM, at the least cost, where that is all that a read does. If this gives
    /// `None`, as it always does below `$4400`, the read is one for the methods below.
    #[inline]
    pub fn read_memory(&self, address: u16) -> Option<u8> {
        self.memory.read_unwatched(address)
    }

    /// ROM and RAM, for many accesses in a row.
    #[inline]
    pub fn cpu_view(&mut self) -> CpuView<'_> {
        CpuView::new(&mut self.memory, &self.slot)
    }

    /// Reads `$4020-$FFFF`, with no side effects; `None` is open bus.
    #[inline]
    pub fn cpu_read(&self, address: u16) -> Option<u8> {
        self.read_memory(address)
            .or_else(|| self.read_board(address))
    }

    #[cold]
    fn read_board(&self, address: u16) -> Option<u8> {
        let board = || dispatch!(&self.slot, board => board.read(address, &self.memory));
        self.memory.read(address).or_else(board)
    }

    /// Whether a read here would now have an effect, or depends on the time or the open bus.
    #[inline]
    pub fn read_is_live(&self, address: u16) -> bool {
        self.read_memory(address).is_none() && self.board_read_is_live(address)
    }

    #[cold]
    fn board_read_is_live(&self, address: u16) -> bool {
        dispatch!(&self.slot, board => board.read_is_live(address, &self.memory))
    }

    /// [`cpu_read`](Self::cpu_read), unless the read is live.
    #[inline]
    pub fn steady_read(&self, address: u16) -> Option<u8> {
        self.cpu_read(address)
            .filter(|_| !self.read_is_live(address))
    }

    /// Makes a read that [is live](Self::read_is_live), effects and all.
    pub fn live_read(&mut self, address: u16, open_bus: u8, cycle: u64) -> u8 {
        dispatch!(&mut self.slot, board => {
            board.run_to(cycle);
            board.live_read(address, open_bus, cycle, &mut self.memory)
        })
    }

    /// Whether a PPU that runs late must catch up before this live read.
    pub fn read_needs_ppu(&self, address: u16) -> bool {
        dispatch!(&self.slot, board => board.read_needs_ppu(address))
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
        let value = memory.after_bus_conflict(address, value);
        dispatch!(&mut self.slot, board => {
            board.run_to(cycle);
            board.write(address, value, cycle, memory);
        });
    }

    /// Whether a PPU that runs late must catch up before this write.
    pub fn write_needs_ppu(&self, address: u16, value: u8) -> bool {
        let value = self.memory.after_bus_conflict(address, value);
        dispatch!(&self.slot, board => board.write_needs_ppu(address, value, &self.memory))
    }

    /// Whether it may stay behind all the same, if A12 has not risen since it last ran.
    pub fn write_needs_only_a12(&self, address: u16) -> bool {
        dispatch!(&self.slot, board => board.write_needs_only_a12(address))
    }

    /// Changes RAM, even if it is write-protected, and never a register or ROM.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.memory.write_ram(address, value);
    }

    /// Where in the file's PRG ROM an address now leads.
    #[inline]
    pub fn prg_rom_offset(&self, address: u16) -> Option<usize> {
        self.memory.prg_rom_offset(address)
    }

    /// Whether a write here should match the ROM's byte, to work on a real cartridge.
    ///
    /// That includes mappers 2, 3 and 11 with no submapper, whose usual boards have bus conflicts,
    /// even where they are not emulated.
    pub fn has_bus_conflicts(&self, address: u16) -> bool {
        let header = self.header();
        let likely = header.submapper == 0 && matches!(header.mapper, 2 | 3 | 11);
        address >= 0x8000 && (likely || self.memory.wiring.has_bus_conflicts)
    }
}

/// The PPU's side.
impl Cartridge {
    /// One of the 16 pages of `$0000-$3FFF`.
    #[inline]
    pub fn video_page(&self, page: usize) -> &[u8; 1024] {
        self.memory.video_page(page)
    }

    /// One of the 8 pages that background patterns are fetched from. It differs from
    /// [`video_page`](Self::video_page) only on a board that watches [`Watch::Scanlines`].
    #[inline]
    pub fn background_page(&self, page: usize) -> &[u8; 1024] {
        self.memory.layer_page(Layer::Background, page)
    }

    /// The same for sprites' patterns.
    #[inline]
    pub fn sprite_page(&self, page: usize) -> &[u8; 1024] {
        self.memory.layer_page(Layer::Sprites, page)
    }

    /// Reads `$0000-$3FFF`, with no side effects.
    #[inline]
    pub fn ppu_read(&self, address: u16) -> u8 {
        let address = usize::from(address);
        self.video_page(address / PAGE_SIZE)[address % PAGE_SIZE]
    }

    /// A number for the byte of RAM that a PPU address now leads to, which is the same for every
    /// way to reach it; `None` for ROM, and for anything else that the PPU cannot write.
    pub fn video_ram_offset(&self, address: u16) -> Option<usize> {
        self.memory.video_ram_offset(address)
    }

    /// Writes `$0000-$3FFF`. ROM ignores it.
    #[inline]
    pub fn ppu_write(&mut self, address: u16, value: u8) {
        self.memory.write_video(address, value);
    }

    /// Which [`PpuEvent`]s the mapper needs.
    #[inline]
    pub fn watches(&self) -> Watch {
        self.memory.wiring.watch
    }

    /// Tells the mapper what the PPU has done.
    #[expect(
        clippy::inline_always,
        reason = "each caller reports one kind of event"
    )]
    #[inline(always)]
    pub fn ppu_event(&mut self, event: PpuEvent) {
        dispatch!(&mut self.slot, board => board.ppu_event(event, &mut self.memory));
    }

    /// Reports many [`PpuEvent::A12`]s, each as a level and a cycle.
    pub fn a12_changes(&mut self, changes: &[(bool, u64)]) {
        dispatch!(&mut self.slot, board => for &(high, cycle) in changes {
            board.ppu_event(PpuEvent::A12 { high, cycle }, &mut self.memory);
        });
    }

    /// See [`AdvancedBoard::substitution`].
    #[inline]
    pub fn substitution(&self) -> Substitution {
        dispatch!(&self.slot, board => board.substitution())
    }

    /// See [`AdvancedBoard::substitute_tile`].
    #[inline]
    pub fn substitute_tile(&self, address: u16, line: u8, column: u8) -> Option<Tile<'_>> {
        dispatch!(&self.slot, board => board.substitute_tile(address, line, column, &self.memory))
    }
}

/// Sound.
impl Cartridge {
    /// Whether the board has a sound chip. It never changes.
    #[inline]
    pub fn has_sound(&self) -> bool {
        self.memory.wiring.has_sound
    }

    /// Runs the sound chip through the next span of cycles.
    pub fn play(&mut self, sound: &mut Sound<'_>) {
        dispatch!(&mut self.slot, board => board.play(sound, &mut self.memory));
    }

    /// Whether the sound must be played up to the present before a write or a live read here.
    #[inline]
    pub fn needs_sound(&self, address: u16) -> bool {
        self.has_sound() && dispatch!(&self.slot, board => board.needs_sound(address))
    }
}

/// Interrupts.
impl Cartridge {
    /// Brings a board that counts CPU cycles up to date. One long step equals many short ones.
    #[inline]
    pub fn run_to(&mut self, cycle: u64) {
        match &mut self.slot {
            Slot::BuiltIn(BuiltIn::DiskSystem(disk)) => disk.run_with_disk(cycle, &mut self.memory),
            slot => dispatch!(slot, board => board.run_to(cycle)),
        }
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

    /// Sets the RAM that a game finds at power-on: work RAM, and a Namco 163's own. `byte_at` gives
    /// the byte for a position. RAM that holds a trainer or a battery save is left alone.
    pub fn fill_ram(&mut self, byte_at: impl Fn(u64) -> u8) {
        let header = *self.header();
        let [work_ram, inner_ram, ..] = self.memory.rams_mut();
        let inner_ram = match self.slot {
            Slot::BuiltIn(BuiltIn::Namco163(_)) => inner_ram,
            _ => &mut [],
        };
        let blank = header.power_on_ram.cartridge_byte();
        let mut bytes = work_ram.iter().chain(&*inner_ram);
        if header.trainer || header.battery && bytes.any(|&byte| byte != blank) {
            return;
        }
        // The banks of battery RAM start alike, which shows later that they were never used.
        let repeat = if header.battery { 0x2000 } else { u64::MAX };
        for (cell, offset) in work_ram.iter_mut().zip(0..) {
            *cell = byte_at(0x6000 + offset % repeat);
        }
        for (cell, position) in inner_ram.iter_mut().zip(0x4800..) {
            *cell = byte_at(position);
        }
    }

    /// What survives power-off, as a raw `.sav` file holds it: all of PRG flash, or else battery
    /// RAM, the board's own saved RAM and battery CHR RAM, in that order.
    pub fn save_data(&self) -> Option<&[u8]> {
        Some(self.memory.saved()).filter(|data| !data.is_empty())
    }

    /// A number that grows whenever this cartridge's flash may have changed: by the game, a
    /// restored state, `clone_from` or [`save_data_mut`](Self::save_data_mut).
    #[inline]
    pub fn flash_revision(&self) -> u64 {
        self.memory.flash_revision
    }

    /// [`save_data`](Self::save_data), to change. It stays at this address through writes, resets
    /// and restored states, unless it is flash and the cartridge is cloned.
    pub fn save_data_mut(&mut self) -> Option<&mut [u8]> {
        Some(self.memory.saved_mut()).filter(|data| !data.is_empty())
    }

    /// Puts back what [`save_data`](Self::save_data) gave.
    ///
    /// If the game [has flash](Header::has_flash), that includes its program: a saved game from
    /// another build brings back that build's code.
    ///
    /// # Errors
    ///
    /// If the length differs; nothing is changed then. An MMC1 or MMC6 game with an iNES header
    /// also takes the usual 8 KiB.
    pub fn load_save_data(&mut self, bytes: &[u8]) -> Result<(), SaveSizeError> {
        let header = self.header();
        let suits_any_size = bytes.len() == USUAL_RAM_SIZE
            && header.leaves_ram_unstated()
            && matches!(header.mapper, 1 | 4)
            && header.battery;
        let data = self.save_data_mut().unwrap_or_default();
        let (size, expected) = (bytes.len(), data.len());
        if size != expected && !suits_any_size {
            return Err(SaveSizeError { size, expected });
        }
        refit(data, bytes);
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
