//! Running the CPU between deadlines, where a cycle that touches only memory is just a count.
#![allow(clippy::inline_always)] // The count has to stay in a register of the host.

use crate::cpu::{Bus, Cpu, Interrupts};
use crate::machine::{DataBus, Machine, RAM_END};
use crate::{Registers, Shortcuts};

/// What changes on every cycle. It is kept apart, and passed by value, so that it needs no memory.
#[derive(Clone, Copy)]
struct Stride {
    /// Plain cycles that may still run before the next deadline.
    left: u32,
    /// The byte on the data bus.
    last: u8,
    /// Not 0 if anything but the registers may have changed since the last backward jump.
    changes: u8,
}

/// What changes only on other cycles.
struct Track<'a> {
    machine: &'a mut Machine,
    /// `left` as it stood when the machine's clock was last right.
    granted: u32,
    /// The registers at the last backward jump, and `left` at that moment.
    lap: Option<(Registers, u32)>,
    lap_polls_status: bool,
}

struct Sprint<'a, 'b> {
    stride: Stride,
    track: &'a mut Track<'b>,
    /// What `changes` starts from: 1 if idle loops are not to be skipped.
    never_idle: u8,
}

impl Machine {
    /// Runs `cpu` until the frame has ended.
    pub(crate) fn sprint(&mut self, cpu: &mut Cpu) {
        let never_idle = u8::from(!self.shortcuts.contains(Shortcuts::IDLE_LOOPS));
        let mut track = Track {
            machine: self,
            granted: 0,
            lap: None,
            lap_polls_status: false,
        };
        let mut sprint = Sprint {
            stride: track.grant(0),
            track: &mut track,
            never_idle,
        };
        let mut core = cpu.clone();
        while !sprint.track.machine.frame_ended {
            core.step(&mut sprint);
        }
        *cpu = core;
        sprint.track.account(sprint.stride);
    }
}

impl Track<'_> {
    /// Starts a stride after a whole cycle.
    #[inline]
    fn grant(&mut self, last: u8) -> Stride {
        let machine = &*self.machine;
        let until_due = machine
            .schedule
            .first_due()
            .saturating_sub(machine.cycle + 1);
        self.granted = if machine.is_busy() {
            0
        } else {
            until_due.min(u32::MAX.into()) as u32
        };
        Stride {
            left: self.granted,
            last,
            changes: 1,
        }
    }

    /// Tells the machine of the plain cycles that have run.
    #[inline]
    fn account(&mut self, stride: Stride) {
        if stride.left != self.granted {
            self.machine.cycle += u64::from(self.granted - stride.left);
            self.machine.data_bus = DataBus::both(stride.last);
            self.machine.read_was_held = false;
            self.granted = stride.left;
        }
    }

    #[cold]
    #[inline(never)]
    fn read(&mut self, stride: Stride, address: u16) -> Stride {
        self.account(stride);
        if stride.left > 0
            && let Some(last) = self.read_without_effect(address)
        {
            return Stride {
                left: stride.left - 1,
                last,
                ..stride
            };
        }
        let value = self.machine.read(address);
        self.grant(value)
    }

    /// The cartridge's RAM, or a `$2002` that reading again would not change.
    #[inline]
    fn read_without_effect(&mut self, address: u16) -> Option<u8> {
        let machine = &mut *self.machine;
        if address >= 0x4020 {
            return machine.cartridge.cpu_read(address);
        }
        let is_steady = address & 0xE007 == 0x2002 && machine.cycle + 1 < machine.schedule.status;
        (is_steady && machine.ppu.peek_register(address) < 0x80).then(|| {
            self.lap_polls_status = true;
            machine.ppu.read_register(address)
        })
    }

    #[cold]
    #[inline(never)]
    fn write(&mut self, stride: Stride, address: u16, value: u8) -> Stride {
        if stride.left > 0 && address >= 0x4020 && self.machine.cartridge.write_ram(address, value)
        {
            return Stride {
                left: stride.left - 1,
                last: value,
                changes: 1,
            };
        }
        self.account(stride);
        self.machine.write(address, value);
        self.grant(value)
    }

    /// A turn of `period` cycles has changed nothing, so neither will the next ones. Returns how
    /// many cycles of them fit.
    #[cold]
    #[inline(never)]
    fn skip_turns(&mut self, left: u32, period: u32) -> u32 {
        let mut room = u64::from(left);
        if self.lap_polls_status {
            let now = self.machine.cycle + u64::from(self.granted - left);
            room = room.min(self.machine.schedule.status.saturating_sub(now + 1));
        }
        let skipped = room - room % u64::from(period);
        self.machine.counters.skipped_cycles += skipped;
        skipped as u32
    }
}

impl Bus for Sprint<'_, '_> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        let machine = &*self.track.machine;
        let plain = match address {
            ..RAM_END => Some(machine.ram[usize::from(address) % 2048]),
            _ => machine.cartridge.read_rom(address),
        };
        self.stride = match (self.stride.left.checked_sub(1), plain) {
            (Some(left), Some(last)) => Stride {
                left,
                last,
                ..self.stride
            },
            _ => self.track.read(self.stride, address),
        };
        self.stride.last
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.stride = match self.stride.left.checked_sub(1) {
            Some(left) if address < RAM_END => {
                let old = core::mem::replace(
                    &mut self.track.machine.ram[usize::from(address) % 2048],
                    value,
                );
                Stride {
                    left,
                    last: value,
                    changes: self.stride.changes | old ^ value,
                }
            }
            _ => self.track.write(self.stride, address, value),
        };
    }

    #[inline(always)]
    fn interrupts(&self) -> Interrupts {
        self.track.machine.interrupts()
    }

    #[inline(always)]
    fn acknowledge_nmi(&mut self) {
        self.track.machine.acknowledge_nmi();
        self.stride.changes = 1;
    }

    #[inline(always)]
    fn last_read_was_held(&self) -> bool {
        self.stride.left == self.track.granted && self.track.machine.read_was_held
    }

    #[inline(always)]
    fn jumped_back(&mut self, registers: Registers) {
        let (stride, track) = (&mut self.stride, &mut *self.track);
        if core::mem::replace(&mut stride.changes, self.never_idle) != 0 {
            track.lap = None;
            return;
        }
        if let Some((before, left)) = track.lap
            && before == registers
        {
            stride.left -= track.skip_turns(stride.left, left - stride.left);
        }
        (track.lap, track.lap_polls_status) = (Some((registers, stride.left)), false);
    }
}
