//! Using the PPU at a time when it cannot listen.

use nestegg::{Access, AccessKind};

use super::{Findings, Kind, Seen};
use crate::observe::register::{OAM_DATA, PPU_ADDR, PPU_CTRL, PPU_DATA, PPU_MASK, PPU_SCROLL};
use crate::observe::unmirrored;

const ADVICE: &str = "do it in vblank, or turn rendering off first";

pub(super) fn observe(seen: Seen, findings: &mut Findings) {
    let rendering = |access: &&Access| seen.step.during_render(seen.console, access);
    let accesses = || seen.step.accesses.iter();

    let uses_vram = |access: &&Access| unmirrored(access.address) == PPU_DATA;
    if let Some(access) = accesses().filter(uses_vram).rfind(rendering) {
        let verb = if access.kind == AccessKind::Write {
            "writes"
        } else {
            "reads"
        };
        findings.add(Kind::VramDuringRender, seen.at(access), |_| {
            format!("{verb} $2007 while the PPU is drawing; {ADVICE}")
        });
    }

    let fills_oam = |access: &&Access| match access.kind {
        AccessKind::Write => unmirrored(access.address) == OAM_DATA,
        kind => kind == AccessKind::OamDmaWrite,
    };
    if let Some(access) = accesses().filter(fills_oam).find(rendering) {
        let mut at = seen.at(access);
        if access.kind == AccessKind::OamDmaWrite {
            // DMA holds up the instruction after the one that asked for it.
            at.place = seen.step.previous_place;
        }
        findings.add(Kind::OamDmaDuringRender, at, |_| {
            format!("copies sprites to OAM while the PPU is drawing; {ADVICE}")
        });
    }

    // These registers are held at 0 meanwhile, so a write of 0 is not lost.
    let is_lost = |access: &&Access| {
        let register = unmirrored(access.address);
        matches!(register, PPU_CTRL | PPU_MASK | PPU_SCROLL | PPU_ADDR)
            && access.kind == AccessKind::Write
            && access.value != 0
    };
    if let Some(write) = accesses()
        .rfind(is_lost)
        .filter(|_| seen.console.ppu().is_warming_up())
    {
        findings.add(Kind::PpuWarmUp, seen.at(write), |_| {
            format!(
                "writes ${:02X} to ${:04X} while the PPU is warming up and ignores it; \
                 wait for two vblanks first",
                write.value, write.address
            )
        });
    }
}
