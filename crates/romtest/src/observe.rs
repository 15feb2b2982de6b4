//! Facts about the hardware that the checker and the profiler share.

use nestegg::ppu::Mask;
use nestegg::{Console, Region};
use nestegg_play::{Change, Input};
pub(crate) use nestegg_symbols::{Executed, Flow, Onlooker};

pub(crate) const RAM_SIZE: usize = 0x800;
pub(crate) const VISIBLE_LINES: u16 = 240;
pub(crate) const DOTS_IN_LINE: u64 = 341;
/// The flag in `$2002`.
pub(crate) const SPRITE_ZERO_HIT: u8 = 0x40;

/// The addresses of the registers that are watched.
pub(crate) mod register {
    pub(crate) const PPU_CTRL: u16 = 0x2000;
    pub(crate) const PPU_MASK: u16 = 0x2001;
    pub(crate) const PPU_STATUS: u16 = 0x2002;
    pub(crate) const OAM_ADDR: u16 = 0x2003;
    pub(crate) const OAM_DATA: u16 = 0x2004;
    pub(crate) const PPU_SCROLL: u16 = 0x2005;
    pub(crate) const PPU_ADDR: u16 = 0x2006;
    pub(crate) const PPU_DATA: u16 = 0x2007;
    pub(crate) const OAM_DMA: u16 = 0x4014;
    pub(crate) const PAD_1: u16 = 0x4016;
    pub(crate) const PAD_2: u16 = 0x4017;
}

/// The first of an address's mirrors.
pub(crate) fn unmirrored(address: u16) -> u16 {
    match address {
        0..0x2000 => address % RAM_SIZE as u16,
        0x2000..0x4000 => address & 0x2007,
        _ => address,
    }
}

/// Whether `$2001` enables the background or the sprites. It may be vblank.
pub(crate) fn rendering_is_on(console: &Console) -> bool {
    console
        .ppu()
        .mask()
        .intersects(Mask::BACKGROUND | Mask::SPRITES)
}

/// Whether an input switches the console off and on, which sets its clock back to 0.
pub(crate) fn is_power_cycle(input: Input) -> bool {
    matches!(input.change, Some(Change::Power(_)))
}

pub(crate) fn cycles_per_frame(region: Region) -> f64 {
    region.cpu_hz() / region.frame_rate()
}

/// The cycles from the start of vblank to the pre-render line.
pub(crate) fn cycles_per_vblank(region: Region) -> f64 {
    let lines = region.scanlines() - 1 - region.vblank_line();
    cycles_per_frame(region) * f64::from(lines) / f64::from(region.scanlines())
}

/// Whether the PPU uses its memory on this line, if rendering is on.
pub(crate) fn is_drawn(scanline: u16, console: &Console) -> bool {
    scanline < VISIBLE_LINES || scanline == console.region().scanlines() - 1
}

/// The PPU's line as the cycle with this index in `bus` ended.
pub(crate) fn scanline_of(step: &Executed, index: usize, console: &Console) -> u16 {
    let ((line, dot), region) = (console.beam(), console.region());
    let frame = u64::from(region.scanlines()) * DOTS_IN_LINE;
    let ago = step.age_of(index) as f64 * frame as f64 / cycles_per_frame(region);
    let now = u64::from(line) * DOTS_IN_LINE + u64::from(dot);
    ((now + frame - ago.round() as u64 % frame) % frame / DOTS_IN_LINE) as u16
}
