//! Banks that are used before they are selected.
//!
//! Most mappers power on with their registers at random. So copies of the cartridge get random
//! registers and then the game's own writes, and whatever differs among them was left to chance.

use nestegg::{AccessKind, Cartridge, Config, Console};
use nestegg_symbols::ROM_START;

use super::{Findings, Kind, Moment, Seen};
use crate::observe::Flow;

/// The mappers whose registers are undefined at power-on, bar a last bank that is fixed.
const FIXED_LAST_BANK: [u16; 19] = [
    1, 2, 3, 4, 9, 10, 21, 22, 23, 24, 25, 26, 30, 69, 71, 85, 118, 119, 206,
];
/// Those that may start in any bank, so that each needs the reset code.
const ANY_BANK: [u16; 4] = [7, 11, 34, 66];
const MMC1: u16 = 1;
/// The bit of the page that has the vectors.
const LAST_PAGE: u16 = 1 << 15;
const START_UP_FRAMES: u64 = 30;
const COPIES: u64 = 4;
const RANDOM_WRITES: u64 = 1024;
/// MMC1 ignores a write that follows another at once.
const CYCLES_APART: u64 = 4;
/// The copies' clocks are ahead by the time that their random writes took.
const HEAD_START: u64 = (2 * RANDOM_WRITES + 2) * CYCLES_APART;

/// The smallest bank of any board.
pub(super) const PAGE_SIZE: usize = 0x1000;

/// Where each page leads in PRG ROM.
pub(super) fn pages(cartridge: &Cartridge) -> [Option<usize>; 16] {
    std::array::from_fn(|page| cartridge.prg_rom_offset((page * PAGE_SIZE) as u16))
}

/// A copy of the cartridge after random writes to `$8000-$FFFF`, if they changed anything.
pub(super) fn scrambled(console: &Console, seed: u64) -> Option<Cartridge> {
    let (mut copy, mut untouched) = (console.cartridge().clone(), console.cartridge().clone());
    let (mut random, mut cycle) = (oorandom::Rand32::new(seed), console.cycles());
    // Where the ROM fights the write, a byte of 0 wins, and one that gets through sets all there is.
    let has_conflicts = copy.has_bus_conflicts(ROM_START);
    let is_open = |&address: &u16| !has_conflicts || copy.read_rom(address) != Some(0);
    let addresses: Vec<u16> = (ROM_START..=u16::MAX).filter(is_open).collect();
    let enough = if has_conflicts { 1 } else { RANDOM_WRITES };
    for count in 0..2 * RANDOM_WRITES {
        if count >= enough && copy != untouched {
            break;
        }
        let [value, low, high, _] = random.rand_u32().to_le_bytes();
        let index = usize::from(u16::from_le_bytes([low, high])).checked_rem(addresses.len())?;
        cycle += CYCLES_APART;
        let is_serial = copy.header().mapper == MMC1;
        let value = if is_serial { value & 1 } else { value };
        copy.cpu_write(addresses[index], value, cycle);
        copy.run_to(cycle);
        untouched.run_to(cycle);
    }
    let has_changed = copy != untouched;
    if copy.header().mapper == MMC1 {
        // It powers on as this reset leaves it, with the last bank fixed.
        let reset = (ROM_START..=u16::MAX).find(|&address| copy.read_rom(address) >= Some(0x80));
        copy.cpu_write(reset.unwrap_or(ROM_START), 0x80, cycle + CYCLES_APART);
    }
    has_changed.then_some(copy)
}

/// A bit for each page of PRG ROM, and of CHR ROM, where a copy shows another bank.
fn differences(copy: &Cartridge, real: &Cartridge) -> (u16, u8) {
    let (mut prg, mut chr) = (0, 0);
    for (page, (copy, real)) in pages(copy).into_iter().zip(pages(real)).enumerate() {
        prg |= u16::from(real.is_some() && copy != real) << page;
    }
    for page in (0..8).filter(|&page| real.video_ram_offset(page as u16 * 0x400).is_none()) {
        chr |= u8::from(!std::ptr::eq(copy.video_page(page), real.video_page(page))) << page;
    }
    (prg, chr)
}

/// Whether a cartridge that powers on in another bank has reset code there, which soon leads to the
/// banks that the console has anyway.
fn finds_its_way(copy: &Cartridge, console: &Console) -> bool {
    let mut config = Config::default();
    config.region = Some(console.region());
    let mut consoles = [copy, console.cartridge()].map(|cartridge| {
        let mut console = Console::with_config(cartridge.clone(), &config);
        console.set_video_enabled(false);
        console.set_audio_enabled(false);
        console
    });
    (0..START_UP_FRAMES).any(|_| {
        consoles.iter_mut().for_each(Console::run_frame);
        pages(consoles[0].cartridge()) == pages(consoles[1].cartridge())
    })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Banks {
    copies: Vec<Cartridge>,
    /// A bit for each 4 KiB of the CPU's addresses where a copy shows other ROM.
    unset_prg: u16,
    /// The same for each KiB of CHR ROM.
    unset_chr: u8,
    /// One wrong turn is enough: all that ran after it would be reported too.
    has_strayed: bool,
}

impl Banks {
    pub(super) fn new(console: &Console) -> Self {
        let cartridge = console.cartridge();
        let mapper = cartridge.header().mapper;
        let is_telling = |copy: &Cartridge| match differences(copy, cartridge) {
            (0, 0) => false,
            (..LAST_PAGE, _) => true,
            _ => ANY_BANK.contains(&mapper) && !finds_its_way(copy, console),
        };
        let mut banks = Self::default();
        if FIXED_LAST_BANK.contains(&mapper) || ANY_BANK.contains(&mapper) {
            let copies = (0..4 * COPIES).filter_map(|seed| scrambled(console, seed));
            banks.copies = copies.filter(is_telling).take(COPIES as usize).collect();
        }
        banks.compare(cartridge);
        banks
    }

    fn compare(&mut self, real: &Cartridge) {
        (self.unset_prg, self.unset_chr) = (0, 0);
        self.copies.retain(|copy| {
            let (prg, chr) = differences(copy, real);
            (self.unset_prg, self.unset_chr) = (self.unset_prg | prg, self.unset_chr | chr);
            (prg, chr) != (0, 0)
        });
        if self.has_strayed {
            self.unset_prg = 0;
        }
    }

    /// Gives the copies the step's writes.
    pub(super) fn observe_devices(&mut self, seen: &Seen) {
        let last = seen.step.last();
        if self.copies.is_empty() || last.kind != AccessKind::Write || last.address < 0x4020 {
            return;
        }
        let is_ram = |address| seen.console.cartridge().read_rom(address).is_none();
        // NINA-001 has its registers over the end of RAM.
        if is_ram(last.address) && last.address < 0x7FFD {
            return;
        }
        for (index, cycle) in seen
            .step
            .cpu_cycles()
            .filter(|it| it.1.kind == AccessKind::Write)
        {
            for copy in &mut self.copies {
                copy.cpu_write(
                    cycle.address,
                    cycle.value,
                    seen.cycle_of(index) + HEAD_START,
                );
            }
        }
        self.compare(seen.console.cartridge());
    }

    #[inline]
    pub(super) fn observe(&mut self, seen: &Seen, findings: &mut Findings) {
        let is_unset = |address: u16| self.unset_prg >> (address >> 12) & 1 != 0;
        if self.unset_prg != 0
            && (is_unset(seen.step.after.pc) || is_unset(seen.step.last().address))
        {
            self.look_closely(seen, findings);
        }
    }

    #[inline(never)]
    fn look_closely(&mut self, seen: &Seen, findings: &mut Findings) {
        let Seen { console, step, .. } = *seen;
        let is_chance = |address: u16| {
            let real = console.cartridge().read_rom(address);
            real.is_some()
                && self
                    .copies
                    .iter()
                    .any(|copy| copy.read_rom(address) != real)
        };
        let next =
            nestegg::cpu::Instruction::decode(step.after.pc, |address| console.peek(address));
        let runs_into = (0..next.size()).any(|byte| is_chance(step.after.pc.wrapping_add(byte)));
        let reads = super::usage::reads_operand(step) || step.flow == Flow::Reset;
        let (verb, address) = match step.last().address {
            address if reads && is_chance(address) => ("reads", address),
            _ if runs_into => ("goes on to", step.after.pc),
            _ => return,
        };
        let mut at: Moment = seen.at_end();
        if step.flow == Flow::Reset {
            at.place = crate::Place::of_pc(console);
        }
        findings.add(Kind::UnsetBank, at, |_| {
            format!(
                "{verb} ${address:04X} before its bank is selected, and a console powers on with \
                 any bank there; select it first"
            )
        });
        (self.has_strayed, self.unset_prg) = (true, 0);
    }

    pub(super) fn has_unset_patterns(&self) -> bool {
        self.unset_chr != 0
    }

    /// Whether the 16 bytes of a pattern in CHR ROM depend on how the board powered on.
    pub(super) fn is_pattern_unset(&self, real: &Cartridge, address: u16) -> bool {
        let (page, start) = (usize::from(address / 0x400), usize::from(address % 0x400));
        let differs = |copy: &Cartridge| {
            copy.video_page(page)[start..start + 16] != real.video_page(page)[start..start + 16]
        };
        self.unset_chr >> page & 1 != 0 && self.copies.iter().any(differs)
    }
}
