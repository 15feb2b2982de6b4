//! Whether what RAM holds at power-on can be seen or heard.

use std::ops::Range;

use nestegg::{Console, Frame};

use super::finding::name_byte;
use super::uninit::{Uninit, volatile_ram};
use super::{Check, Findings, Kind, Watchers};
use crate::Input;
use crate::observe::is_power_cycle;

/// A difference must last this many frames. Start-up code that takes a few cycles more or less
/// may turn the picture on at another dot, and nobody sees that.
const LASTING_FRAMES: u64 = 3;
const RANDOM_FILLS: u64 = 2;
/// The sound's filters take this long to settle once it is switched on.
const SETTLING_FRAMES: u64 = 30;

/// After this many frames, and each time they have doubled, a run may have rejoined the usual one.
const REJOIN_FRAMES: u64 = 16;

/// Values for addresses.
type Fill = Vec<(u16, u8)>;

struct Difference {
    /// Which of the fills made it.
    fill: usize,
    frame: u64,
    what: &'static str,
}

/// The console as it was last switched on.
pub(super) struct PowerOn<'a> {
    check: &'a Check,
    console: Console,
    frame: u64,
}

impl<'a> PowerOn<'a> {
    pub(super) fn new(check: &'a Check, console: &Console, frame: u64) -> Self {
        let mut console = console.clone();
        console.set_video_enabled(true);
        console.set_audio_enabled(true);
        Self {
            check,
            console,
            frame,
        }
    }

    /// Plays up to the frame `end` again, with other contents in RAM.
    pub(super) fn compare_fills(
        &self,
        end: u64,
        watchers: &mut Watchers,
        on_frame: &mut dyn FnMut(u64),
    ) {
        if watchers.findings.wants(Kind::PowerOnRam) && !watchers.is_lost {
            let Watchers {
                uninit, findings, ..
            } = watchers;
            let frames = self.frame..end;
            compare_fills(
                self.check,
                &self.console,
                frames,
                uninit,
                findings,
                on_frame,
            );
        }
    }
}

/// A frame's input, without the power cycle that began this run, which would undo the fill.
fn input_at(check: &Check, frame: u64) -> Input {
    let mut input = check.input.at(frame);
    if is_power_cycle(input) {
        input.change = None;
    }
    input
}

fn compare_fills(
    check: &Check,
    start: &Console,
    frames: Range<u64>,
    uninit: &Uninit,
    findings: &mut Findings,
    on_frame: &mut dyn FnMut(u64),
) {
    // A program that read no unwritten byte cannot have depended on one.
    if uninit.suspects.is_empty() {
        return;
    }
    let opposite = volatile_ram(start).map(|address| (address, !start.peek(address)));
    let mut fills: Vec<Fill> = vec![opposite.collect()];
    fills.extend((0..RANDOM_FILLS).map(|seed| {
        let mut random = oorandom::Rand32::new(seed);
        volatile_ram(start)
            .map(|address| (address, random.rand_u32() as u8))
            .collect()
    }));
    let others = fills.iter().map(|fill| filled(start, fill)).collect();
    let has_rejoined = |usual: &Console, other: &Console, fill: usize| {
        // What is still as it powered on, and is never read so, cannot make a difference.
        let mut other = other.clone();
        for &(address, value) in &fills[fill] {
            let usual_value = usual.peek(address);
            let is_untouched = (usual_value, other.peek(address)) == (start.peek(address), value);
            if is_untouched && !uninit.is_suspect(address) {
                other.poke(address, usual_value);
            }
        }
        other == *usual
    };
    let Some(difference) = first_difference(
        check,
        start,
        others,
        frames.clone(),
        &has_rejoined,
        on_frame,
    ) else {
        return;
    };

    // Put the suspects back as they were, last read first, until the difference goes away.
    let fill = &fills[difference.fill];
    let settled_from = difference.frame.saturating_sub(SETTLING_FRAMES);
    let near = settled_from.max(frames.start)..difference.frame + LASTING_FRAMES;
    let usual = run_unseen(check, start.clone(), frames.start..near.start);
    let counts: Vec<usize> = (1..uninit.suspects.len()).collect();
    let culprit = &uninit.suspects[counts.partition_point(|&changed| {
        let restored = uninit.suspects[changed..]
            .iter()
            .map(|suspect| (suspect.address, start.peek(suspect.address)));
        let fill = fill.iter().copied().chain(restored).collect();
        let other = run_unseen(check, filled(start, &fill), frames.start..near.start);
        first_difference(
            check,
            &usual,
            vec![other],
            near.clone(),
            &|_, _, _| false,
            on_frame,
        )
        .is_none()
    })];

    let value = fill
        .iter()
        .find(|byte| byte.0 == culprit.address)
        .map_or(0, |byte| byte.1);
    findings.add(Kind::PowerOnRam, culprit.at, |symbols| {
        format!(
            "if {} powers on as ${value:02X}, the {} differs from frame {} on; set it at start-up",
            name_byte(symbols, culprit.address),
            difference.what,
            difference.frame,
        )
    });
}

fn filled(start: &Console, fill: &Fill) -> Console {
    let mut console = start.clone();
    for &(address, value) in fill {
        console.poke(address, value);
    }
    console
}

/// Runs the first frames with no picture or sound, which is several times as fast.
fn run_unseen(check: &Check, mut console: Console, frames: Range<u64>) -> Console {
    console.set_video_enabled(false);
    console.set_audio_enabled(false);
    for frame in frames {
        input_at(check, frame).apply(&mut console);
        console.run_frame();
    }
    console.set_video_enabled(true);
    console.set_audio_enabled(true);
    console
}

/// Runs the other consoles beside the one that was checked, each until it has rejoined that.
fn first_difference(
    check: &Check,
    usual: &Console,
    others: Vec<Console>,
    frames: Range<u64>,
    has_rejoined: &dyn Fn(&Console, &Console, usize) -> bool,
    on_frame: &mut dyn FnMut(u64),
) -> Option<Difference> {
    let mut usual = usual.clone();
    let mut others: Vec<_> = others
        .into_iter()
        .enumerate()
        .map(|(fill, other)| (fill, other, 0))
        .collect();
    for (age, frame) in (0_u64..).zip(frames) {
        let input = input_at(check, frame);
        input.apply(&mut usual);
        usual.run_frame();
        for &mut (fill, ref mut other, ref mut lasted) in &mut others {
            input.apply(other);
            other.run_frame();
            let Some(what) = what_differs(&usual, other) else {
                *lasted = 0;
                continue;
            };
            *lasted += 1;
            if *lasted == LASTING_FRAMES {
                let frame = frame + 1 - LASTING_FRAMES;
                return Some(Difference { fill, frame, what });
            }
        }
        if age.is_multiple_of(REJOIN_FRAMES) && (age / REJOIN_FRAMES).is_power_of_two() {
            others.retain(|(fill, other, _)| !has_rejoined(&usual, other, *fill));
        }
        if others.is_empty() {
            break;
        }
        on_frame(frame + 1);
    }
    None
}

/// Sound is compared by loudness alone, since a few cycles shift every sample.
pub(super) fn what_differs(one: &Console, other: &Console) -> Option<&'static str> {
    /// The least change of loudness that counts, of a 16-bit range.
    const AUDIBLE: u16 = 1000;
    let loudness = |console: &Console| {
        let samples = || console.samples().iter().copied();
        samples()
            .max()
            .unwrap_or(0)
            .abs_diff(samples().min().unwrap_or(0))
    };
    let (a, b) = (loudness(one), loudness(other));
    let (one, other) = (one.frame(), other.frame());
    let is_tinted = |y| one.emphasis(Frame::WIDTH / 2, y) != other.emphasis(Frame::WIDTH / 2, y);
    if one.indices() != other.indices() || (0..Frame::HEIGHT).any(is_tinted) {
        Some("picture")
    } else if a.abs_diff(b) > AUDIBLE.max(a.max(b) / 2) {
        Some("sound")
    } else {
        None
    }
}
