//! Facts about known cartridges, for the iNES headers that cannot state them or get them wrong.
//! `tools/header-database` writes `games.rs` from MAME's list.

#[rustfmt::skip]
mod games;

use super::{Format, HEADER_SIZE, Header, Mirroring, PowerOnRam, RAM_UNIT, Timing};
use crate::BoardInfo;
use crate::boards::Ram;

/// A kind of cartridge. Sizes are in KiB.
#[derive(Clone, Copy)]
struct Facts {
    /// The mapper and the submapper.
    board: (u16, u8),
    /// PRG and CHR ROM.
    rom: (u16, u16),
    /// Work RAM without and with a battery; `None` where nobody has looked inside.
    ram: Option<(u8, u8)>,
    /// `None` where the board switches it.
    mirroring: Option<Mirroring>,
    battery: bool,
    pal: bool,
    input_device: u8,
    power_on: PowerOnRam,
}

fn bytes(kib: impl Into<usize>) -> usize {
    kib.into() * 1024
}

/// Looks a file up by its PRG and CHR ROM together.
fn find(header: &Header, file: &[u8]) -> Option<Facts> {
    let rom = &file[HEADER_SIZE + header.trainer_size()..header.file_size()];
    let kinds = games::GAMES.iter();
    let mut kinds = kinds
        .filter(|(facts, _)| bytes(facts.rom.0 + facts.rom.1) == rom.len())
        .peekable();
    kinds.peek()?;
    let crc = crc32fast::hash(rom);
    kinds.find_map(|(facts, crcs)| crcs.contains(&crc).then_some(*facts))
}

/// The header of `file`, with what is known of its ROM put in.
pub(super) fn correct(header: Header, file: &[u8]) -> Header {
    match find(&header, file) {
        Some(facts) if header.format == Format::Nes2 => header.completed(facts),
        Some(facts) => header.corrected(facts),
        None => header,
    }
}

/// The same for a patched file. Whatever the patch has changed in the header wins over the facts.
pub(super) fn correct_patched(header: Header, file: &[u8], original: &[u8]) -> Header {
    let Ok(before) = Header::parse(original) else {
        return correct(header, file);
    };
    let Some(mut facts) = find(&header, file).or_else(|| find(&before, original)) else {
        return header;
    };
    if header.format == Format::Nes2 {
        return header.completed(facts);
    }

    let mut keeps_board = [before.mapper, facts.board.0].contains(&header.mapper);
    let (prg, chr) = (header.prg_rom_size, header.chr_rom_size);
    if (prg, chr) != (before.prg_rom_size, before.chr_rom_size) {
        facts.rom = ((prg / 1024) as u16, (chr / 1024) as u16);
        // A ROM that has outgrown the real board was made for the mapper that its header names.
        keeps_board &= BoardInfo::find(facts.board.0)
            .is_none_or(|board| prg <= board.max_prg_rom_size && chr <= board.max_chr_rom_size);
        // These submappers have 32 KiB of PRG ROM that cannot be switched.
        if prg > 0x8000 && matches!(facts.board, (1, 5) | (206, 1)) {
            facts.board.1 = 0;
        }
    }
    let known_board = (
        facts.board.0,
        facts.board.1,
        facts.mirroring.unwrap_or(header.mirroring),
    );
    if !keeps_board {
        facts.board = (header.mapper, header.submapper);
    }
    if !keeps_board || header.mirroring != before.mirroring {
        facts.mirroring = Some(header.mirroring);
    }
    let ram_size = |header: &Header| header.prg_ram_size + header.prg_nvram_size;
    if !keeps_board || ram_size(&header) != ram_size(&before) {
        let kib = |size| (size / 1024) as u8;
        facts.ram = Some((kib(header.prg_ram_size), kib(header.prg_nvram_size)));
    }
    facts.pal &= header.timing == before.timing;

    let mut corrected = header.corrected(facts);
    if !keeps_board {
        corrected.other_board = Some(known_board);
    }
    corrected
}

impl Header {
    /// This NES 2.0 header, with the facts that it does not or cannot state.
    fn completed(mut self, facts: Facts) -> Self {
        self.power_on_ram = facts.power_on;
        if self.input_device == 0 {
            self.input_device = facts.input_device;
        }
        // NES 2.0 has no submapper for the TC0690's other IRQ timing.
        if (self.mapper, self.submapper, facts.board.0) == (48, 0, 48) {
            self.submapper = facts.board.1;
        }
        self
    }

    /// This iNES header, with the facts in place of what it says. A battery is never taken away,
    /// since a battery save may depend on it.
    fn corrected(self, facts: Facts) -> Self {
        let (mapper, submapper) = match (self.mapper, facts.board) {
            // A game may have been sold with more than one revision of the MMC1.
            (155, (1, _)) => (155, 0),
            (_, board) => board,
        };
        let mut header = Self {
            mapper,
            submapper,
            prg_rom_size: bytes(facts.rom.0),
            chr_rom_size: bytes(facts.rom.1),
            prg_ram_size: 0,
            prg_nvram_size: 0,
            chr_ram_size: 0,
            chr_nvram_size: 0,
            mirroring: facts.mirroring.unwrap_or(match self.mirroring {
                Mirroring::FourScreen => Mirroring::Horizontal,
                mirroring => mirroring,
            }),
            battery: self.battery || facts.battery,
            timing: facts.pal.then_some(Timing::Pal).or(self.timing),
            input_device: facts.input_device,
            power_on_ram: facts.power_on,
            in_database: true,
            vs_system_bit: false,
            other_board: Some((self.mapper, self.submapper, self.mirroring)),
            ..self
        };
        header.apply_board_conventions();
        let board = BoardInfo::find(mapper).map(|board| board.ram);
        if let Some((volatile, kept)) = facts.ram
            && matches!(board, Some(Ram::Always(_) | Ram::WithBattery(_)))
        {
            (header.prg_ram_size, header.prg_nvram_size) = (bytes(volatile), bytes(kept));
            if header.trainer && volatile + kept == 0 {
                header.prg_ram_size = RAM_UNIT;
            }
            header.connect_battery();
        }
        header
    }
}

#[cfg(test)]
mod tests {
    use super::games::GAMES;
    use crate::BoardInfo;

    #[test]
    fn every_game_is_on_a_built_in_mapper_or_is_listed_to_be_refused() {
        for (facts, _) in GAMES {
            let mapper = facts.board.0;
            let is_refused = matches!(mapper, 176 | 268);
            assert!(BoardInfo::find(mapper).is_some() || is_refused, "{mapper}");
        }
    }
}
