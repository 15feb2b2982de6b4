//! A shortcut: running instructions that touch only memory, a whole one at a time.
//!
//! The code is threaded: each opcode has a handler, which ends by calling that of the next.

mod patterns;

use core::ops::ControlFlow;

use crate::{Bus, Core, Cpu, Mode, Next, RegisterFile, Registers, rare};

/// The cycles of the longest instruction.
const LONGEST: u32 = 8;
/// The most cycles in one chain of handlers. An optimised build makes each call a jump; this
/// bounds the stack of any other. WebAssembly makes real calls too, which are quickest when shallow.
const LONGEST_CHAIN: u32 = if cfg!(any(debug_assertions, target_family = "wasm")) {
    64
} else {
    512
};

/// Memory whose accesses have no effect but on itself, for [`Cpu::run_batch`].
///
/// Any method may decline, which ends the batch. Dummy reads are left out in the zero page, on the
/// stack and within the KiB of an access that was accepted, so those must be free of effects.
pub trait PlainMemory<'rom> {
    /// The KiB that holds an address, if it is ROM. Code runs fastest from there.
    fn rom_page(&self, address: u16) -> Option<&'rom [u8; 1024]>;

    /// ROM around an address, and where it starts, which is on a whole KiB. The longer it is, the
    /// fewer jumps leave it. The default is the [`rom_page`](Self::rom_page).
    #[inline]
    fn rom_window(&self, address: u16) -> Option<(u16, &'rom [u8])> {
        Some((address & !0x3FF, self.rom_page(address)?))
    }

    /// Whether the instruction at `pc` may run. Decline one that has a byte on the stack, where
    /// `JSR` could change it, unless it `is_in_rom`.
    fn may_run(&self, pc: u16, is_in_rom: bool) -> bool;

    /// Reads a byte.
    fn read(&self, address: u16) -> Option<u8>;

    /// Writes a byte. Whether it accepts must not depend on the value.
    fn write(&mut self, address: u16, value: u8) -> Option<()>;

    /// A second chance for the last cycle of a load that [`read`](Self::read) declined. It is the
    /// batch's `cycle`th, and finds `data_bus` on the bus.
    #[inline]
    fn read_register(&mut self, _address: u16, _cycle: u32, _data_bus: u8) -> Option<u8> {
        None
    }

    /// The same for a store.
    #[inline]
    fn write_register(&mut self, _address: u16, _value: u8, _cycle: u32) -> Option<()> {
        None
    }

    /// Whether the IRQ line is asserted. No instruction that may unmask it is run then.
    fn is_irq_asserted(&self) -> bool;

    /// Hears of each backward jump but a delay loop's, with X and Y, and says whether to call
    /// [`jumped_back`](Self::jumped_back), which costs far more.
    #[inline]
    fn wants_jump(&mut self, _x: u8, _y: u8) -> bool {
        true
    }

    /// As [`Bus::jumped_back`], `cycles` into the batch, which it may end.
    #[inline]
    fn jumped_back(&mut self, _registers: &Registers, _cycles: u32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// What a batch of one cycle or more did to the bus.
#[derive(Clone, Copy, Debug)]
pub struct BatchEnd<const DECIMAL: bool = false> {
    /// The cycles that it took.
    pub cycles: u32,
    /// The byte of its last cycle.
    pub data_bus: u8,
    /// What is left of its last instruction. Give it to [`Cpu::finish`] before anything else.
    pub unfinished: Option<Unfinished<DECIMAL>>,
}

/// The end of a load or a store, three bytes long, whose operand is not in plain memory.
#[derive(Clone, Copy, Debug)]
pub struct Unfinished<const DECIMAL: bool = false> {
    dummy_read: Option<u16>,
    address: u16,
    access: LastAccess<DECIMAL>,
}

#[derive(Clone, Copy, Debug)]
enum LastAccess<const DECIMAL: bool> {
    Read(fn(&mut RegisterFile<DECIMAL>, u8)),
    Write(u8),
}

impl<const DECIMAL: bool> Cpu<DECIMAL> {
    /// Runs instructions as [`step`](Self::step) would, several times as fast, for at most
    /// `cycles`, in which no NMI may be waiting and neither interrupt line may change.
    ///
    /// It ends at the first instruction that `memory` declines, that might not fit, or that is a
    /// rare one. Run that by `step`, unless it is [unfinished](BatchEnd::unfinished). The result is
    /// `None` if no cycle ran.
    #[inline]
    pub fn run_batch<'rom, M: PlainMemory<'rom>>(
        &mut self,
        memory: &mut M,
        cycles: u32,
    ) -> Option<BatchEnd<DECIMAL>> {
        let takes_irq = memory.is_irq_asserted() && !self.registers.interrupt_disable;
        if self.next != Next::Instruction || takes_irq {
            return None;
        }
        let mut batch = Batch {
            r: self.registers,
            window: &[],
            window_start: 0,
            last_start: 0,
            chain_ran_out: true,
            end: BatchEnd {
                cycles: 0,
                data_bus: 0,
                unfinished: None,
            },
        };
        while batch.chain_ran_out
            && let Some(left) = cycles.checked_sub(batch.end.cycles + LONGEST)
        {
            let left = left.min(LONGEST_CHAIN);
            (batch.last_start, batch.chain_ran_out) = (batch.end.cycles + left, false);
            let offset = u32::from(batch.r.pc).wrapping_sub(batch.window_start);
            let a = batch.r.a;
            Cursor::start_chain(&mut batch, memory, a, offset, 0, left as i32);
        }
        self.registers = batch.r;
        (batch.end.cycles > 0).then_some(batch.end)
    }

    /// Runs the cycles that a batch has left of an instruction.
    #[inline]
    pub fn finish(&mut self, rest: Unfinished<DECIMAL>, bus: &mut impl Bus) {
        let (r, next) = (&mut self.registers, &mut self.next);
        r.pc = r.pc.wrapping_add(Mode::Absolute.size());
        if let Some(address) = rest.dummy_read {
            bus.read_dummy(address);
        }
        match rest.access {
            LastAccess::Read(operation) => operation(r, bus.read(rest.address)),
            LastAccess::Write(value) => bus.write(rest.address, value),
        }
        Core { r, next, bus }.poll();
    }
}

/// What handlers share in memory.
pub(crate) struct Batch<'rom, const DECIMAL: bool> {
    /// Within a chain, the program counter is not this one, but `window_start` plus a cursor's offset,
    /// and A is the cursor's.
    r: RegisterFile<DECIMAL>,
    /// The ROM that code last came from.
    window: &'rom [u8],
    window_start: u32,
    /// The last cycle of the batch after which this chain may start an instruction.
    last_start: u32,
    chain_ran_out: bool,
    end: BatchEnd<DECIMAL>,
}

/// What each handler passes to the next, field by field, so that it stays in the host's registers.
pub(crate) struct Cursor<'a, 'rom, M, const DECIMAL: bool> {
    pub(crate) batch: &'a mut Batch<'rom, DECIMAL>,
    pub(crate) memory: &'a mut M,
    /// Most instructions wait for the last one's A, and a byte is slow to come back from memory.
    pub(crate) a: u8,
    /// From the window's start to the opcode, which may be outside it.
    pub(crate) offset: u32,
    /// The bytes from there, the first in the lowest bits.
    pub(crate) code: u32,
    /// The cycles until `last_start`.
    pub(crate) left: i32,
    /// Whether the pattern has made a jump that must be reported. This one is not passed on.
    pub(crate) has_jumped_back: bool,
}

pub(crate) type Handler<'rom, M, const DECIMAL: bool> =
    fn(&mut Batch<'rom, DECIMAL>, &mut M, u8, u32, u32, i32);

/// Defines a [`Handler`] whose body has its arguments as a [`Cursor`].
macro_rules! handler {
    ($(#[$attribute:meta])* fn $name:ident($cursor:pat) $body:block) => {
        $(#[$attribute])*
        fn $name(
            batch: &mut Batch<'rom, DECIMAL>,
            memory: &mut M,
            a: u8,
            offset: u32,
            code: u32,
            left: i32,
        ) {
            let $cursor = Cursor { batch, memory, a, offset, code, left, has_jumped_back: false };
            $body
        }
    };
}

impl<'rom, M: PlainMemory<'rom>, const DECIMAL: bool> Cursor<'_, 'rom, M, DECIMAL> {
    #[inline(always)]
    fn cycles(&self) -> u32 {
        self.batch.last_start.wrapping_sub(self.left as u32)
    }

    #[inline(always)]
    fn pc(&self) -> u16 {
        self.batch.window_start.wrapping_add(self.offset) as u16
    }

    /// Runs an operation on the registers. A's stores cancel out when this is compiled.
    #[inline(always)]
    fn operate<T>(&mut self, operation: impl FnOnce(&mut RegisterFile<DECIMAL>) -> T) -> T {
        let stale = core::mem::replace(&mut self.batch.r.a, self.a);
        let result = operation(&mut self.batch.r);
        self.a = core::mem::replace(&mut self.batch.r.a, stale);
        result
    }

    #[inline(always)]
    fn pass_to(self, handler: Handler<'rom, M, DECIMAL>) {
        handler(
            self.batch,
            self.memory,
            self.a,
            self.offset,
            self.code,
            self.left,
        );
    }

    /// Goes on after a pattern that gave this result.
    #[inline(always)]
    pub(crate) fn go_on(self, result: Option<()>) {
        if result.is_none() {
            self.pass_to(Self::try_register);
        } else if self.has_jumped_back {
            self.pass_to(Self::report_jump);
        } else if self.left >= 0
            && let Some(code) = self.code_in_window()
        {
            self.run(Some(code), true);
        } else {
            rare();
            self.pass_to(Self::leave_window);
        }
    }

    #[inline(always)]
    fn code_in_window(&self) -> Option<u32> {
        let start = self.offset as usize;
        let bytes = self
            .batch
            .window
            .get(start..start.checked_add(4)?)?
            .first_chunk()?;
        Some(u32::from_le_bytes(*bytes))
    }

    #[inline(always)]
    fn run(mut self, code: Option<u32>, is_in_rom: bool) {
        match code {
            Some(code) if self.memory.may_run(self.pc(), is_in_rom) => {
                self.code = code;
                self.pass_to(Self::HANDLERS[code as usize % 256]);
            }
            _ => self.stop(),
        }
    }

    #[inline(always)]
    fn stop(self) {
        self.batch.r.a = self.a;
        (self.batch.r.pc, self.batch.end.cycles) = (self.pc(), self.cycles());
    }

    handler! {
        #[inline]
        fn start_chain(cursor) {
            cursor.go_on(Some(()));
        }
    }

    /// Runs an instruction that is in RAM, or across the end of a window.
    #[inline(always)]
    fn fetch_bytes(self) {
        let code = self.code_in_memory();
        self.run(code, false);
    }

    #[inline(always)]
    fn code_in_memory(&self) -> Option<u32> {
        let pc = self.pc();
        let opcode = self.memory.read(pc)?;
        let low = self.memory.read(pc.wrapping_add(1))?;
        let high = self.memory.read(pc.wrapping_add(2))?;
        Some(u32::from_le_bytes([opcode, low, high, 0]))
    }

    handler! {
        /// Goes on outside the window, if there is time.
        #[inline(never)]
        fn leave_window(cursor) {
            if cursor.left < 0 {
                cursor.batch.chain_ran_out = true;
                cursor.stop();
            } else if cursor.memory.rom_page(cursor.pc()).is_some() {
                cursor.pass_to(Self::move_window);
            } else {
                cursor.fetch_bytes();
            }
        }
    }

    handler! {
        #[inline(never)]
        fn move_window(mut cursor) {
            let pc = cursor.pc();
            if let Some((start, window)) = cursor.memory.rom_window(pc) {
                cursor.batch.window = window;
                cursor.batch.window_start = start.into();
                cursor.offset = pc.wrapping_sub(start).into();
            }
            match cursor.code_in_window() {
                None => cursor.fetch_bytes(),
                code => cursor.run(code, true),
            }
        }
    }

    handler! {
        /// Apart from the jumps' handlers, so that they need few of the host's registers.
        #[inline(never)]
        fn report_jump(cursor) {
            let registers = Registers { pc: cursor.pc(), a: cursor.a, ..cursor.batch.r.packed() };
            let cycles = cursor.cycles();
            match cursor.memory.jumped_back(&registers, cycles) {
                ControlFlow::Continue(()) => cursor.go_on(Some(())),
                ControlFlow::Break(()) => cursor.stop(),
            }
        }
    }

    handler! {
        /// Ends the batch, unless the memory can finish an instruction with one of its registers.
        #[cold]
        #[inline(never)]
        fn try_register(mut cursor) {
            match cursor.access_register() {
                None => cursor.stop(),
                finished => cursor.go_on(finished),
            }
        }
    }
}
