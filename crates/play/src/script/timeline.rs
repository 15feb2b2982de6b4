//! Changes of input, packed into fewer bytes than the shortest script that could spell them.
//!
//! A change is the frames since the one before, seven bits a byte; then a mask of the bytes of its
//! image that are not zero; then those bytes. Changes come in short blocks, found by bisection.

use std::iter;

use nestegg::{Buttons, Mat};

use crate::{Change as MediaChange, Input, RamPattern};

const BLOCK_BYTES: usize = 128;

/// An [`Input`], with the bytes that are most often used first.
type Image = [u8; 15];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Timeline {
    bytes: Vec<u8>,
    /// The frame of each block's first change, and where its bytes start.
    blocks: Vec<(u64, usize)>,
    last_frame: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) frame: u64,
    image: Image,
    end: usize,
}

impl Change {
    pub(super) fn input(&self) -> Input {
        let [
            one,
            two,
            flags,
            three,
            four,
            low,
            high,
            hands @ ..,
            kind,
            index,
        ] = self.image;
        let flag = |bit: usize| flags >> bit & 1 != 0;
        let mut input = Input::from([one, two].map(Buttons::from_bits_retain));
        input.change = match kind {
            0 => None,
            1 => Some(MediaChange::Side(index)),
            2 => Some(MediaChange::Eject),
            3 => Some(MediaChange::Track(index)),
            4 => Some(MediaChange::Power(None)),
            _ => Some(MediaChange::Power(Some(
                RamPattern::ALL[usize::from(index)],
            ))),
        };
        let others = &mut input.peripherals;
        (input.reset, others.microphone) = (flag(0), flag(1));
        others.pads = [three, four].map(Buttons::from_bits_retain);
        others.mat = Mat(u16::from_le_bytes([low, high]));
        for (port, &[x, y, knob]) in hands.as_chunks().0.iter().enumerate() {
            let hand = &mut others.pointers[port];
            (hand.fire, hand.knob) = (flag(2 + port), knob);
            hand.aim = flag(4 + port).then_some((x, y));
        }
        input
    }
}

fn image(input: Input) -> Image {
    let others = input.peripherals;
    let [one, two] = input.pads.map(|pad| pad.bits());
    let [three, four] = others.pads.map(|pad| pad.bits());
    let [low, high] = others.mat.0.to_le_bytes();
    let mut flags = u8::from(input.reset) | u8::from(others.microphone) << 1;
    let [[x1, y1, k1], [x2, y2, k2]] = [0, 1].map(|port| {
        let hand = others.pointers[port];
        flags |= (u8::from(hand.fire) << 2 | u8::from(hand.aim.is_some()) << 4) << port;
        let (x, y) = hand.aim.unwrap_or_default();
        [x, y, hand.knob]
    });
    let (kind, index) = match input.change {
        None => (0, 0),
        Some(MediaChange::Side(side)) => (1, side),
        Some(MediaChange::Eject) => (2, 0),
        Some(MediaChange::Track(track)) => (3, track),
        Some(MediaChange::Power(None)) => (4, 0),
        Some(MediaChange::Power(Some(pattern))) => (5, pattern as u8),
    };
    [
        one, two, flags, three, four, low, high, x1, y1, k1, x2, y2, k2, kind, index,
    ]
}

impl Timeline {
    pub(super) fn last_frame(&self) -> Option<u64> {
        self.last_frame
    }

    /// Adds a change, which must be later than all others.
    pub(super) fn push(&mut self, frame: u64, input: Input) {
        let end = self.bytes.len();
        let mut since = frame - self.last_frame.replace(frame).unwrap_or(0);
        if (self.blocks.last()).is_none_or(|&(_, start)| end - start >= BLOCK_BYTES) {
            self.blocks.push((frame, end));
            since = 0;
        }
        self.push_number(since);
        let image = image(input);
        let mask = (image.iter().rev()).fold(0, |mask, &byte| mask << 1 | u64::from(byte != 0));
        self.push_number(mask);
        self.bytes.extend(image.iter().filter(|&&byte| byte != 0));
    }

    fn push_number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn read_number(&self, at: &mut usize) -> u64 {
        let length = 1 + (self.bytes[*at..].iter().take_while(|&&byte| byte >= 0x80)).count();
        let bytes = self.bytes[*at..][..length].iter().rev();
        *at += length;
        bytes.fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7F))
    }

    fn block(&self, index: usize) -> impl Iterator<Item = Change> {
        let (mut frame, mut at) = self.blocks[index];
        let end = (self.blocks.get(index + 1)).map_or(self.bytes.len(), |next| next.1);
        iter::from_fn(move || {
            (at < end).then(|| {
                frame += self.read_number(&mut at);
                let (mut mask, mut image) = (self.read_number(&mut at), Image::default());
                while mask != 0 {
                    image[mask.trailing_zeros() as usize] = self.bytes[at];
                    (mask, at) = (mask & (mask - 1), at + 1);
                }
                let end = at;
                Change { frame, image, end }
            })
        })
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = Change> {
        (0..self.blocks.len()).flat_map(|index| self.block(index))
    }

    /// The last change on or before this frame.
    pub(super) fn latest(&self, frame: u64) -> Option<Change> {
        let begun = self.blocks.partition_point(|block| block.0 <= frame);
        let changes = self.block(begun.checked_sub(1)?);
        changes.take_while(|change| change.frame <= frame).last()
    }

    /// Forgets the changes on and after this frame.
    pub(super) fn truncate(&mut self, frame: u64) {
        if self.last_frame >= Some(frame) {
            let kept = frame.checked_sub(1).and_then(|before| self.latest(before));
            self.last_frame = kept.map(|change| change.frame);
            self.bytes.truncate(kept.map_or(0, |change| change.end));
            (self.blocks).truncate(self.blocks.partition_point(|block| block.0 < frame));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// So that a script of 128 MiB and its timeline fit in 256 together.
    #[test]
    fn a_change_of_buttons_on_every_frame_takes_under_four_bytes() {
        let mut timeline = Timeline::default();
        for frame in 0..100_000 {
            timeline.push(frame, Buttons::A.into());
        }
        assert!(timeline.bytes.len() + size_of_val(&*timeline.blocks) < 400_000);
    }
}
