//! Bus conflicts: on simple boards the ROM drives the bus even while the CPU writes.

use nestegg::{AccessKind, Cartridge, Console};

use super::{Findings, Kind, Seen};
use crate::symbols::ROM_START;

pub(super) struct Board {
    /// The cartridge as it was before the step, since a write may switch its own byte out.
    before: Cartridge,
}

impl Board {
    pub(super) fn new(console: &Console) -> Self {
        let before = console.cartridge().clone();
        Self { before }
    }

    pub(super) fn observe(&mut self, seen: Seen, findings: &mut Findings) {
        let mut accesses = seen.step.accesses.iter();
        let Some(write) = accesses
            .rfind(|access| access.kind == AccessKind::Write && access.address >= ROM_START)
        else {
            return;
        };
        let (address, value) = (write.address, write.value);
        if !self.before.has_bus_conflicts(address) {
            return;
        }
        if let Some(rom) = self.before.read_rom(address).filter(|&rom| rom != value) {
            findings.add(Kind::BusConflict, seen.at(write), |_| {
                format!(
                    "writes ${value:02X} to ${address:04X}, where ROM holds ${rom:02X}; \
                     write to a byte that holds the same value"
                )
            });
        }
        self.before.clone_from(seen.console.cartridge());
    }
}
