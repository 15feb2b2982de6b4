//! Accesses to the PPU and APU that wait until a batch has ended.
//!
//! Both chips run late anyway. A write that can move no interrupt line and no deadline may too, so
//! long as it is made as of its own time before anything looks at the chip. So may a read of `$2007`
//! whose value was foretold.

use core::ops::Range;

use crate::Shortcuts;
use crate::machine::{Machine, Video};
use crate::ppu::RegisterAccess;

#[derive(Clone, Copy, Debug)]
struct Queued {
    /// Counted from the batch's start.
    cycle: u32,
    address: u16,
    /// `None` for a read.
    value: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct AccessQueue {
    accesses: [Queued; 128],
    len: usize,
}

impl AccessQueue {
    pub(crate) const EMPTY: Self = Self {
        accesses: [Queued {
            cycle: 0,
            address: 0,
            value: None,
        }; _],
        len: 0,
    };

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// `None` if it is full.
    #[inline]
    pub(super) fn push(&mut self, cycle: u32, address: u16, value: Option<u8>) -> Option<()> {
        *self.accesses.get_mut(self.len)? = Queued {
            cycle,
            address,
            value,
        };
        self.len += 1;
        Some(())
    }
}

impl Machine {
    /// Makes the accesses of a batch that began on the present cycle. It leaves the clock at any one
    /// of them.
    #[inline(never)]
    pub(super) fn make_queued_accesses(&mut self) {
        let (start, len) = (self.cycle, core::mem::take(&mut self.access_queue.len));
        let in_bulk = self.shortcuts.contains(Shortcuts::SEGMENTS) && !self.ports.pads.has_zapper();
        let mut index = 0;
        while let Some(&access) = self.access_queue.accesses[..len].get(index) {
            if in_bulk && access.address < 0x4000 {
                index += self.access_ppu_in_bulk(start, index..len);
            } else {
                self.cycle = start + u64::from(access.cycle);
                match access.value {
                    Some(value) if self.apu.already_holds(access.address, value) => {}
                    Some(value) => self.bus_write(access.address, value),
                    None => _ = self.read_ppu(access.address),
                }
                index += 1;
            }
        }
    }

    /// Makes as many of these accesses as go to the PPU in a row, and returns that number.
    fn access_ppu_in_bulk(&mut self, start: u64, range: Range<usize>) -> usize {
        let (region, mut count) = (self.region, 0);
        let accesses = self.access_queue.accesses[range].iter();
        let accesses = accesses.take_while(|access| access.address < 0x4000);
        let accesses = accesses.map(|access| {
            count += 1;
            RegisterAccess {
                clock: region.dots_by(start + u64::from(access.cycle)),
                address: access.address,
                value: access.value,
            }
        });
        let mut video = Video::new(&mut self.cartridge, region);
        let frame = self.video_enabled.then_some(&mut self.frame);
        self.counters.stepped_dots += self.ppu.access_registers(accesses, &mut video, frame);
        self.counters.ppu_catch_ups += 1;
        self.ppu_was_changed();
        count
    }
}
