//! Writes to `$8000-$FFFF`: bus conflicts, and writes to ROM where the mapper has no register.

use nestegg::{AccessKind, BusCycle, Console};
use nestegg_symbols::ROM_START;

use super::banks::{PAGE_SIZE, pages, scrambled};
use super::{Findings, Kind, Seen};

#[derive(Clone, Debug)]
pub(super) struct CartridgeCheck {
    /// Where each page led in PRG ROM before the step, since a write may switch its own byte out.
    pages: [Option<usize>; 16],
    /// Whether no write to `$8000-$FFFF` changes anything.
    has_no_registers: bool,
}

impl CartridgeCheck {
    pub(super) fn new(console: &Console) -> Self {
        let cartridge = console.cartridge();
        Self {
            pages: pages(cartridge),
            has_no_registers: !cartridge.has_bus_conflicts(ROM_START)
                && scrambled(console, 0).is_none(),
        }
    }

    pub(super) fn reset(&mut self, console: &Console) {
        self.pages = pages(console.cartridge());
    }

    pub(super) fn observe(&mut self, seen: &Seen, findings: &mut Findings) {
        let BusCycle {
            kind,
            address,
            value,
            ..
        } = seen.step.last();
        if kind != AccessKind::Write || address < ROM_START {
            return;
        }
        let cartridge = seen.console.cartridge();
        if self.has_no_registers && cartridge.read_rom(address).is_some() {
            findings.add(Kind::RomWrite, seen.at_end(), |symbols| {
                let place = crate::Place::new(seen.console, address);
                let name = symbols.name_at(place).map(|name| format!(" {name}"));
                format!(
                    "writes ${value:02X} to ${address:04X}{}, which is ROM, and this mapper has no \
                     register there; keep what changes in RAM",
                    name.unwrap_or_default()
                )
            });
        }
        if !cartridge.has_bus_conflicts(address) {
            return;
        }
        let (page, within) = (
            usize::from(address) / PAGE_SIZE,
            usize::from(address) % PAGE_SIZE,
        );
        let before = std::mem::replace(&mut self.pages, pages(cartridge))[page];
        let rom = before.and_then(|start| cartridge.prg_rom().get(start + within));
        if let Some(rom) = rom.filter(|&&rom| rom != value) {
            findings.add(Kind::BusConflict, seen.at_end(), |_| {
                format!(
                    "writes ${value:02X} to ${address:04X}, where ROM holds ${rom:02X}, so the \
                     mapper may get either; write to an address that holds the same value"
                )
            });
        }
    }
}
