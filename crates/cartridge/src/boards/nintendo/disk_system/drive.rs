//! The disk drive, which passes its head along one spiral track, a byte at a time.
//!
//! On a real disk each block has a gap of zeros and a start mark before it, and a checksum after
//! it. An image holds only the blocks, so the rest is made up as the head comes to it, and is left
//! out of what is written.

use crate::Memory;
use crate::disk::{SIDE_SIZE, block_length};

/// The whole CPU cycles of a byte. It takes 149⅓, so every third byte gets one more.
const BYTE: u32 = 149;
/// The head's way back to the start. Games do not depend on its length.
const REWIND: u32 = 50_000;
/// How long the drive stays empty between two disks: a second, so that any game notices.
const CHANGE: u32 = 1_789_773;
// The usual gaps, in bytes.
const FIRST_GAP: u16 = 28_300 / 8;
const GAP: u16 = 976 / 8;

// The bits of `$4025`.
const SCAN: u8 = 0x01;
const HOLD: u8 = 0x02;
const READ: u8 = 0x04;
const CHECKSUM: u8 = 0x10;
/// The next start mark begins a block.
const TRANSFER: u8 = 0x40;
const IRQ: u8 = 0x80;

/// Where the head is, with the bytes that are left there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(rename_all = "snake_case")
)]
enum Head {
    #[default]
    Parked,
    Rewinding,
    Gap(u16),
    Block(u16),
    /// Between the two bytes after a block.
    Checksum,
    /// In a gap that is being written, which may be as long as a side.
    Erasing(u16),
    /// In a block that is being written, whose length is not yet known.
    Writing,
    /// Past the last block.
    Blank(u16),
    /// At the end of the track, until the drive is stopped.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Drive {
    /// The side that is in the drive, or on its way in.
    side: Option<u8>,
    /// The cycles for which the drive must still be seen to be empty.
    empty_for: u32,
    control: u8,
    head: Head,
    /// The byte of the image's side that the head comes to next.
    offset: u16,
    /// The cycles until the head next moves.
    wait: u32,
    /// The thirds of a cycle that earlier bytes have left over.
    thirds: u8,
    /// The adapter has seen a start mark since `TRANSFER` was set.
    is_in_step: bool,
    byte_read: u8,
    byte_to_write: u8,
    has_byte: bool,
    irq: bool,
}

impl Default for Drive {
    fn default() -> Self {
        Self {
            side: Some(0),
            empty_for: 0,
            control: HOLD | READ,
            head: Head::Parked,
            offset: 0,
            wait: 0,
            thirds: 0,
            is_in_step: false,
            byte_read: 0,
            byte_to_write: 0,
            has_byte: false,
            irq: false,
        }
    }
}

/// The slot.
impl Drive {
    pub(crate) fn side(&self) -> Option<u8> {
        self.side
    }

    pub(crate) fn insert(&mut self, side: Option<u8>) {
        if side != self.side {
            if self.side.is_some() {
                self.empty_for = CHANGE;
            }
            (self.side, self.head) = (side, Head::Parked);
            self.start_if_asked();
        }
    }

    fn is_empty(&self) -> bool {
        self.side.is_none() || self.empty_for > 0
    }
}

/// The registers.
impl Drive {
    pub(super) fn control(&self) -> u8 {
        self.control
    }

    pub(super) fn write_control(&mut self, value: u8) {
        (self.control, self.irq) = (value, false);
        self.is_in_step &= value & TRANSFER != 0;
        // A scan that has begun goes on while it is held.
        if value & SCAN == 0
            || value & HOLD != 0 && matches!(self.head, Head::Rewinding | Head::End)
        {
            self.head = Head::Parked;
        }
        self.start_if_asked();
    }

    pub(super) fn reset(&mut self) {
        self.write_control(HOLD | READ);
        self.acknowledge();
    }

    pub(super) fn is_motor_on(&self) -> bool {
        self.control & (SCAN | HOLD) == SCAN || !matches!(self.head, Head::Parked | Head::End)
    }

    pub(super) fn write_byte(&mut self, value: u8) {
        self.byte_to_write = value;
        self.acknowledge();
    }

    pub(super) fn byte_read(&self) -> u8 {
        self.byte_read
    }

    pub(super) fn has_byte(&self) -> bool {
        self.has_byte
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.head == Head::End
    }

    /// `$4032`: no disk, not ready and write-protected, from the lowest bit up.
    pub(super) fn status(&self) -> u8 {
        match self.head {
            _ if self.is_empty() => 7,
            Head::Parked | Head::Rewinding | Head::End => 2,
            _ => 0,
        }
    }

    pub(super) fn acknowledge(&mut self) {
        (self.has_byte, self.irq) = (false, false);
    }

    pub(super) fn irq(&self) -> bool {
        self.irq
    }

    pub(super) fn cycles_to_irq(&self) -> Option<u64> {
        let wait = match self.head {
            _ if self.control & IRQ == 0 || self.irq || self.side.is_none() => return None,
            Head::Parked | Head::End => Some(self.empty_for).filter(|&wait| wait > 0)?,
            _ => self.wait,
        };
        Some(wait.into())
    }
}

/// The mechanism.
impl Drive {
    fn start_if_asked(&mut self) {
        if self.head == Head::Parked && self.control & (SCAN | HOLD) == SCAN && !self.is_empty() {
            (self.head, self.wait) = (Head::Rewinding, REWIND);
        }
    }

    pub(super) fn pass(&mut self, mut cycles: u64, memory: &mut Memory) {
        if self.empty_for > 0 {
            let waited = cycles.min(self.empty_for.into());
            self.empty_for -= waited as u32;
            cycles -= waited;
            self.start_if_asked();
        }
        while !matches!(self.head, Head::Parked | Head::End) {
            let Some(rest) = cycles.checked_sub(self.wait.into()) else {
                self.wait -= cycles as u32;
                return;
            };
            cycles = rest;
            self.thirds = self.thirds.wrapping_add(1) % 3;
            self.wait = BYTE + u32::from(self.thirds == 0);
            let start = usize::from(self.side.unwrap_or(0)) * SIDE_SIZE;
            match memory.saved().get(start..start + SIDE_SIZE) {
                None => self.head = Head::End,
                Some(_) if self.head == Head::Rewinding => {
                    (self.head, self.offset) = (Head::Gap(FIRST_GAP), 0);
                }
                Some(_) if usize::from(self.offset) > SIDE_SIZE => self.head = Head::End,
                Some(side) if self.control & READ != 0 => self.read(side),
                Some(_) => self.write(start, memory),
            }
        }
    }

    fn finish_byte(&mut self) {
        self.has_byte = true;
        self.irq |= self.control & IRQ != 0;
    }

    fn read(&mut self, side: &[u8]) {
        let offset = usize::from(self.offset);
        let (head, byte) = match self.head {
            Head::Gap(0) => match block_length(side, offset) {
                Some(length) => (Head::Block(length.min(SIDE_SIZE - offset) as u16), 0x80),
                None => (Head::Blank((SIDE_SIZE - offset) as u16), 0),
            },
            Head::Gap(left) => (Head::Gap(left - 1), 0),
            Head::Block(left @ 1..) if offset < SIDE_SIZE => {
                self.offset += 1;
                (Head::Block(left - 1), side[offset])
            }
            Head::Block(_) | Head::Writing => (Head::Checksum, 0),
            Head::Checksum | Head::Erasing(_) => (Head::Gap(GAP), 0),
            Head::Blank(left @ 1..) => (Head::Blank(left - 1), 0),
            _ => (Head::End, 0),
        };
        self.head = head;
        if self.is_in_step {
            self.byte_read = byte;
            self.finish_byte();
        } else {
            self.is_in_step = byte != 0 && self.control & TRANSFER != 0;
        }
    }

    /// A block takes the place of the one that the head was about to read. `start` is the side's.
    fn write(&mut self, start: usize, memory: &mut Memory) {
        let is_data = self.control & (TRANSFER | CHECKSUM) == TRANSFER;
        let offset = usize::from(self.offset);
        self.head = match self.head {
            Head::Writing if !is_data => Head::Gap(GAP),
            Head::Writing if offset == SIDE_SIZE => Head::End,
            Head::Writing => {
                if memory.saved()[start + offset] != self.byte_to_write {
                    memory.flash_mut()[start + offset] = self.byte_to_write;
                }
                self.offset += 1;
                Head::Writing
            }
            _ if is_data && self.byte_to_write != 0 => Head::Writing,
            Head::Erasing(0) => Head::End,
            Head::Erasing(left) => Head::Erasing(left - 1),
            _ => Head::Erasing(SIDE_SIZE as u16),
        };
        if self.control & CHECKSUM == 0 {
            self.finish_byte();
        }
    }
}
