//! Address decoding, and the data bus.

use core::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Machine;
use crate::cartridge::{Format, PpuEvent, Watch};
use crate::ram::RAM_END;
use crate::{Cartridge, Port};

/// While the CPU's address is here, the registers inside the 2A03 are enabled.
pub(super) const INNER_REGISTERS: RangeInclusive<u16> = 0x4000..=0x401F;

/// The values left on the data lines, which a read returns when nothing answers it.
/// AccuracyCoin's "Internal Data Bus" tells the two apart.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DataBus {
    /// Inside the 2A03. A DMC fetch does not reach it.
    inner: u8,
    /// On the board. A read of `$4015` does not reach it.
    pub(super) outer: u8,
}

impl DataBus {
    #[inline]
    pub(crate) fn both(value: u8) -> Self {
        Self {
            inner: value,
            outer: value,
        }
    }
}

impl Machine {
    #[inline]
    pub(super) fn cpu_read(&mut self, address: u16) -> u8 {
        self.data_bus.inner = self.bus_read(address, INNER_REGISTERS.contains(&address));
        self.data_bus.inner
    }

    /// As `bus_read`, but the byte reaches the inner bus, where `$4015` finds its bit 5.
    pub(super) fn oam_dma_read(&mut self, address: u16, inner_registers: bool) -> u8 {
        self.data_bus.inner = self.read_outside(address);
        if inner_registers {
            self.data_bus.inner = self.read_inside(address);
        }
        self.data_bus.inner
    }

    /// The 2A03's registers are enabled by the CPU's address but chosen by the low bits of whichever
    /// address is on the bus, so DMA can set them off (AccuracyCoin "APU Register Activation").
    #[inline]
    pub(super) fn bus_read(&mut self, address: u16, inner_registers: bool) -> u8 {
        let value = self.read_outside(address);
        if inner_registers {
            self.read_inside(address)
        } else {
            value
        }
    }

    #[inline]
    fn read_outside(&mut self, address: u16) -> u8 {
        let value = match address {
            ..RAM_END => self.ram[usize::from(address) % 2048],
            RAM_END..0x4000 => self.read_ppu(address),
            0x4000..0x4020 if !self.is_music_timer(address) => self.data_bus.outer,
            _ => match self.cartridge.read_memory(address) {
                Some(value) => value,
                None => self.read_board(address),
            },
        };
        self.data_bus.outer = self.cheats.apply(address, value);
        self.data_bus.outer
    }

    fn read_inside(&mut self, address: u16) -> u8 {
        let port = match address % 32 {
            0x15 => {
                self.catch_up_apu();
                let status = self.apu.read_status(self.data_bus.inner);
                self.reschedule_apu();
                return status;
            }
            0x16 => Port::One,
            0x17 => Port::Two,
            _ => return self.data_bus.outer,
        };
        self.pads_read = true;
        self.data_bus.outer = self.read_port(port);
        self.data_bus.outer
    }

    pub(crate) fn read_ppu(&mut self, address: u16) -> u8 {
        let is_status = address % 8 == 2;
        if !is_status || self.cycle >= self.schedule.status {
            self.catch_up_ppu();
            if is_status {
                self.forecast_status();
            }
        }
        let value = self.ppu.read_register(address);
        if address % 8 == 7 {
            self.ppu_was_changed();
        }
        value
    }

    pub(crate) fn ppu_was_changed(&mut self) {
        self.schedule.status = 0;
        self.reschedule_ppu();
    }

    #[inline]
    pub(crate) fn bus_write(&mut self, address: u16, value: u8) {
        self.data_bus = DataBus::both(value);
        match address {
            ..RAM_END => self.ram[usize::from(address) % 2048] = value,
            RAM_END..0x4000 => {
                self.catch_up_ppu();
                self.ppu.write_register(address, value);
                if self.cartridge.watches() == Watch::Scanlines {
                    self.report_ppu_write(address, value);
                }
                self.ppu_was_changed();
            }
            0x4014 => {
                self.oam_dma_page = Some(value);
                if self.cartridge.watches() == Watch::Scanlines {
                    self.catch_up_ppu();
                    self.report_ppu_write(address, value);
                    self.ppu_was_changed();
                }
            }
            0x4016 => self.ports.write(value),
            0x4000..0x4020 if !self.is_music_timer(address) => {
                self.catch_up_apu();
                self.apu.write_register(address, value);
                self.reschedule_apu();
            }
            _ => self.write_cartridge(address, value),
        }
    }

    #[inline(never)]
    fn report_ppu_write(&mut self, address: u16, value: u8) {
        let event = PpuEvent::RegisterWritten { address, value };
        self.cartridge.ppu_event(event);
    }

    /// NSF2 puts a timer among the 2A03's unused registers.
    #[inline]
    fn is_music_timer(&self, address: u16) -> bool {
        matches!(address, 0x401B..=0x401D) && self.cartridge.header().format == Format::Music
    }

    #[cold]
    fn read_board(&mut self, address: u16) -> u8 {
        let (open_bus, cycle) = (self.data_bus.outer, self.cycle);
        if !self.cartridge.read_is_live(address) {
            return self.cartridge.cpu_read(address).unwrap_or(open_bus);
        }
        let needs_ppu = self.cartridge.read_needs_ppu(address);
        self.access_board(address, needs_ppu, |board| {
            board.live_read(address, open_bus, cycle)
        })
    }

    fn write_cartridge(&mut self, address: u16, value: u8) {
        let cycle = self.cycle;
        let needs_ppu = self.cartridge.write_needs_ppu(address, value)
            && !(self.cartridge.write_needs_only_a12(address)
                && self.ppu.earliest_a12_rise(1) > self.region.dots_by(cycle));
        self.access_board(address, needs_ppu, |board| {
            board.cpu_write(address, value, cycle);
        });
    }

    /// Makes an access that can change the board, once all that it bears on has caught up.
    #[inline]
    fn access_board<T>(
        &mut self,
        address: u16,
        needs_ppu: bool,
        access: impl FnOnce(&mut Cartridge) -> T,
    ) -> T {
        if needs_ppu {
            self.catch_up_ppu();
        }
        if self.cartridge.needs_sound(address) {
            self.catch_up_apu();
        }
        let forecast = self.cartridge.next_irq();
        let result = access(&mut self.cartridge);
        if self.cartridge.next_irq() != forecast {
            self.reschedule_ppu();
            self.reschedule_board();
        }
        result
    }

    pub(crate) fn peek(&self, address: u16) -> u8 {
        let DataBus { inner, outer } = self.data_bus;
        let value = match address {
            ..RAM_END => self.ram[usize::from(address) % 2048],
            RAM_END..0x4000 => self.ppu.peek_register(address),
            0x4015 => self.apu.peek_status(inner),
            0x4016 => self.peek_port(Port::One),
            0x4017 => self.peek_port(Port::Two),
            0x4000..0x4020 => outer,
            _ => self.cartridge.cpu_read(address).unwrap_or(outer),
        };
        self.cheats.apply(address, value)
    }

    pub(crate) fn poke(&mut self, address: u16, value: u8) {
        match address {
            ..RAM_END => self.ram[usize::from(address) % 2048] = value,
            RAM_END..0x4020 => {}
            _ => self.cartridge.poke(address, value),
        }
    }
}
