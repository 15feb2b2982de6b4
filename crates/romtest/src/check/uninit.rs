//! Reads of RAM that nothing has written.
//!
//! Whether such a read is a fault can depend on what follows it, so each byte that is read is kept
//! as a suspect until the run ends.

use nestegg::cpu::{Instruction, Mode};
use nestegg::ppu::Mask;
use nestegg::{Access, AccessKind, Console};

use super::finding::name_byte;
use super::{Findings, Kind, Moment, Seen};
use crate::observe::{Executed, RAM_SIZE, picture_is_on, unmirrored};

use crate::symbols::ROM_START;

const CARTRIDGE_RAM: std::ops::Range<u16> = 0x6000..0x8000;
/// Comparisons within this many cycles of a signature's belong to the same warm-boot test.
const WARM_BOOT_TEST_CYCLES: u64 = 1000;
/// A sprite with this Y or more is below the picture, whatever its other bytes hold.
const HIDDEN_Y: u8 = 0xEF;

/// A byte that was read before it was written.
pub(super) struct Suspect {
    pub(super) address: u16,
    pub(super) at: Moment,
    /// Reads whose value was put to use.
    uses: u64,
    /// How many of those shifted it by one bit.
    shifts: u64,
    /// What it was compared with, if its first use was a comparison during start-up.
    compared_with: Option<u8>,
    /// Whether it was later given that very value, or the value came from a table.
    is_signature: bool,
}

#[derive(Clone, Copy, Default)]
struct Byte {
    unwritten: bool,
    suspect: Option<u16>,
}

pub(super) struct Uninit {
    /// By address, up to the end of cartridge RAM.
    bytes: Vec<Byte>,
    /// In order of their first reads.
    pub(super) suspects: Vec<Suspect>,
    /// The suspect that the last instruction loaded, and the register that it went to.
    just_loaded: Option<(usize, char)>,
    starting_up: bool,
}

/// The RAM that holds anything at power-on. With a battery or a trainer, the cartridge's does not.
pub(super) fn volatile_ram(console: &Console) -> impl Iterator<Item = u16> + use<> {
    let cartridge = console.cartridge();
    let size = if cartridge.header().battery || cartridge.header().trainer {
        0
    } else {
        cartridge.work_ram().len()
    };
    (0..RAM_SIZE as u16).chain(CARTRIDGE_RAM.take(size))
}

impl Uninit {
    pub(super) fn new(console: &Console) -> Self {
        let mut bytes = vec![Byte::default(); CARTRIDGE_RAM.end.into()];
        for address in volatile_ram(console) {
            bytes[usize::from(address)].unwritten = true;
        }
        Self {
            bytes,
            suspects: Vec::new(),
            just_loaded: None,
            starting_up: true,
        }
    }

    fn byte(&self, address: u16) -> Byte {
        self.bytes
            .get(usize::from(unmirrored(address)))
            .copied()
            .unwrap_or_default()
    }

    pub(super) fn observe(&mut self, seen: Seen) {
        self.starting_up = self.starting_up && !picture_is_on(seen.console);
        if let Some((suspect, register)) = self.just_loaded.take()
            && seen.step.instruction().and_then(compared_register) == Some(register)
        {
            let operand = seen.step.cpu_accesses().next_back();
            let suspect = &mut self.suspects[suspect];
            suspect.compared_with = operand.map(|operand| operand.value);
            // A signature of several bytes may be written much later, or only after some games.
            let mode = seen.step.instruction().map(|instruction| instruction.mode);
            suspect.is_signature = matches!(mode, Some(Mode::AbsoluteX | Mode::AbsoluteY))
                && operand.is_some_and(|operand| operand.address >= ROM_START);
        }
        for access in seen
            .step
            .accesses
            .iter()
            .filter(|access| access.address < CARTRIDGE_RAM.end)
        {
            match access.kind {
                AccessKind::Write => self.write(access, seen.step),
                _ if !self.byte(access.address).unwritten => {}
                // Some boards can put ROM where their RAM is.
                _ if seen
                    .console
                    .cartridge()
                    .prg_rom_offset(access.address)
                    .is_some() => {}
                AccessKind::Read if is_used(access, seen.step) => self.read(access, seen),
                AccessKind::OamDmaRead => self.copy_to_oam(access, seen),
                _ => {}
            }
        }
    }

    fn write(&mut self, access: &Access, step: &Executed) {
        let byte = &mut self.bytes[usize::from(unmirrored(access.address))];
        let Some(suspect) = byte
            .suspect
            .map(|index| &mut self.suspects[usize::from(index)])
        else {
            byte.unwritten = false;
            return;
        };
        // Reading a pad shifts eight new bits into a byte, and only then is it written.
        byte.unwritten &= step.instruction().is_some_and(is_shift) && suspect.shifts < 8;
        // All zeros or all ones is what RAM often powers on with, so it is no signature.
        suspect.is_signature |=
            suspect.compared_with == Some(access.value) && !matches!(access.value, 0 | 0xFF);
    }

    fn suspect(&mut self, address: u16, at: Moment, counts: bool) -> usize {
        let address = unmirrored(address);
        let index = *self.bytes[usize::from(address)]
            .suspect
            .get_or_insert_with(|| {
                let (uses, shifts, compared_with, is_signature) = (0, 0, None, false);
                self.suspects.push(Suspect {
                    address,
                    at,
                    uses,
                    shifts,
                    compared_with,
                    is_signature,
                });
                (self.suspects.len() - 1) as u16
            });
        let suspect = &mut self.suspects[usize::from(index)];
        if counts && suspect.uses == 0 {
            suspect.at = at;
        }
        suspect.uses += u64::from(counts);
        index.into()
    }

    fn read(&mut self, access: &Access, seen: Seen) {
        let index = self.suspect(access.address, seen.at(access), true);
        let suspect = &mut self.suspects[index];
        let Some(instruction) = seen.step.instruction() else {
            return;
        };
        suspect.shifts += u64::from(is_shift(instruction));
        suspect.compared_with = None;
        if self.starting_up && suspect.uses == 1 {
            let registers = seen.step.before;
            suspect.compared_with = compared_register(instruction).map(|register| match register {
                'X' => registers.x,
                'Y' => registers.y,
                _ => registers.a,
            });
            let loaded = instruction
                .mnemonic
                .strip_prefix("LD")
                .and_then(|name| name.chars().next());
            self.just_loaded = loaded.map(|register| (index, register));
        }
    }

    fn copy_to_oam(&mut self, access: &Access, seen: Seen) {
        let y_address = access.address & !3;
        let on_screen = self.byte(y_address).unwritten || seen.console.peek(y_address) < HIDDEN_Y;
        let shown = on_screen && seen.console.ppu().mask().contains(Mask::SPRITES);
        let mut at = seen.at(access);
        at.place = seen.step.previous_place;
        self.suspect(access.address, at, shown);
    }

    pub(super) fn finish(&self, findings: &mut Findings) {
        let signatures: Vec<u64> = (self.suspects.iter())
            .filter(|suspect| suspect.is_signature)
            .map(|signature| signature.at.cycle)
            .collect();
        for suspect in &self.suspects {
            let is_near = |cycle: &u64| cycle.abs_diff(suspect.at.cycle) <= WARM_BOOT_TEST_CYCLES;
            let tests_warm_boot = suspect.compared_with.is_some() && signatures.iter().any(is_near);
            let shifted_out = (suspect.shifts, suspect.uses) == (8, 8);
            let harmless = tests_warm_boot || shifted_out;
            if suspect.uses > 0 && !harmless {
                findings.add_repeated(Kind::UninitRead, suspect.at, suspect.uses, |symbols| {
                    let byte = name_byte(symbols, suspect.address);
                    format!("reads {byte}, which nothing has written; set it at start-up")
                });
            }
        }
    }
}

fn is_shift(instruction: Instruction) -> bool {
    matches!(instruction.mnemonic, "ASL" | "LSR" | "ROL" | "ROR")
}

fn compared_register(instruction: Instruction) -> Option<char> {
    match instruction.mnemonic {
        "CMP" | "EOR" => Some('A'),
        "CPX" => Some('X'),
        "CPY" => Some('Y'),
        _ => None,
    }
}

/// Whether the CPU wanted the value of a read, which it tells by the read's place in the
/// instruction. The others are dummy reads, made because every cycle must access something.
fn is_used(read: &Access, step: &Executed) -> bool {
    let Some(instruction) = step.instruction() else {
        return false;
    };
    let cycle = step
        .cpu_accesses()
        .take_while(|access| access.cycle < read.cycle)
        .count();
    let cycles = step.cpu_accesses().count();
    let is_pointer = match instruction.mode {
        Mode::IndirectY => matches!(cycle, 2 | 3),
        Mode::IndirectX | Mode::Indirect => matches!(cycle, 3 | 4),
        _ => false,
    };
    let writes = step
        .cpu_accesses()
        .filter(|access| access.kind == AccessKind::Write)
        .count();
    let is_data = match (instruction.mnemonic, instruction.mode) {
        ("PLA" | "PLP" | "RTI", _) => cycle >= 3,
        ("RTS", _) => matches!(cycle, 3 | 4),
        ("NOP" | "JSR", _) | (_, Mode::Implied | Mode::Accumulator | Mode::Relative) => false,
        // A store reads no data. The rest read it last, or last before their two writes.
        _ => writes != 1 && cycle + writes + 1 == cycles,
    };
    cycle < instruction.size().into() && instruction.mnemonic != "JSR" || is_pointer || is_data
}
