//! Mapper 218: a cartridge of one chip, whose patterns share the console's 2 KiB with the
//! nametables. The header's mirroring says which address line picks the KiB.

use crate::{Board, Memory, Mirroring, Video};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct MagicFloor {}

impl Board for MagicFloor {
    fn map(&self, memory: &mut Memory) {
        let line = match memory.header().mirroring {
            Mirroring::Vertical => 10,
            Mirroring::Horizontal => 11,
            Mirroring::SingleLow => 12,
            _ => 13,
        };
        for address in (0..0x4000).step_by(0x400) {
            memory.map_video(
                address,
                1,
                Video::Nametables,
                usize::from(address >> line & 1),
            );
        }
    }

    fn write(&mut self, _: u16, _: u8, _: u64, _: &mut Memory) {}
}
