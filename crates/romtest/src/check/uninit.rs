//! Reads of RAM that nothing has written.
//!
//! Whether such a read is a fault can depend on what follows it, so each byte that is read is kept
//! as a suspect until the run ends.

use nestegg::cpu::{Instruction, Mode};
use nestegg::ppu::Mask;
use nestegg::{AccessKind, BusCycle, Console};
use nestegg_symbols::{Place, ROM_START};

use super::finding::name_byte;
use super::{Findings, Kind, Moment, Seen};
use crate::observe::{Executed, RAM_SIZE, rendering_is_on, unmirrored};

const CARTRIDGE_RAM: std::ops::Range<u16> = 0x6000..0x8000;
/// Comparisons within this many cycles of a signature's belong to the same warm-boot test.
const WARM_BOOT_TEST_CYCLES: u64 = 1000;
/// A sprite with this Y or more is below the picture, whatever its other bytes hold.
const HIDDEN_Y: u8 = 0xEF;

/// A byte that was read before it was written.
#[derive(Clone, Debug)]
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

#[derive(Clone, Copy, Debug, Default)]
struct Byte {
    unwritten: bool,
    suspect: Option<u16>,
}

impl Suspect {
    /// Whether nothing that is still to come can clear it.
    fn is_guilty(&self) -> bool {
        self.uses > 0 && self.compared_with.is_none() && (self.shifts < self.uses || self.uses > 8)
    }

    fn report(&self, count: u64, findings: &mut Findings) {
        findings.add_repeated(Kind::UninitRead, self.at, count, |symbols| {
            let byte = name_byte(symbols, self.address);
            format!("reads {byte}, which nothing has written; set it at start-up")
        });
    }
}

#[derive(Clone, Debug)]
pub(super) struct Uninit {
    /// For every address, whether it may lead to a byte that is unwritten or a suspect.
    is_watched: Box<[bool; 0x10000]>,
    /// By address, up to the end of cartridge RAM.
    bytes: Vec<Byte>,
    /// In order of their first reads.
    pub(super) suspects: Vec<Suspect>,
    /// The suspect that the last instruction loaded, and the register that it went to.
    just_loaded: Option<(usize, char)>,
    starting_up: bool,
    /// The latest cycle on which an unwritten byte was used.
    pub(super) used_at: u64,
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
        let is_unwritten = |address| {
            bytes
                .get(usize::from(unmirrored(address)))
                .is_some_and(|byte| byte.unwritten)
        };
        let is_watched: Box<[bool]> = (0..=u16::MAX).map(is_unwritten).collect();
        Self {
            is_watched: is_watched
                .try_into()
                .expect("there is one for each address"),
            bytes,
            suspects: Vec::new(),
            just_loaded: None,
            starting_up: true,
            used_at: 0,
        }
    }

    fn byte(&self, address: u16) -> Byte {
        self.bytes
            .get(usize::from(unmirrored(address)))
            .copied()
            .unwrap_or_default()
    }

    pub(super) fn is_suspect(&self, address: u16) -> bool {
        self.byte(address).suspect.is_some()
    }

    pub(super) fn is_unwritten(&self, address: u16) -> bool {
        self.byte(address).unwritten
    }

    /// Returns the address if a `BIT` read an unwritten byte, which is no fault unless its flags
    /// are [used](Self::read_by_bit): most such `BIT`s only skip the instruction in their operand.
    #[inline]
    pub(super) fn observe(
        &mut self,
        seen: &Seen,
        dma_by: Place,
        findings: &mut Findings,
    ) -> Option<u16> {
        if self.just_loaded.is_some() {
            self.follow_load(seen, findings);
        }
        let is_watched = |cycle: &BusCycle| self.is_watched[usize::from(cycle.address)];
        if !seen
            .step
            .bus
            .iter()
            .fold(false, |any, cycle| any | is_watched(cycle))
        {
            return None;
        }
        self.look_closely(seen, dma_by, findings)
    }

    pub(super) fn observe_devices(&mut self, seen: &Seen) {
        self.starting_up = self.starting_up && !rendering_is_on(seen.console);
    }

    #[cold]
    fn follow_load(&mut self, seen: &Seen, findings: &mut Findings) {
        let Some((suspect, register)) = self.just_loaded.take() else {
            return;
        };
        let (suspect, instruction) = (&mut self.suspects[suspect], seen.step.instruction());
        if instruction.and_then(compared_register) != Some(register) {
            return suspect.report(0, findings);
        }
        let operand = seen.step.last();
        suspect.compared_with = Some(operand.value);
        // A signature of several bytes may be written much later, or only after some games.
        let mode = instruction.map(|instruction| instruction.mode);
        suspect.is_signature =
            matches!(mode, Some(Mode::AbsoluteX | Mode::AbsoluteY)) && operand.address >= ROM_START;
    }

    #[inline(never)]
    fn look_closely(&mut self, seen: &Seen, dma_by: Place, findings: &mut Findings) -> Option<u16> {
        let mut read_by_bit = None;
        for (index, access) in seen.step.bus.iter().enumerate() {
            let address = access.address;
            match access.kind {
                _ if !self.is_watched[usize::from(address)] => {}
                AccessKind::Write => self.write(*access, seen.step),
                _ if !self.is_unwritten(address) => {}
                // Some boards can put ROM where their RAM is.
                _ if Place::new(seen.console, address).rom_offset.is_some() => {}
                AccessKind::Read if is_used(index, seen.step) => match seen.step.opcode {
                    Some(0x24 | 0x2C) if seen.step.age_of(index) == 0 => {
                        read_by_bit = Some(address);
                    }
                    _ => self.read(address, seen.at(index), seen.step, findings),
                },
                AccessKind::OamDmaRead => self.copy_to_oam(index, seen, dma_by, findings),
                _ => {}
            }
        }
        read_by_bit
    }

    fn write(&mut self, access: BusCycle, step: &Executed) {
        let byte = &mut self.bytes[usize::from(unmirrored(access.address))];
        let suspect = byte
            .suspect
            .map(|index| &mut self.suspects[usize::from(index)]);
        let Some(suspect) = suspect else {
            byte.unwritten = false;
            self.is_watched[usize::from(access.address)] = false;
            return;
        };
        // Reading a pad shifts eight new bits into a byte, and only then is it written.
        byte.unwritten &= suspect.shifts < 8 && step.instruction().is_some_and(is_shift);
        // All zeros or all ones is what RAM often powers on with, so it is no signature.
        suspect.is_signature |=
            suspect.compared_with == Some(access.value) && !matches!(access.value, 0 | 0xFF);
        self.is_watched[usize::from(access.address)] =
            byte.unwritten || suspect.compared_with.is_some();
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
        self.used_at = self.used_at.max(at.cycle);
        index.into()
    }

    fn read(&mut self, address: u16, at: Moment, step: &Executed, findings: &mut Findings) {
        let index = self.suspect(address, at, true);
        let suspect = &mut self.suspects[index];
        let Some(instruction) = step.instruction() else {
            return;
        };
        let was_guilty = suspect.uses > 9;
        suspect.shifts += u64::from(is_shift(instruction));
        suspect.compared_with = None;
        if self.starting_up && suspect.uses == 1 {
            suspect.compared_with = compared_register(instruction).map(|register| match register {
                'X' => step.before.x,
                'Y' => step.before.y,
                _ => step.before.a,
            });
            let loaded = instruction
                .mnemonic
                .strip_prefix("LD")
                .and_then(|name| name.chars().next());
            self.just_loaded = loaded.map(|register| (index, register));
        }
        if !was_guilty && self.just_loaded.is_none() && suspect.is_guilty() {
            suspect.report(0, findings);
        }
    }

    /// The flags of a `BIT` that read this unwritten byte have been used.
    pub(super) fn read_by_bit(&mut self, address: u16, at: Moment, findings: &mut Findings) {
        let index = self.suspect(address, at, true);
        self.suspects[index].compared_with = None;
        self.suspects[index].report(0, findings);
    }

    fn copy_to_oam(&mut self, index: usize, seen: &Seen, dma_by: Place, findings: &mut Findings) {
        let address = seen.step.bus[index].address;
        let y_address = address & !3;
        let on_screen = self.is_unwritten(y_address) || seen.console.peek(y_address) < HIDDEN_Y;
        let shown = on_screen && seen.console.ppu().mask().contains(Mask::SPRITES);
        if !shown && self.byte(address).suspect.is_some() {
            return;
        }
        let at = Moment {
            place: dma_by,
            ..seen.at(index)
        };
        let index = self.suspect(address, at, shown);
        if shown && self.suspects[index].uses == 1 {
            self.suspects[index].report(0, findings);
        }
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
                suspect.report(suspect.uses, findings);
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
fn is_used(index: usize, step: &Executed) -> bool {
    let Some(instruction) = step.instruction() else {
        return false;
    };
    let cycle = step
        .cpu_cycles()
        .take_while(|&(other, _)| other < index)
        .count();
    let cycles = step.cpu_cycles().count();
    let is_pointer = match instruction.mode {
        Mode::IndirectY => matches!(cycle, 2 | 3),
        Mode::IndirectX | Mode::Indirect => matches!(cycle, 3 | 4),
        _ => false,
    };
    let writes = step
        .cpu_cycles()
        .filter(|(_, access)| access.kind == AccessKind::Write)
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
