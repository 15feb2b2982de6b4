//! A console that is driven by name.

use std::ops::ControlFlow;
use std::path::Path;

use nestegg::cpu::{Event, Registers, Status};
use nestegg::{Cartridge, Console, Palette};
use nestegg_play::text;
use nestegg_play::{Game, Setup};
use nestegg_symbols::{CallStack, LineStarts, NameError, Place, Start, poke_ram};

use crate::error::{Error, Result};
use crate::observe::cycles_per_frame;
use crate::{Image, Input, InputScript, Symbols, run_observed};

/// How long anything is waited for, unless a limit is given: ten seconds of NTSC.
pub(crate) const DEFAULT_FRAME_LIMIT: u64 = 600;
pub(crate) const STACK_PAGE: u16 = 0x0100;
/// Where a called routine returns to. No code can be there: it is the APU's test registers.
const RETURN_ADDRESS: u16 = 0x401C;
const JSR_CYCLES: u64 = 6;

/// The registers that a routine is called with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Args {
    /// The accumulator.
    pub a: u8,
    /// The X register.
    pub x: u8,
    /// The Y register.
    pub y: u8,
    /// The carry flag.
    pub carry: bool,
}

/// What a routine returned, and what it cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Returned {
    /// The accumulator.
    pub a: u8,
    /// The X register.
    pub x: u8,
    /// The Y register.
    pub y: u8,
    /// The carry flag.
    pub carry: bool,
    /// The zero flag.
    pub zero: bool,
    /// The negative flag.
    pub negative: bool,
    /// The overflow flag.
    pub overflow: bool,
    /// Cycles, with the `JSR` and the `RTS`, without interrupt handlers.
    pub cycles: u64,
    /// The most stack in use at once, with the return address, without interrupt handlers.
    pub stack_bytes: u8,
}

/// A finished call.
pub(crate) struct Call {
    pub(crate) registers: Registers,
    pub(crate) cycles: u64,
    stack_bytes: u8,
}

/// A console and its program's [`Symbols`]. A clone costs no more than the console's, so a
/// property test can start each case from one.
#[derive(Clone, Debug)]
pub struct Harness {
    console: Console,
    symbols: Symbols,
}

impl Harness {
    /// Powers on a console with this ROM.
    ///
    /// # Errors
    /// If the bytes are not a ROM that the console runs.
    pub fn new(rom: &[u8], symbols: Symbols) -> Result<Self> {
        Ok(Self::with_console(Console::new(rom)?, symbols))
    }

    /// Powers on a console with a ROM file and the symbols [beside](Symbols::beside) it.
    ///
    /// # Errors
    /// If either file cannot be read.
    pub fn open(rom: impl AsRef<Path>) -> Result<Self> {
        let console = power_on(rom.as_ref(), &Setup::default())?;
        Ok(Self::with_console(console, Symbols::beside(rom)?))
    }

    /// Takes over a console as it stands.
    pub fn with_console(console: Console, symbols: Symbols) -> Self {
        Self { console, symbols }
    }

    /// The console.
    pub fn console(&self) -> &Console {
        &self.console
    }

    /// The console, to do anything else with.
    pub fn console_mut(&mut self) -> &mut Console {
        &mut self.console
    }

    /// The symbols.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The last frame, in the default palette.
    pub fn screen(&self) -> Image {
        Image::of_frame(self.console.frame(), &Palette::default())
    }

    /// Where the CPU sees a name now.
    ///
    /// # Errors
    /// If the name is not one address, or its bank is not switched in.
    pub fn address(&self, name: &str) -> Result<u16> {
        Ok(self.symbols.address(name, &self.console)?)
    }

    /// Reads a byte, with no side effects.
    ///
    /// # Errors
    /// As [`address`](Self::address).
    pub fn read(&self, name: &str) -> Result<u8> {
        Ok(self.console.peek(self.address(name)?))
    }

    /// Reads 16 bits, low byte first.
    ///
    /// # Errors
    /// As [`address`](Self::address).
    pub fn read_word(&self, name: &str) -> Result<u16> {
        let bytes = self.read_bytes(name, 2)?;
        Ok(u16::from_le_bytes([bytes[0], bytes[1]]))
    }

    /// Reads bytes.
    ///
    /// # Errors
    /// As [`address`](Self::address).
    pub fn read_bytes(&self, name: &str, count: usize) -> Result<Vec<u8>> {
        let addresses = addresses_from(self.address(name)?).take(count);
        Ok(addresses
            .map(|address| self.console.peek(address))
            .collect())
    }

    /// Sets a byte of RAM.
    ///
    /// # Errors
    /// As [`write_bytes`](Self::write_bytes).
    pub fn write(&mut self, name: &str, value: u8) -> Result<()> {
        self.write_bytes(name, &[value])
    }

    /// Sets 16 bits of RAM, low byte first.
    ///
    /// # Errors
    /// As [`write_bytes`](Self::write_bytes).
    pub fn write_word(&mut self, name: &str, value: u16) -> Result<()> {
        self.write_bytes(name, &value.to_le_bytes())
    }

    /// Sets bytes of RAM.
    ///
    /// # Errors
    /// As [`address`](Self::address), or if a byte is not RAM.
    pub fn write_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        for (address, &value) in addresses_from(self.address(name)?).zip(bytes) {
            if !poke_ram(&mut self.console, address, value) {
                let name = text::excerpt(name);
                return Err(NameError::NotRam { name, address }.into());
            }
        }
        Ok(())
    }

    /// Holds these buttons from now on.
    pub fn hold(&mut self, input: impl Into<Input>) {
        input.into().apply(&mut self.console);
    }

    /// Runs to the start of vblank this many times.
    pub fn run_frames(&mut self, frames: u64) {
        for _ in 0..frames {
            self.console.run_frame();
        }
    }

    /// Plays a script from its frame 0.
    pub fn play(&mut self, script: &InputScript, frames: u64) {
        script.start(&mut self.console);
        for frame in 0..frames {
            self.hold(script.at(frame));
            self.console.run_frame();
        }
    }

    /// Runs until the CPU next arrives at a label or a source line (`game.c:56`), in its own bank,
    /// and returns the cycles that took.
    ///
    /// # Errors
    /// If the place is unknown, the CPU jams, or `frames` frames end first.
    pub fn run_until(&mut self, label: &str, frames: u64) -> Result<u64> {
        // Only a source line is worth reading the program's code for.
        let starts = if label.contains(':') {
            LineStarts::new(&self.symbols, &self.console).named(label)?
        } else {
            Start::of_targets(self.symbols.code(label)?)
        };
        let at = |place| starts.iter().filter(move |start| start.is_at(place));
        let is_there = |place| at(place).next().is_some();
        let mut stack = CallStack::new(&self.symbols, &self.console);
        let (start, mut arrived) = (self.console.cycles(), false);
        // An interrupt may come between arriving at the label and running it: the return from
        // that is not a new arrival.
        let mut still_there =
            is_there(Place::of_pc(&self.console)).then(|| self.console.registers().s);
        for _ in 0..frames {
            run_observed(&mut self.console, |console, step| {
                stack.observe(console, step);
                if step.event == Event::Instruction && is_there(step.place) {
                    still_there = None;
                }
                arrived = at(step.next).any(|start| start.admits(&stack, console))
                    && still_there != Some(step.after.s);
                if arrived || step.event == Event::Jammed {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            });
            self.ensure_running()?;
            if arrived {
                return Ok(self.console.cycles() - start);
            }
        }
        Err(self.gave_up(format!("`{}`", text::excerpt(label)), frames))
    }

    /// Calls a routine as `JSR` would, then puts the program's own registers back, so that it
    /// can go on.
    ///
    /// Interrupts are held off so that they do not change the routine's inputs. NMIs are let
    /// through after one frame's time, for a routine that waits for one.
    ///
    /// # Errors
    /// If the name is not one address, the CPU jams, or the routine takes over 600 frames.
    pub fn call(&mut self, routine: &str, args: Args) -> Result<Returned> {
        let mut registers = self.registers();
        (registers.a, registers.x, registers.y) = (args.a, args.x, args.y);
        registers.p.set(Status::CARRY, args.carry);
        let call = self.call_with(routine, registers, DEFAULT_FRAME_LIMIT)?;
        let Registers { a, x, y, p, .. } = call.registers;
        Ok(Returned {
            a,
            x,
            y,
            carry: p.contains(Status::CARRY),
            zero: p.contains(Status::ZERO),
            negative: p.contains(Status::NEGATIVE),
            overflow: p.contains(Status::OVERFLOW),
            cycles: call.cycles,
            stack_bytes: call.stack_bytes,
        })
    }

    /// The registers, once the CPU has come out of reset.
    pub(crate) fn registers(&mut self) -> Registers {
        if self.console.is_resetting() {
            self.console.step();
        }
        self.console.registers()
    }

    pub(crate) fn call_with(
        &mut self,
        routine: &str,
        mut entry: Registers,
        frames: u64,
    ) -> Result<Call> {
        let caller = self.registers();
        let base = entry.s;
        entry.pc = self.address(routine)?;
        entry.p.insert(Status::INTERRUPT_DISABLE);
        for byte in (RETURN_ADDRESS - 1).to_be_bytes() {
            self.console.poke(STACK_PAGE | u16::from(entry.s), byte);
            entry.s = entry.s.wrapping_sub(1);
        }
        self.console.set_registers(entry);

        let quiet_cycles = cycles_per_frame(self.console.region()) as u64;
        let mut call = Call {
            registers: entry,
            cycles: JSR_CYCLES,
            stack_bytes: 2,
        };
        let (mut ended, mut in_handler) = (0, false);
        while in_handler || call.registers.pc != RETURN_ADDRESS {
            if ended > frames {
                return Err(self.gave_up(format!("`{}` to return", text::excerpt(routine)), frames));
            }
            let step = self.step()?;
            ended += u64::from(step.frame_ended);
            let now = self.console.registers();
            if in_handler {
                in_handler = (now.pc, now.s) != (call.registers.pc, call.registers.s);
            } else if step.event == Event::Instruction {
                call.registers = now;
                call.cycles += u64::from(step.cycles);
                call.stack_bytes = call.stack_bytes.max(base.wrapping_sub(now.s));
            } else if call.cycles < quiet_cycles
                && (step.event != Event::Irq || call.cycles == JSR_CYCLES)
            {
                self.console.set_registers(call.registers);
            } else {
                in_handler = true;
            }
        }
        self.console.set_registers(caller);
        self.console.catch_up();
        Ok(call)
    }

    /// Leaves the PPU and APU behind, so a run of these must end by catching up.
    fn step(&mut self) -> Result<nestegg::Step> {
        let step = self.console.step_late(|_| ());
        self.ensure_running().map(|()| step)
    }

    pub(crate) fn ensure_running(&self) -> Result<()> {
        if self.console.is_jammed() {
            return Err(Error::Jammed {
                at: self.whereabouts(),
            });
        }
        Ok(())
    }

    fn gave_up(&mut self, goal: String, frames: u64) -> Error {
        self.console.catch_up();
        let at = self.whereabouts();
        Error::OutOfFrames { goal, frames, at }
    }

    fn whereabouts(&self) -> String {
        self.symbols.describe(Place::of_pc(&self.console))
    }
}

fn addresses_from(first: u16) -> impl Iterator<Item = u16> {
    (0..=u16::MAX).map(move |distance| first.wrapping_add(distance))
}

/// A console for a ROM file.
pub(crate) fn power_on(path: &Path, setup: &Setup) -> Result<Console> {
    let file = nestegg_files::read(path, Cartridge::MAX_FILE_SIZE)?;
    let game = Game::open(&path.to_string_lossy(), file);
    let game = game.map_err(|error| Error::invalid(path, None, &error))?;
    Ok(game.power_on(setup))
}
