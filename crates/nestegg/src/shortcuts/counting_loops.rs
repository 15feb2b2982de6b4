//! Skipping the laps of a wait loop that counts, as games do to seed their random numbers.
//!
//! Such a lap changes one byte of RAM, by an `INC` or `DEC`, and touches that byte in no other way.
//! The count can then steer the lap only through the N and Z flags. So the lap is tried on a copy of
//! the CPU with each of their three outcomes, and if all agree, the laps that follow are the same.

use crate::cpu::{Bus, Cpu, Interrupts};
use crate::machine::{DataBus, Machine};
use crate::ram::RAM_END;
use crate::{Registers, Shortcuts, Status};

const MOST_INSTRUCTIONS: usize = 8;
/// The read and two writes of an `INC` or `DEC`.
const ACCESSES_OF_COUNT: usize = 3;

#[derive(Clone, Copy, PartialEq)]
struct Lap {
    /// The counter's place in RAM, and what a lap adds to it.
    counter: (usize, u8),
    cycles: u32,
    data_bus: u8,
}

impl Machine {
    /// Skips laps up to the next deadline, if `cpu` is in a loop that only counts.
    #[inline(never)]
    pub(super) fn skip_counting_laps(&mut self, cpu: &Cpu) -> Option<()> {
        let lap = self.try_lap(cpu, Status::empty())?;
        let is_regular = [Status::ZERO, Status::NEGATIVE]
            .into_iter()
            .all(|flags| self.try_lap(cpu, flags) == Some(lap));
        let laps = self.repeatable_cycles() / lap.cycles;
        if !is_regular || laps == 0 || !self.shortcuts.contains(Shortcuts::IDLE_LOOPS) {
            return None;
        }
        let (cell, step) = lap.counter;
        self.ram[cell] = self.ram[cell].wrapping_add(step.wrapping_mul(laps as u8));
        self.data_bus = DataBus::both(lap.data_bus);
        self.skip_laps((laps, lap.cycles));
        Some(())
    }

    /// Runs a lap on a copy of `cpu`, in which the count sets these `flags`.
    fn try_lap(&self, cpu: &Cpu, flags: Status) -> Option<Lap> {
        let mut copy = cpu.clone();
        let mut counter = None;
        let mut bus = Trial {
            machine: self,
            addresses: [0; _],
            cycles: 0,
            data_bus: 0,
            is_counting: false,
            has_failed: false,
        };
        for _ in 0..MOST_INSTRUCTIONS {
            let step = match bus.peek(copy.next_instruction()?)? {
                0xE6 | 0xEE => Some(1),       // INC
                0xC6 | 0xCE => Some(u8::MAX), // DEC
                _ => None,
            };
            bus.is_counting = step.is_some() && counter.is_none();
            copy.step(&mut bus);
            if bus.has_failed || copy.next_instruction().is_none() {
                return None;
            }
            if let Some(step) = step {
                counter = Some((usize::from(bus.addresses[bus.cycles - 1]) % 2048, step));
                let registers = copy.registers();
                let p = (registers.p - Status::ZERO - Status::NEGATIVE) | flags;
                copy.set_registers(Registers { p, ..registers });
            }
            if copy.registers() == cpu.registers() {
                let counter = counter?;
                let accesses = (bus.addresses[..bus.cycles].iter()).filter(|&&address| {
                    address < RAM_END && usize::from(address) % 2048 == counter.0
                });
                return (accesses.count() == ACCESSES_OF_COUNT).then_some(Lap {
                    counter,
                    cycles: bus.cycles as u32,
                    data_bus: bus.data_bus,
                });
            }
        }
        None
    }
}

/// A bus that changes nothing, and fails at any cycle that is not plain or that changes memory.
struct Trial<'a> {
    machine: &'a Machine,
    /// Of each cycle so far. No instruction has more than eight.
    addresses: [u16; MOST_INSTRUCTIONS * 8],
    cycles: usize,
    data_bus: u8,
    /// Whether this instruction may change a byte of RAM.
    is_counting: bool,
    has_failed: bool,
}

impl Trial<'_> {
    fn peek(&self, address: u16) -> Option<u8> {
        match address {
            ..RAM_END => Some(self.machine.ram[usize::from(address) % 2048]),
            0x2002 => self.machine.fast_path.status,
            _ => self.machine.cartridge.read_memory(address),
        }
    }

    fn record(&mut self, address: u16, value: u8) {
        self.addresses[self.cycles] = address;
        self.cycles += 1;
        self.data_bus = value;
    }
}

impl Bus for Trial<'_> {
    #[inline(never)]
    fn read(&mut self, address: u16) -> u8 {
        let value = self.peek(address);
        self.has_failed |= value.is_none();
        self.record(address, value.unwrap_or(0));
        self.data_bus
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        let is_allowed = self.is_counting || self.peek(address) == Some(value);
        self.has_failed |= address >= RAM_END || !is_allowed;
        self.record(address, value);
    }

    fn interrupts(&self) -> Interrupts {
        self.machine.interrupts()
    }
}
