//! Loading a save state of `FCEUmm`, the NES emulator inside stable-retro.
//!
//! `FCEUmm` saves at the start of line 240. Memory is copied straight in. Registers are written by
//! the CPU, as a game would write them, while it idles through a frame to that same line. What no
//! game can set is left approximate: the phases of the sound channels and of the frame counter.

use std::collections::HashMap;

use nestegg::{Console, Registers, Status};

/// The mappers whose registers are converted.
pub const MAPPERS: [u16; 7] = [0, 1, 2, 3, 4, 7, 9];

const HEADER_SIZE: usize = 16;
/// The bits of `IQLB` for interrupts that are waiting.
const MAPPER_IRQ: u32 = 0x001;
const FRAME_IRQ: u32 = 0x200;

type Result<T> = std::result::Result<T, String>;

/// A save state's named fields.
#[derive(Debug)]
pub struct State<'a>(HashMap<&'a [u8], &'a [u8]>);

impl<'a> State<'a> {
    /// Reads a state that is not compressed.
    ///
    /// # Errors
    /// If it is not `FCEUmm`'s, or is cut short.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        if !file.starts_with(b"FCS") {
            return Err("it is not a save state of stable-retro's NES emulator".into());
        }
        Self::read_fields(file).ok_or_else(|| "the save state is cut short".into())
    }

    /// After the header come sections, each a kind, a size and fields; a field is a name, a size
    /// and bytes. Zeros may pad the file.
    fn read_fields(file: &'a [u8]) -> Option<Self> {
        let sized = |bytes: &'a [u8]| {
            let (size, rest) = bytes.split_first_chunk()?;
            rest.split_at_checked(u32::from_le_bytes(*size) as usize)
        };
        let mut fields = HashMap::new();
        let mut sections = file.get(HEADER_SIZE..)?;
        while let [1..=u8::MAX, rest @ ..] = sections {
            let mut section;
            (section, sections) = sized(rest)?;
            while let Some((name, rest)) = section.split_at_checked(4) {
                let bytes;
                (bytes, section) = sized(rest)?;
                fields.insert(name.split(|&byte| byte == 0).next()?, bytes);
            }
        }
        Some(Self(fields))
    }

    /// Whether `FCEUmm` gave the cartridge RAM at `$6000`.
    pub fn has_work_ram(&self) -> bool {
        !self.memory("WRAM").is_empty()
    }

    /// A field that only some cartridges have.
    fn memory(&self, name: &str) -> &'a [u8] {
        self.0.get(name.as_bytes()).copied().unwrap_or_default()
    }

    fn array<const N: usize>(&self, name: &str) -> Result<[u8; N]> {
        self.memory(name).try_into().map_err(|_| {
            format!("the save state has no {N}-byte `{name}`, so it is damaged or of another game")
        })
    }

    fn byte(&self, name: &str) -> Result<u8> {
        self.array(name).map(u8::from_le_bytes)
    }

    fn word(&self, name: &str) -> Result<u16> {
        self.array(name).map(u16::from_le_bytes)
    }

    fn long(&self, name: &str) -> Result<u32> {
        self.array(name).map(u32::from_le_bytes)
    }

    /// Takes a console that has just been switched on to this state, and then through line 240 to
    /// the end of its frame.
    ///
    /// # Errors
    /// If the mapper is not one of [`MAPPERS`], or the state lacks a field.
    pub fn load(&self, console: &mut Console) -> Result<()> {
        let mapper = console.cartridge().header().mapper;
        if !MAPPERS.contains(&mapper) {
            return Err(format!(
                "stable-retro's save states load on mappers {MAPPERS:?}, and this game has mapper \
                 {mapper}"
            ));
        }
        let mut loader = Loader {
            state: self,
            console,
            mapper,
        };
        loader.load()
    }
}

struct Loader<'a> {
    state: &'a State<'a>,
    console: &'a mut Console,
    mapper: u16,
}

impl Loader<'_> {
    fn load(&mut self) -> Result<()> {
        let state = self.state;
        let [control, mask, _, oam_address] = state.array("PPUR")?;
        let waiting_irqs = state.long("IQLB")?;

        // The reset sequence, and then a frame in which the PPU may still be warming up.
        self.console.step();
        self.write(0x4017, state.byte("IQFM")? << 6);
        self.idle_until(240, 0);
        self.idle_until(0, 0);
        self.load_video_memory()?;
        self.load_mapper()?;

        // Drawing a frame sets the sprite 0 flag, which games with a status bar wait on.
        self.load_scroll(control & 0x7F)?;
        self.idle_until(250, 0);
        self.write(0x2001, mask);
        // Rendering stops where that does not corrupt OAM: after the sprites' fetches.
        self.idle_until(232, 312);
        self.write(0x2001, 0);

        self.load_sound()?;
        if waiting_irqs & FRAME_IRQ == 0 {
            self.read(0x4015);
        }
        match self.mapper {
            4 => self.load_mmc3_counter(waiting_irqs & MAPPER_IRQ != 0)?,
            9 => self.load_mmc2_latches()?,
            _ => {}
        }
        self.set_video_address(state.word("RADD")?);
        self.load_scroll(control)?;
        self.write(0x2003, oam_address);
        self.idle_until(239, 329);
        self.write(0x2001, mask);

        self.load_cpu()?;
        self.console.run_frame();
        Ok(())
    }

    fn load_cpu(&mut self) -> Result<()> {
        let state = self.state;
        *self.console.ram_mut() = state.array("RAM")?;
        let work_ram = self.console.cartridge_mut().work_ram_mut();
        for (byte, saved) in work_ram.iter_mut().zip(state.memory("WRAM")) {
            *byte = *saved;
        }
        self.console.set_registers(Registers {
            a: state.byte("A")?,
            x: state.byte("X")?,
            y: state.byte("Y")?,
            s: state.byte("S")?,
            pc: state.word("PC")?,
            p: Status::from_bits_truncate(state.byte("P")?),
        });
        Ok(())
    }

    fn load_video_memory(&mut self) -> Result<()> {
        let state = self.state;
        let nametables: [u8; 2048] = state.array("NTAR")?;
        let (first, second) = nametables.split_at(1024);
        // With either mirroring, $2000 and $2C00 are different nametables.
        match self.mapper {
            1 => self.write_mmc1(0x8000, 0x0E),
            7 => self.write_latch(0x00),
            _ => {}
        }
        self.poke_video(0x2000, first);
        if self.mapper == 7 {
            self.write_latch(0x10);
        }
        match state.memory("EXNR") {
            [] => self.poke_video(0x2C00, second),
            four_screen => self.poke_video(0x2400, &[second, four_screen].concat()),
        }

        for (bank, tiles) in (0..=u8::MAX).zip(state.memory("CHRR").chunks(1024)) {
            if self.mapper == 4 {
                self.write(0x8000, 2);
                self.write(0x8001, bank);
                self.poke_video(0x1000, tiles);
            } else if bank < 8 {
                self.poke_video(u16::from(bank) * 1024, tiles);
            }
        }

        // FCEUmm leaves the mirrors of the backdrop colours, from $3F10, unwritten.
        for (index, colour) in (0..32).zip(state.array::<32>("PRAM")?).rev() {
            self.console.poke_video(0x3F00 + index, colour);
        }
        for (index, byte) in (0..=u8::MAX).zip(state.array::<256>("SPRA")?) {
            self.console.poke_oam(index, byte);
        }
        Ok(())
    }

    fn load_mapper(&mut self) -> Result<()> {
        let state = self.state;
        match self.mapper {
            1 => {
                let addresses = [0x8000, 0xA000, 0xC000, 0xE000];
                for (address, value) in addresses.into_iter().zip(state.array::<4>("DREG")?) {
                    self.write_mmc1(address, value);
                }
                let bits = state.byte("BFFR")?;
                for place in 0..state.byte("BFRS")?.min(4) {
                    self.write(0x8000, bits >> place & 1);
                }
            }
            2 | 3 | 7 => self.write_latch(state.byte("LATC")?),
            4 => {
                for (register, bank) in (0..8).zip(state.array::<8>("REGS")?) {
                    self.write(0x8000, register);
                    self.write(0x8001, bank);
                }
                self.write(0x8000, state.byte("CMD")?);
                self.write(0xA000, state.byte("A000")?);
                // FCEUmm ignores the RAM's protection, so a 0 may only mean that it was never set.
                if let protection @ 1.. = state.byte("A001")? {
                    self.write(0xA001, protection);
                }
            }
            9 => {
                self.write(0xA000, state.byte("PREG")?);
                let addresses = [0xB000, 0xC000, 0xD000, 0xE000];
                for (address, bank) in addresses.into_iter().zip(state.array::<4>("CREG")?) {
                    self.write(address, bank);
                }
                self.write(0xF000, state.byte("MIRR")?);
            }
            _ => {}
        }
        Ok(())
    }

    /// The counter cannot be written, so it is reloaded from a latch that holds its value.
    fn load_mmc3_counter(&mut self, has_fired: bool) -> Result<()> {
        let state = self.state;
        let is_enabled = state.byte("IRQA")? != 0;
        self.write(if is_enabled { 0xE001 } else { 0xE000 }, 0);
        // Reloading 0 raises the IRQ again.
        self.reload_mmc3_counter(u8::from(!has_fired));
        self.reload_mmc3_counter(state.byte("IRQC")?);
        if is_enabled && !has_fired {
            self.write(0xE000, 0);
            self.write(0xE001, 0);
        }
        self.write(0xC000, state.byte("IRQL")?);
        if state.byte("IRQR")? != 0 {
            self.write(0xC001, 0);
        }
        Ok(())
    }

    fn reload_mmc3_counter(&mut self, value: u8) {
        self.set_video_address(0x0000);
        self.write(0xC000, value);
        self.write(0xC001, 0);
        self.set_video_address(0x1000);
    }

    /// A latch is set by a fetch of tile `$FD` or `$FE` from its pattern table.
    fn load_mmc2_latches(&mut self) -> Result<()> {
        for (name, table) in [("LAT0", 0x0000), ("LAT1", 0x1000)] {
            let tile = if self.state.byte(name)? == 0 {
                0x0FD8
            } else {
                0x0FE8
            };
            self.set_video_address(table + tile);
            self.read(0x2007);
        }
        Ok(())
    }

    /// Sets `$2000`, the `t` register, fine X and the write toggle.
    fn load_scroll(&mut self, control: u8) -> Result<()> {
        let state = self.state;
        let t = state.word("TADD")?;
        let x = (t as u8) << 3 | state.byte("XOFF")? & 7;
        let y = ((t >> 5) as u8) << 3 | (t >> 12) as u8 & 7;
        self.read(0x2002);
        self.write(0x2000, control & !3 | (t >> 10) as u8 & 3);
        self.write(0x2005, x);
        self.write(0x2005, y);
        if state.byte("VTGL")? != 0 {
            self.write(0x2005, x);
        }
        Ok(())
    }

    fn load_sound(&mut self) -> Result<()> {
        let state = self.state;
        // Only the channels that are sounding may take a length from their last register.
        let mut sounding = 0;
        for (channel, length) in ["LEN0", "LEN1", "LEN2", "LEN3"].into_iter().enumerate() {
            sounding |= u8::from(state.long(length)? != 0) << channel;
        }
        self.write(0x4015, sounding);
        for (address, value) in (0x4000..0x4010).zip(state.array::<16>("PSG")?) {
            self.write(address, value);
        }

        // What is left of a sample is started as a sample of its own.
        let bytes_left = state.long("5SIZ")?;
        self.write(0x4010, state.byte("5FMT")?);
        self.write(0x4011, state.byte("RWDA")?);
        self.write(0x4012, (state.long("5ADD")? >> 6) as u8);
        self.write(0x4013, (bytes_left / 16) as u8);
        let sample = u8::from(bytes_left != 0) << 4;
        self.write(0x4015, state.byte("ENCH")? & 0x0F | sample);
        self.write(0x4012, state.byte("5ADL")?);
        self.write(0x4013, state.byte("5SZL")?);
        Ok(())
    }

    fn poke_video(&mut self, start: u16, bytes: &[u8]) {
        for (address, &byte) in (start..0x3000).zip(bytes) {
            self.console.poke_video(address, byte);
        }
    }

    fn set_video_address(&mut self, address: u16) {
        self.read(0x2002);
        for byte in address.to_be_bytes() {
            self.write(0x2006, byte);
        }
    }

    fn write_mmc1(&mut self, address: u16, value: u8) {
        for place in 0..5 {
            self.write(address, value >> place & 1);
        }
    }

    /// Writes where the ROM does not pull any of the value's bits low, in case of bus conflicts.
    fn write_latch(&mut self, value: u8) {
        let agrees = |&address: &u16| self.console.peek(address) & value == value;
        let address = (0x8000..=0xFFFF).find(agrees).unwrap_or(0x8000);
        self.write(address, value);
    }

    fn write(&mut self, address: u16, value: u8) {
        const STA: u8 = 0x8D;
        self.execute(STA, address, value);
    }

    fn read(&mut self, address: u16) {
        const LDA: u8 = 0xAD;
        self.execute(LDA, address, 0);
    }

    /// Idles until the beam next gets to this dot of this line, or just past it.
    fn idle_until(&mut self, line: u16, dot: u16) {
        const JMP: u8 = 0x4C;
        let place = (line, dot)..(line + 2, 0);
        while !place.contains(&self.console.beam()) {
            self.execute(JMP, 0, 0);
        }
    }

    /// Runs one instruction from the start of RAM, with IRQs masked.
    fn execute(&mut self, opcode: u8, operand: u16, a: u8) {
        let [low, high] = operand.to_le_bytes();
        self.console.ram_mut()[..3].copy_from_slice(&[opcode, low, high]);
        self.console.set_registers(Registers {
            a,
            pc: 0,
            p: Status::from_bits_truncate(0x04),
            ..self.console.registers()
        });
        self.console.step();
    }
}
