//! The core's access patterns once more: without their dummy cycles, and with a count of cycles in
//! place of a call for each. The opcodes and operations are the core's own.
//!
//! A pattern returns `None` to end the batch. If it has counted no cycles by then, it has changed
//! nothing that running the same instruction by `Cpu::step` would not change in the same way.

use super::{Cursor, LastAccess, PlainMemory, Unfinished};
use crate::addressing::{CarryCycle, in_page_of};
use crate::{Mode, RegisterFile, rare};

const PLP: u8 = 0x28;
const RTI: u8 = 0x40;
const CLI: u8 = 0x58;
const DEY: u8 = 0x88;
const DEX: u8 = 0xCA;
/// A `BNE` to the one-byte instruction before it, and the cycles of a lap of the two.
const BNE_TO_PREVIOUS: u16 = u16::from_le_bytes([0xD0, 0xFD]);
const DELAY_LAP_CYCLES: u32 = 5;

/// Where an operand is.
#[derive(Clone, Copy)]
struct Place {
    address: u16,
    /// The address before indexing.
    base: u16,
    /// The cycles that found it, and whether a dummy read for the index's carry follows them.
    cycles: i32,
    waits: bool,
}

impl Place {
    #[inline(always)]
    fn cycles_before_access(self) -> i32 {
        self.cycles + i32::from(self.waits)
    }
}

/// The steps that patterns share.
impl<'rom, M: PlainMemory<'rom>, const DECIMAL: bool> Cursor<'_, 'rom, M, DECIMAL> {
    #[inline(always)]
    pub(crate) fn admits(&self, opcode: u8) -> bool {
        !(matches!(opcode, PLP | RTI | CLI) && self.memory.is_irq_asserted())
    }

    /// At the start of a delay loop, `DEX` or `DEY` and then `BNE`, passes over all laps but the
    /// last, or as many as fit.
    #[inline(always)]
    pub(crate) fn skip_delay_laps(&mut self, opcode: u8) {
        if !matches!(opcode, DEX | DEY) || self.word() != BNE_TO_PREVIOUS {
            return;
        }
        rare();
        let stays_in_page = self.offset ^ self.offset.wrapping_add(3) < 0x100;
        if stays_in_page && self.memory.may_run(self.pc().wrapping_add(1), false) {
            let r = &mut self.batch.r;
            let count = if opcode == DEX { &mut r.x } else { &mut r.y };
            let laps = (self.left as u32 / DELAY_LAP_CYCLES).min(count.wrapping_sub(1).into());
            *count = count.wrapping_sub(laps as u8);
            self.left -= (laps * DELAY_LAP_CYCLES) as i32;
        }
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        (self.code >> 8) as u8
    }

    #[inline(always)]
    fn word(&self) -> u16 {
        (self.code >> 8) as u16
    }

    #[inline(always)]
    fn third_byte(&self) -> u8 {
        (self.code >> 16) as u8
    }

    #[inline(always)]
    fn read_pointer(&self, address: u16) -> Option<u16> {
        let next = in_page_of(address, address.wrapping_add(1));
        let bytes = [self.memory.read(address)?, self.memory.read(next)?];
        Some(u16::from_le_bytes(bytes))
    }

    #[inline(always)]
    fn place(&self, mode: Mode, carry_cycle: CarryCycle) -> Option<Place> {
        let zero_page = |index: u8| u16::from(self.byte().wrapping_add(index));
        let (base, index, cycles) = match mode {
            Mode::ZeroPage => (zero_page(0), None, 2),
            Mode::ZeroPageX => (zero_page(self.batch.r.x), None, 3),
            Mode::ZeroPageY => (zero_page(self.batch.r.y), None, 3),
            Mode::Absolute => (self.word(), None, 3),
            Mode::IndirectX => (self.read_pointer(zero_page(self.batch.r.x))?, None, 5),
            Mode::AbsoluteX => (self.word(), Some(self.batch.r.x), 3),
            Mode::AbsoluteY => (self.word(), Some(self.batch.r.y), 3),
            Mode::IndirectY => (self.read_pointer(zero_page(0))?, Some(self.batch.r.y), 4),
            _ => return None,
        };
        let address = base.wrapping_add(index.unwrap_or(0).into());
        if base ^ address >= 0x400 {
            rare();
            self.memory.read(in_page_of(base, address))?;
        }
        let always_waits = index.is_some() && carry_cycle == CarryCycle::Always;
        Some(Place {
            address,
            base,
            cycles,
            waits: always_waits || base ^ address >= 0x100,
        })
    }

    /// Ends the batch before the operand is touched.
    #[inline(always)]
    fn leave(&mut self, mode: Mode, place: Place, access: LastAccess<DECIMAL>) -> Option<()> {
        rare();
        if mode.size() == 3 {
            self.left -= place.cycles;
            self.batch.end.data_bus = self.third_byte();
            self.batch.end.unfinished = Some(Unfinished {
                dummy_read: (place.waits).then_some(in_page_of(place.base, place.address)),
                address: place.address,
                access,
            });
        }
        None
    }

    /// Finishes what was [left](Self::leave), if the memory takes it as a register's.
    #[inline(always)]
    pub(super) fn access_register(&mut self) -> Option<()> {
        let rest = self.batch.end.unfinished.as_ref();
        let rest = rest.filter(|rest| rest.dummy_read.is_none())?;
        let (address, cycle) = (rest.address, self.cycles() + 1);
        let value = match rest.access {
            LastAccess::Read(operation) => {
                let data_bus = self.third_byte();
                let value = self.memory.read_register(address, cycle, data_bus)?;
                self.operate(|r| operation(r, value));
                value
            }
            LastAccess::Write(value) => {
                self.memory.write_register(address, value, cycle)?;
                value
            }
        };
        self.batch.end.unfinished = None;
        self.finish(Mode::Absolute, 1, value)
    }

    /// The stack's address at `offset` from S.
    #[inline(always)]
    fn stack(&self, offset: i8) -> u16 {
        0x100 | u16::from(self.batch.r.s.wrapping_add_signed(offset))
    }

    #[inline(always)]
    fn read_stack_word(&self, offset: i8) -> Option<u16> {
        self.read_pointer(self.stack(offset))
    }

    /// Finishes an instruction, and goes on at `offset`.
    #[inline(always)]
    #[expect(clippy::unnecessary_wraps, reason = "it is each pattern's last line")]
    fn go_on_at(&mut self, offset: u32, cycles: i32, data_bus: u8) -> Option<()> {
        self.offset = offset;
        self.left -= cycles;
        self.batch.end.data_bus = data_bus;
        Some(())
    }

    #[inline(always)]
    fn finish(&mut self, mode: Mode, cycles: i32, data_bus: u8) -> Option<()> {
        let next = self.offset.wrapping_add(mode.size().into());
        self.go_on_at(next, cycles, data_bus)
    }

    #[inline(always)]
    fn go_to(&mut self, pc: u16, cycles: i32, data_bus: u8) -> Option<()> {
        let offset = u32::from(pc).wrapping_sub(self.batch.window_start);
        self.go_on_at(offset, cycles, data_bus)
    }

    #[inline(always)]
    fn note_jump(&mut self, backwards: bool) {
        self.has_jumped_back = backwards && self.memory.wants_jump(self.batch.r.x, self.batch.r.y);
    }
}

/// The access patterns.
impl<'rom, M: PlainMemory<'rom>, const DECIMAL: bool> Cursor<'_, 'rom, M, DECIMAL> {
    #[inline(always)]
    pub(crate) fn implied(
        &mut self,
        mode: Mode,
        operation: impl FnOnce(&mut RegisterFile<DECIMAL>),
    ) -> Option<()> {
        self.operate(operation);
        self.finish(mode, 2, self.byte())
    }

    #[inline(always)]
    pub(crate) fn read(
        &mut self,
        mode: Mode,
        operation: fn(&mut RegisterFile<DECIMAL>, u8),
    ) -> Option<()> {
        let (value, cycles) = if mode == Mode::Immediate {
            (self.byte(), 1)
        } else {
            let place = self.place(mode, CarryCycle::IfCrossed)?;
            let Some(value) = self.memory.read(place.address) else {
                return self.leave(mode, place, LastAccess::Read(operation));
            };
            (value, place.cycles_before_access())
        };
        self.operate(|r| operation(r, value));
        self.finish(mode, cycles + 1, value)
    }

    #[inline(always)]
    pub(crate) fn store(
        &mut self,
        mode: Mode,
        source: impl FnOnce(&RegisterFile<DECIMAL>) -> u8,
    ) -> Option<()> {
        let place = self.place(mode, CarryCycle::Always)?;
        let value = self.operate(|r| source(r));
        if self.memory.write(place.address, value).is_none() {
            return self.leave(mode, place, LastAccess::Write(value));
        }
        self.finish(mode, place.cycles_before_access() + 1, value)
    }

    #[inline(always)]
    pub(crate) fn modify(
        &mut self,
        mode: Mode,
        operation: impl FnOnce(&mut RegisterFile<DECIMAL>, u8) -> u8,
    ) -> Option<()> {
        self.modify_then(mode, operation, |_, _| ())
    }

    #[inline(always)]
    pub(crate) fn modify_then(
        &mut self,
        mode: Mode,
        operation: impl FnOnce(&mut RegisterFile<DECIMAL>, u8) -> u8,
        then: impl FnOnce(&mut RegisterFile<DECIMAL>, u8),
    ) -> Option<()> {
        let place = self.place(mode, CarryCycle::Always)?;
        let old = self.memory.read(place.address)?;
        self.memory.write(place.address, old)?;
        let new = self.operate(|r| operation(r, old));
        self.memory.write(place.address, new);
        self.operate(|r| then(r, new));
        self.finish(mode, place.cycles_before_access() + 3, new)
    }

    #[inline(always)]
    pub(crate) fn push_register(
        &mut self,
        mode: Mode,
        source: impl FnOnce(&RegisterFile<DECIMAL>) -> u8,
    ) -> Option<()> {
        let value = self.operate(|r| source(r));
        self.memory.write(self.stack(0), value)?;
        self.batch.r.s = self.batch.r.s.wrapping_sub(1);
        self.finish(mode, 3, value)
    }

    #[inline(always)]
    pub(crate) fn pull_register(
        &mut self,
        mode: Mode,
        load: impl FnOnce(&mut RegisterFile<DECIMAL>, u8),
    ) -> Option<()> {
        let value = self.memory.read(self.stack(1))?;
        self.batch.r.s = self.batch.r.s.wrapping_add(1);
        self.operate(|r| load(r, value));
        self.finish(mode, 4, value)
    }

    #[inline(always)]
    pub(crate) fn branch(
        &mut self,
        mode: Mode,
        is_taken: impl FnOnce(&RegisterFile<DECIMAL>) -> bool,
    ) -> Option<()> {
        if !self.operate(|r| is_taken(r)) {
            return self.finish(mode, 2, self.byte());
        }
        // An offset has the low byte of its address.
        let (from, distance) = (self.offset.wrapping_add(2), self.byte() as i8);
        let target = from.wrapping_add_signed(distance.into());
        let (cycles, data_bus) = if from ^ target < 0x100 {
            (3, self.third_byte())
        } else {
            rare();
            let uncarried = in_page_of(self.pc().wrapping_add(2), target as u16);
            (4, self.memory.read(uncarried)?)
        };
        self.note_jump(distance < 0);
        self.go_on_at(target, cycles, data_bus)
    }

    #[inline(always)]
    pub(crate) fn jmp(&mut self, mode: Mode) -> Option<()> {
        let (target, cycles) = match mode {
            Mode::Indirect => (self.read_pointer(self.word())?, 5),
            _ => (self.word(), 3),
        };
        self.note_jump(target <= self.pc());
        self.go_to(target, cycles, (target >> 8) as u8)
    }

    #[inline(always)]
    pub(crate) fn jsr(&mut self, _: Mode) -> Option<()> {
        let [low, high] = self.pc().wrapping_add(2).to_le_bytes();
        self.memory.write(self.stack(0), high)?;
        self.memory.write(self.stack(-1), low)?;
        self.batch.r.s = self.batch.r.s.wrapping_sub(2);
        self.go_to(self.word(), 6, self.third_byte())
    }

    #[inline(always)]
    pub(crate) fn rts(&mut self, _: Mode) -> Option<()> {
        let address = self.read_stack_word(1)?;
        let data_bus = self.memory.read(address)?;
        self.batch.r.s = self.batch.r.s.wrapping_add(2);
        self.go_to(address.wrapping_add(1), 6, data_bus)
    }

    #[inline(always)]
    pub(crate) fn rti(&mut self, _: Mode) -> Option<()> {
        let (status, pc) = (self.memory.read(self.stack(1))?, self.read_stack_word(2)?);
        self.batch.r.set_status(status);
        self.batch.r.s = self.batch.r.s.wrapping_add(3);
        self.go_to(pc, 6, (pc >> 8) as u8)
    }
}

/// The patterns that are left to the core.
#[expect(clippy::unused_self, reason = "the table of opcodes calls them so")]
impl<'rom, M: PlainMemory<'rom>, const DECIMAL: bool> Cursor<'_, 'rom, M, DECIMAL> {
    pub(crate) fn brk(&mut self, _: Mode) -> Option<()> {
        None
    }

    pub(crate) fn jam(&mut self, _: Mode) -> Option<()> {
        None
    }

    pub(crate) fn store_and_high(
        &mut self,
        _: Mode,
        _: impl FnOnce(&mut RegisterFile<DECIMAL>) -> u8,
    ) -> Option<()> {
        None
    }
}
