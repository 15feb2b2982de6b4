//! Files whose every KiB holds its own number, and a way to see what is mapped where.

use std::ops::{Deref, DerefMut};

use nestegg_cartridge::{Cartridge, IrqForecast, PpuEvent};

pub(crate) const HORIZONTAL: [u8; 4] = [0, 0, 2, 2];
pub(crate) const VERTICAL: [u8; 4] = [0, 1, 0, 1];
pub(crate) const SINGLE: [u8; 4] = [0; 4];
pub(crate) const FOUR_SCREEN: [u8; 4] = [0, 1, 2, 3];

/// A NES 2.0 file. Each KiB starts with its number; the rest is `$FF`, which wins no bus conflict.
#[derive(Clone, Copy, Debug)]
pub(crate) struct File {
    pub header: [u8; 16],
    prg_kib: usize,
    chr_kib: usize,
}

impl File {
    pub(crate) fn new(mapper: u16, prg_kib: usize, chr_kib: usize) -> Self {
        let [mapper, mapper_high] = mapper.to_le_bytes();
        let mut header = *b"NES\x1A\0\0\0\0\0\0\0\0\0\0\0\0";
        let (prg, chr) = (size_field(prg_kib, 16), size_field(chr_kib, 8));
        header[4..8].copy_from_slice(&[prg.0, chr.0, mapper << 4, mapper & 0xF0 | 8]);
        header[8] = mapper_high;
        header[9] = chr.1 << 4 | prg.1;
        Self {
            header,
            prg_kib,
            chr_kib,
        }
    }

    pub(crate) fn with(mut self, byte: usize, bits: u8) -> Self {
        self.header[byte] |= bits;
        self
    }

    pub(crate) fn ines(mut self) -> Self {
        self.header[7] &= 0xF0;
        self
    }

    pub(crate) fn submapper(self, submapper: u8) -> Self {
        self.with(8, submapper << 4)
    }

    pub(crate) fn battery(self) -> Self {
        self.with(6, 2)
    }

    pub(crate) fn ram(self, kib: u32) -> Self {
        self.with(10, kib.ilog2() as u8 + 4)
    }

    pub(crate) fn nvram(self, kib: u32) -> Self {
        self.battery().with(10, (kib.ilog2() as u8 + 4) << 4)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.to_vec();
        for number in (0..self.prg_kib).chain(0..self.chr_kib) {
            bytes.extend((number as u16).to_le_bytes());
            bytes.extend_from_slice(&[0xFF; 1022]);
        }
        bytes
    }

    pub(crate) fn load(&self) -> Rig {
        let cartridge = Cartridge::new(&self.bytes()).unwrap();
        Rig {
            cartridge,
            cycle: 0,
        }
    }
}

/// The low byte and high nibble of a ROM's size: a count of units if possible, else an exponent.
fn size_field(kib: usize, unit: usize) -> (u8, u8) {
    if kib.is_multiple_of(unit) {
        ((kib / unit) as u8, (kib / unit / 256) as u8)
    } else {
        let zeros = kib.trailing_zeros() as usize;
        (((zeros + 10) << 2 | kib >> zeros >> 1) as u8, 15)
    }
}

pub(crate) struct Rig {
    pub cartridge: Cartridge,
    pub cycle: u64,
}

impl Rig {
    /// Makes these writes, a few cycles apart.
    pub(crate) fn write(&mut self, writes: &[(u16, u8)]) -> &mut Self {
        for &(address, value) in writes {
            self.cycle += 4;
            self.cartridge.cpu_write(address, value, self.cycle);
        }
        self
    }

    /// Reads as the CPU does, with the high byte of the address left on the bus.
    pub(crate) fn read(&mut self, address: u16) -> u8 {
        let open_bus = (address >> 8) as u8;
        if self.read_is_live(address) {
            self.cartridge.live_read(address, open_bus, self.cycle)
        } else {
            self.cpu_read(address).unwrap_or(open_bus)
        }
    }

    pub(crate) fn set_a12(&mut self, high: bool) {
        let cycle = self.cycle;
        self.ppu_event(PpuEvent::A12 { high, cycle });
    }

    /// Makes A12 rise this many times, a line apart.
    pub(crate) fn scanlines(&mut self, count: u16) -> &mut Self {
        for _ in 0..count {
            self.set_a12(false);
            self.cycle += 113;
            self.set_a12(true);
            self.cartridge.run_to(self.cycle);
        }
        self
    }

    /// Runs to the cycle that is forecast, if one is, and checks that the interrupt comes just then.
    pub(crate) fn cycles_to_irq(&mut self) -> Option<u64> {
        assert!(!self.irq());
        let IrqForecast::AtCycle(due) = self.next_irq() else {
            return None;
        };
        for cycle in [due - 1, due] {
            self.run_to(cycle);
            assert_eq!(self.irq(), cycle == due);
        }
        Some(due - std::mem::replace(&mut self.cycle, due))
    }

    /// The 8 KiB bank at each of `$8000`, `$A000`, `$C000` and `$E000`.
    pub(crate) fn prg(&self) -> [u16; 4] {
        [0x8000, 0xA000, 0xC000, 0xE000].map(|address| {
            u16::from_le_bytes([address, address + 1].map(|a| self.cpu_read(a).unwrap())) / 8
        })
    }

    /// The KiB of CHR ROM behind each page.
    pub(crate) fn chr(&self) -> [u16; 8] {
        std::array::from_fn(|page| {
            u16::from_le_bytes(*self.video_page(page).first_chunk().unwrap())
        })
    }

    /// For each nametable, the first one that shares its RAM.
    pub(crate) fn nametables(&self) -> [u8; 4] {
        let pages = [8, 9, 10, 11].map(|page| self.video_page(page).as_ptr());
        pages.map(|page| pages.iter().position(|other| *other == page).unwrap() as u8)
    }

    /// Writes RAM and reads it back.
    pub(crate) fn echo(&mut self, address: u16, value: u8) -> Option<u8> {
        self.write(&[(address, value)]).cpu_read(address)
    }

    /// Checks that `switch` turns a single screen to the other page, and its inverse back.
    pub(crate) fn assert_switches_screen(&mut self, mut switch: impl FnMut(&mut Self, bool)) {
        for high in [false, true] {
            switch(self, high);
            assert_eq!(self.nametables(), SINGLE);
            self.ppu_write(0x2C00, 10 + u8::from(high));
        }
        switch(self, false);
        assert_eq!(self.ppu_read(0x2000), 10);
    }
}

/// Eight pages in a row.
pub(crate) fn pages_from(first: u16) -> [u16; 8] {
    std::array::from_fn(|page| first + page as u16)
}

impl Deref for Rig {
    type Target = Cartridge;

    fn deref(&self) -> &Cartridge {
        &self.cartridge
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Cartridge {
        &mut self.cartridge
    }
}
