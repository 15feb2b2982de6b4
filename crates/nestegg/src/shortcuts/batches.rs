//! The console as the CPU's batches see it: memory, the pads, and a queue of accesses.
#![allow(clippy::inline_always, reason = "a batch must make no calls")]

use core::ops::ControlFlow;

use super::idle_loops::{Changes, Laps};
use super::{AccessQueue, Traps};
use crate::apu::Apu;
use crate::cartridge::CpuView;
use crate::cpu::{Bus, Cpu, Interrupts, PlainMemory, Unfinished};
use crate::machine::{DataBus, Follows, Machine, Ports};
use crate::ppu::{Control, DataStream};
use crate::ram::RAM_END;
use crate::{Port, Ppu, Region, Registers, Shortcuts};

impl Machine {
    /// Runs instructions up to a deadline, a register, a trap or the end of an idle lap.
    #[inline]
    pub(super) fn run_batch(&mut self, cpu: &mut Cpu, traps: Option<&Traps>) -> Option<Unfinished> {
        if self.fast_path.status.is_some() && self.repeatable_cycles() == 0 {
            self.forget_status();
        }
        let is_allowed = self.shortcuts.contains(Shortcuts::BATCHES);
        if !is_allowed || self.interrupts().contains(Interrupts::NMI) {
            return None;
        }
        match traps {
            None => self.run_batch_on::<false>(cpu, &Traps::NONE),
            Some(traps) => self.run_batch_on::<true>(cpu, traps),
        }
    }

    #[inline(never)]
    fn run_batch_on<const HAS_TRAPS: bool>(
        &mut self,
        cpu: &mut Cpu,
        traps: &Traps,
    ) -> Option<Unfinished> {
        let cycles = self.repeatable_cycles();
        let mut memory = Memory::<HAS_TRAPS> {
            is_irq_asserted: self.interrupts().contains(Interrupts::IRQ),
            ram: &mut self.ram,
            cartridge: self.cartridge.cpu_view(),
            status: &mut self.fast_path.status,
            ports: &mut self.ports,
            pads_read: &mut self.pads_read,
            region: self.region,
            apu: &self.apu,
            ppu: &self.ppu,
            board_follows: self.schedule.board_follows,
            data_stream: None,
            access_queue: &mut self.access_queue,
            traps,
            changes: self.fast_path.laps.changes,
            laps: &mut self.fast_path.laps,
            start: self.cycle,
        };
        let end = cpu.run_batch(&mut memory, cycles);
        memory.laps.changes = memory.changes;
        let end = end?;
        let cycle = self.cycle + u64::from(end.cycles);
        if !self.access_queue.is_empty() {
            self.make_queued_accesses();
        }
        self.cycle = cycle;
        self.counters.batched_cycles += u64::from(end.cycles);
        self.data_bus = DataBus::both(end.data_bus);
        end.unfinished
    }
}

struct Memory<'a, const HAS_TRAPS: bool> {
    ram: &'a mut [u8; 2048],
    cartridge: CpuView<'a>,
    status: &'a mut Option<u8>,
    ports: &'a mut Ports,
    pads_read: &'a mut bool,
    region: Region,
    apu: &'a Apu,
    ppu: &'a Ppu,
    board_follows: Follows,
    /// What `$2007` will give once the queue is through.
    data_stream: Option<DataStream>,
    access_queue: &'a mut AccessQueue,
    is_irq_asserted: bool,
    traps: &'a Traps,
    /// `laps.changes`, held here to save a look-up on each write.
    changes: Changes,
    laps: &'a mut Laps,
    /// The machine's cycle as the batch began.
    start: u64,
}

impl<const HAS_TRAPS: bool> Memory<'_, HAS_TRAPS> {
    /// Whether a write to the PPU leaves the interrupt lines and the deadlines as they are. No write
    /// in the queue changes the answer.
    #[inline]
    fn can_wait(&self, address: u16, value: u8) -> bool {
        let changed = Control::from_bits_retain(value) ^ self.ppu.control();
        match self.board_follows {
            _ if address == 0x2000 && changed.contains(Control::NMI) => false,
            Follows::Nothing | Follows::Reads => true,
            Follows::A12 => !self.ppu.moves_a12(address, value),
            Follows::Lines => {
                !self.ppu.switches_rendering(address, value)
                    && !self.cartridge.heeds_ppu_write(address, value)
            }
            Follows::Anything => false,
        }
    }

    /// Foretells a read of `$2007`, unless the board could react to it. The PPU knows nothing of the
    /// queue, so a stream starts only while that is empty. `None` ends the batch, and the stream.
    #[inline]
    fn read_data(&mut self, cycle: u32) -> Option<u8> {
        if self.access_queue.is_empty()
            && matches!(self.board_follows, Follows::Nothing | Follows::Lines)
        {
            self.data_stream = self.ppu.data_stream();
        }
        let stream = self.data_stream.as_mut()?;
        let value = stream.read(|address| self.cartridge.ppu_read(address))?;
        self.access_queue.push(cycle, 0x2007, None)?;
        (*self.status, self.changes) = (None, Changes::SOME);
        Some(value)
    }
}

impl<'a, const HAS_TRAPS: bool> PlainMemory<'a> for Memory<'a, HAS_TRAPS> {
    #[inline(always)]
    fn rom_page(&self, address: u16) -> Option<&'a [u8; 1024]> {
        self.cartridge.rom_page(address)
    }

    #[inline(always)]
    fn rom_window(&self, address: u16) -> Option<(u16, &'a [u8])> {
        self.cartridge.rom_window(address)
    }

    #[inline(always)]
    fn may_run(&self, pc: u16, is_in_rom: bool) -> bool {
        let is_on_stack = !is_in_rom && pc < RAM_END && (0xFE..0x200).contains(&(pc % 2048));
        !(is_on_stack || HAS_TRAPS && self.traps.has_instruction(pc))
    }

    #[inline(always)]
    fn read(&self, address: u16) -> Option<u8> {
        if HAS_TRAPS && self.traps.has_read(address) {
            None
        } else if address < RAM_END {
            Some(self.ram[usize::from(address) % 2048])
        } else {
            self.cartridge.read(address)
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) -> Option<()> {
        let cell = if HAS_TRAPS && self.traps.has_write(address) {
            return None;
        } else if address < RAM_END {
            &mut self.ram[usize::from(address) % 2048]
        } else {
            self.cartridge.ram_cell(address)?
        };
        self.changes
            .note_write(core::mem::replace(cell, value) ^ value);
        Some(())
    }

    #[inline]
    fn read_register(&mut self, address: u16, cycle: u32, data_bus: u8) -> Option<u8> {
        let port = match address {
            _ if HAS_TRAPS && self.traps.has_read(address) => return None,
            0x2002 => return *self.status,
            0x2007 => return self.read_data(cycle),
            // A Zapper needs the PPU.
            _ if self.ports.pads.has_zapper() => return None,
            0x4016 => Port::One,
            0x4017 => Port::Two,
            _ => return None,
        };
        (*self.pads_read, self.changes) = (true, Changes::SOME);
        let cycle = self.start + u64::from(cycle);
        Some(self.ports.read(port, data_bus, cycle, self.region))
    }

    #[inline]
    fn write_register(&mut self, address: u16, value: u8, cycle: u32) -> Option<()> {
        match address {
            _ if HAS_TRAPS && self.traps.has_write(address) => return None,
            0x2000..0x2008 if self.can_wait(address, value) => {
                self.access_queue.push(cycle, address, Some(value))?;
                (*self.status, self.data_stream) = (None, None);
            }
            _ if self.access_queue.is_empty() && self.apu.already_holds(address, value) => {
                self.changes.note_write(0);
                return Some(());
            }
            0x4000..=0x400F | 0x4011..=0x4013 => {
                self.access_queue.push(cycle, address, Some(value))?;
            }
            // The strobe may be a cycle early here, which only a breakpoint's stop could show.
            0x4016 if !HAS_TRAPS && self.ports.fed_strobes.is_none() => {
                self.ports.pads.set_expansion_outputs(value);
                self.ports.pads.set_strobe(value & 1 != 0);
            }
            _ => return None,
        }
        self.changes = Changes::SOME;
        Some(())
    }

    #[inline(always)]
    fn is_irq_asserted(&self) -> bool {
        self.is_irq_asserted
    }

    #[inline(always)]
    fn wants_jump(&mut self, x: u8, y: u8) -> bool {
        self.laps.may_repeat(&mut self.changes, x, y)
    }

    #[inline(always)]
    fn jumped_back(&mut self, registers: &Registers, cycles: u32) -> ControlFlow<()> {
        let changes = core::mem::take(&mut self.changes);
        let cycle = self.start + u64::from(cycles);
        if self.laps.end(changes, *registers, cycle) || self.laps.may_be_counting() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
