//! Using the PPU at a time when it cannot listen.

use nestegg::{AccessKind, BusCycle, Console};

use super::{Findings, Kind, Moment, Seen};
use crate::Place;
use crate::observe::register::{OAM_DATA, PPU_ADDR, PPU_CTRL, PPU_DATA, PPU_MASK, PPU_SCROLL};
use crate::observe::{cycles_per_vblank, is_drawn, rendering_is_on, scanline_of, unmirrored};

const ADVICE: &str = "do it in vblank, or turn rendering off first";
const DOTS_IN_CYCLE: u16 = 3;

#[derive(Clone, Debug)]
pub(super) struct PpuCheck {
    /// As the step began: DMA comes before the instruction that it holds up, which may change it.
    rendering_was_on: bool,
    /// When a front-loader's PPU begins to listen, once the first vblank after a reset has shown it.
    /// The console that is checked may not warm up at all.
    warm_at: Option<u64>,
}

impl PpuCheck {
    pub(super) fn new(console: &Console) -> Self {
        Self {
            rendering_was_on: rendering_is_on(console),
            warm_at: Some(0),
        }
    }

    pub(super) fn reset(&mut self, console: &Console) {
        (self.rendering_was_on, self.warm_at) = (rendering_is_on(console), None);
    }

    pub(super) fn end_frame(&mut self, console: &Console) {
        let vblank_began = console.cycles() - u64::from(console.beam().1 / DOTS_IN_CYCLE);
        let vblank = cycles_per_vblank(console.region()) as u64;
        self.warm_at.get_or_insert(vblank_began + vblank);
    }

    pub(super) fn observe(&mut self, seen: &Seen, dma_by: Place, findings: &mut Findings) {
        if std::mem::replace(&mut self.rendering_was_on, rendering_is_on(seen.console)) {
            while_rendering_is_on(seen, dma_by, findings);
        }
        // These registers are held at 0 meanwhile, so a write of 0 is not lost.
        let BusCycle {
            kind,
            address,
            value,
            ..
        } = seen.step.last();
        if matches!(
            unmirrored(address),
            PPU_CTRL | PPU_MASK | PPU_SCROLL | PPU_ADDR
        ) && (kind, value != 0) == (AccessKind::Write, true)
            && self
                .warm_at
                .is_none_or(|cycle| seen.console.cycles() <= cycle)
        {
            findings.add(Kind::PpuWarmUp, seen.at_end(), |_| {
                format!(
                    "writes ${value:02X} to ${address:04X} while the PPU of a front-loading NES \
                     is warming up and ignores it; wait for two vblanks first"
                )
            });
        }
    }
}

fn while_rendering_is_on(seen: &Seen, dma_by: Place, findings: &mut Findings) {
    let Seen { console, step, .. } = *seen;
    let rendering =
        |&(index, _): &(usize, &BusCycle)| is_drawn(scanline_of(step, index, console), console);
    let cycles = || step.bus.iter().enumerate();

    let uses_vram = |(_, cycle): &(usize, &BusCycle)| unmirrored(cycle.address) == PPU_DATA;
    if let Some((index, cycle)) = cycles().filter(uses_vram).rfind(rendering) {
        let verb = if cycle.kind == AccessKind::Write {
            "writes"
        } else {
            "reads"
        };
        findings.add(Kind::VramDuringRender, seen.at(index), |_| {
            format!("{verb} $2007 while the PPU is drawing; {ADVICE}")
        });
    }

    let fills_oam = |(_, cycle): &(usize, &BusCycle)| match cycle.kind {
        AccessKind::Write => unmirrored(cycle.address) == OAM_DATA,
        kind => kind == AccessKind::OamDmaWrite,
    };
    // A copy is shorter than vblank and than the picture, so its ends tell.
    let mut copied = cycles().filter(fills_oam);
    let mut ends = [copied.next(), copied.next_back()].into_iter().flatten();
    if ends.any(|end| rendering(&end))
        && let Some((index, cycle)) = cycles().filter(fills_oam).find(rendering)
    {
        let place = if cycle.kind == AccessKind::Write {
            step.place
        } else {
            dma_by
        };
        findings.add(
            Kind::OamDmaDuringRender,
            Moment {
                place,
                ..seen.at(index)
            },
            |_| format!("copies sprites to OAM while the PPU is drawing; {ADVICE}"),
        );
    }
}
