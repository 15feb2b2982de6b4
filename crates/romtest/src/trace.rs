//! A log of every instruction.

use std::fmt::Write as _;
use std::io::{self, Write};

use nestegg::Console;
use nestegg::cpu::{Event, Instruction, Mode, Trace};
use nestegg_symbols::Place;

use crate::Symbols;

/// Writes a line for each instruction: the columns of nestest's log, then where the instruction is
/// and what its operand is called. Frames and interrupts get a line of their own.
#[derive(Debug)]
pub struct Tracer<W> {
    symbols: Symbols,
    out: W,
}

impl<W: Write> Tracer<W> {
    /// A tracer that writes to `out`, which should be buffered.
    pub fn new(symbols: Symbols, out: W) -> Self {
        Self { symbols, out }
    }

    /// Runs a frame as [`Console::run_frame`] does, and logs it.
    ///
    /// # Errors
    /// If the log cannot be written.
    pub fn run_frame(&mut self, console: &mut Console) -> io::Result<()> {
        writeln!(self.out, "-- frame {}", console.frame_count())?;
        loop {
            let was_jammed = console.is_jammed();
            let line = if was_jammed {
                String::new()
            } else {
                self.line(console)
            };
            let step = console.step();
            match step.event {
                Event::Nmi => writeln!(self.out, "-- NMI")?,
                Event::Irq => writeln!(self.out, "-- IRQ")?,
                Event::Reset => writeln!(self.out, "-- reset")?,
                _ if was_jammed => {}
                _ => writeln!(self.out, "{line}")?,
            }
            if step.frame_ended {
                return self.out.flush();
            }
        }
    }

    fn line(&self, console: &Console) -> String {
        let (registers, ppu) = (console.registers(), console.ppu());
        let peek = |address| console.peek(address);
        let trace = Trace::new(registers, peek);
        let mut line = format!(
            "{trace} PPU:{:3},{:3} CYC:{}",
            ppu.scanline(),
            ppu.dot(),
            console.cycles()
        );
        let name = |address| self.symbols.name_at(Place::new(console, address));
        if let Some(here) = name(registers.pc) {
            let _ = write!(line, "  {here}");
        }
        let instruction = Instruction::decode(registers.pc, peek);
        if !matches!(
            instruction.mode,
            Mode::Implied | Mode::Accumulator | Mode::Immediate
        ) && let Some(operand) = name(instruction.operand)
        {
            let _ = write!(line, " -> {operand}");
        }
        line
    }
}
