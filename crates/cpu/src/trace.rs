//! A trace line in the format of nestest's log.

use core::fmt::{self, Write};

use crate::addressing::in_page_of;
use crate::{Instruction, Mode, Registers};

/// The column at which the registers start.
const REGISTERS_COLUMN: usize = 48;

/// The instruction that is about to run, displayed as in nestest's log, up to the stack pointer.
///
/// ```
/// use nestegg_cpu::{Registers, Trace};
///
/// let memory = [0xA5, 0x02, 0x7F];
/// let trace = Trace::new(Registers::default(), |address| memory[usize::from(address)]);
/// assert_eq!(
///     trace.to_string(),
///     "0000  A5 02     LDA $02 = 7F                    A:00 X:00 Y:00 P:20 SP:00"
/// );
/// ```
#[derive(Clone, Debug)]
pub struct Trace<F> {
    registers: Registers,
    peek: F,
}

impl<F: Fn(u16) -> u8> Trace<F> {
    /// A trace of the instruction at `registers.pc`. `peek` must have no side effects.
    pub fn new(registers: Registers, peek: F) -> Self {
        Self { registers, peek }
    }

    fn pointer(&self, address: u16) -> u16 {
        let next = in_page_of(address, address.wrapping_add(1));
        u16::from_le_bytes([(self.peek)(address), (self.peek)(next)])
    }

    /// Where the operand leads, and what is there.
    fn write_target(&self, out: &mut impl Write, instruction: Instruction) -> fmt::Result {
        let Instruction {
            mode,
            operand,
            mnemonic,
            ..
        } = instruction;
        let by_x = matches!(mode, Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndirectX);
        let index = u16::from(if by_x {
            self.registers.x
        } else {
            self.registers.y
        });
        let mut address = operand.wrapping_add(index);
        match mode {
            Mode::Indirect => return write!(out, " = {:04X}", self.pointer(operand)),
            Mode::ZeroPage | Mode::Absolute if !mnemonic.starts_with('J') => address = operand,
            Mode::ZeroPageX | Mode::ZeroPageY => {
                address &= 0xFF;
                write!(out, " @ {address:02X}")?;
            }
            Mode::AbsoluteX | Mode::AbsoluteY => write!(out, " @ {address:04X}")?,
            Mode::IndirectX => {
                let pointer = address & 0xFF;
                address = self.pointer(pointer);
                write!(out, " @ {pointer:02X} = {address:04X}")?;
            }
            Mode::IndirectY => {
                let base = self.pointer(operand);
                address = base.wrapping_add(index);
                write!(out, " = {base:04X} @ {address:04X}")?;
            }
            _ => return Ok(()),
        }
        write!(out, " = {:02X}", (self.peek)(address))
    }
}

impl<F: Fn(u16) -> u8> fmt::Display for Trace<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Registers {
            a,
            x,
            y,
            s: stack,
            pc,
            p: flags,
        } = self.registers;
        let instruction = Instruction::decode(pc, &self.peek);
        let mut out = Columns { out: f, written: 0 };
        write!(out, "{pc:04X} ")?;
        for offset in 0..instruction.size() {
            write!(out, " {:02X}", (self.peek)(pc.wrapping_add(offset)))?;
        }
        out.pad_to(15)?;
        write!(
            out,
            "{}{instruction}",
            if instruction.is_official() { ' ' } else { '*' }
        )?;
        self.write_target(&mut out, instruction)?;
        out.pad_to(REGISTERS_COLUMN)?;
        let flags = flags.pushed_by_interrupt();
        write!(
            out,
            "A:{a:02X} X:{x:02X} Y:{y:02X} P:{flags:02X} SP:{stack:02X}"
        )
    }
}

/// Lines text up in columns without allocating.
struct Columns<W> {
    out: W,
    written: usize,
}

impl<W: Write> Columns<W> {
    fn pad_to(&mut self, column: usize) -> fmt::Result {
        let width = column.saturating_sub(self.written);
        write!(self, "{:width$}", "")
    }
}

impl<W: Write> Write for Columns<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.written += text.len();
        self.out.write_str(text)
    }
}
