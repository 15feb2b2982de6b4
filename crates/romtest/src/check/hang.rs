//! A game that has stopped for good.
//!
//! A title screen and a pause can look the same, so a copy of the game is played on with every
//! button in turn. An ending either goes on from frame to frame, or rests in a loop with no way out
//! while its interrupts still run.

use std::sync::Arc;

use nestegg::ppu::Control;
use nestegg::{Buttons, Console, Port};

use super::finding::{called_from, name_byte};
use super::power_on::what_differs;
use super::sprite_zero::why_no_hit;
use super::{Findings, Kind, Moment};
use crate::observe::{self, register};
use crate::waiting::{HitPoll, Pace, WaitLoop, Waiting};
use crate::{Place, Symbols};

/// For how many frames a game must be stuck before it is tried.
const PATIENCE: u64 = 120;
/// For how many frames it is then tried: half a minute.
const TRIAL: u64 = 1800;
/// How long a button is held in the trial, and then left up.
const PRESS: u64 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Hang {
    /// The last frame in which the game went on.
    moved_in: u64,
    reported: Option<Place>,
    /// What the loop that was last reported waits for.
    hit_poll: Option<HitPoll>,
    /// The loops beside which the game has been seen to run in its interrupts.
    harmless: Vec<Arc<WaitLoop>>,
}

enum Verdict {
    Moves,
    RunsInInterrupts,
    Dead,
}

impl Hang {
    pub(super) fn reset(&mut self, frame: u64) {
        self.moved_in = frame;
        self.reported = None;
    }

    /// Whether the game is reported to hang while it waits for a sprite 0 hit.
    pub(super) fn is_in_hit_poll(&self) -> bool {
        self.reported.is_some() && self.hit_poll == Some(HitPoll::UntilSet)
    }

    pub(super) fn end_frame(
        &mut self,
        console: &Console,
        frame: u64,
        pace: &Pace,
        waiting: &Waiting,
        findings: &mut Findings,
    ) {
        let wait = pace.wait.as_ref();
        let rests = wait.is_some_and(|wait| {
            pace.was_interrupted && !wait.branches && !wait.stirs
                || self.harmless.iter().any(|known| Arc::ptr_eq(known, wait))
        });
        if !pace.stuck || rests || console.is_jammed() {
            // It was only waiting for longer than the trial, or for a secret combination.
            if let Some(place) = self.reported.take().filter(|_| !pace.stuck) {
                findings.withdraw(Kind::Hang, place);
            }
            self.moved_in = frame;
            return;
        }
        let is_due = (frame - self.moved_in) % TRIAL == PATIENCE;
        if !is_due || self.reported.is_some() || !findings.wants(Kind::Hang) {
            return;
        }
        match try_buttons(console, waiting) {
            Verdict::Moves => {}
            Verdict::RunsInInterrupts => self.harmless.extend(wait.cloned()),
            Verdict::Dead => {
                let at = Moment {
                    frame: self.moved_in,
                    scanline: console.beam().0,
                    cycle: console.cycles()
                        - (PATIENCE as f64 * observe::cycles_per_frame(console.region())) as u64,
                    place: wait.map_or_else(|| Place::of_pc(console), |wait| wait.top),
                };
                self.reported = Some(at.place);
                self.hit_poll = wait.and_then(|wait| wait.hit_poll);
                findings.add_once(Kind::Hang, at, |symbols| {
                    describe(wait.map(|wait| &**wait), console, symbols)
                });
            }
        }
    }
}

/// Plays on, beside a copy that is left alone.
fn try_buttons(console: &Console, waiting: &Waiting) -> Verdict {
    let (mut played, mut waiting) = (console.clone(), waiting.clone());
    played.set_video_enabled(true);
    played.set_audio_enabled(true);
    let mut alone = played.clone();
    let (mut random, mut buttons) = (oorandom::Rand32::new(0), 0);
    let mut last_picture = *alone.frame().indices();
    for frame in 0..TRIAL {
        if frame % PRESS == 0 {
            buttons = match frame / PRESS {
                turn if turn % 2 == 0 => 0,
                turn @ ..16 => 1 << (turn / 2),
                _ => random.rand_u32() as u8,
            };
        }
        for port in [Port::One, Port::Two] {
            played.set_buttons(port, Buttons::from_bits_retain(buttons));
            alone.set_buttons(port, Buttons::empty());
        }
        nestegg_symbols::run_with(&mut played, &mut waiting);
        let pace = waiting.end_frame(&played);
        if !pace.stuck {
            return Verdict::Moves;
        }
        alone.run_frame();
        if what_differs(&played, &alone).is_some() {
            return Verdict::RunsInInterrupts;
        }
        // Timed code may draw a moving picture and never wait at all.
        let picture = alone.frame().indices();
        if pace.wait.is_none() && frame > 1 && *picture != last_picture {
            return Verdict::Moves;
        }
        last_picture = *picture;
    }
    Verdict::Dead
}

fn describe(wait: Option<&WaitLoop>, console: &Console, symbols: &Symbols) -> String {
    let caller = called_from(symbols, console);
    if wait.is_some_and(|wait| wait.hit_poll == Some(HitPoll::UntilSet)) {
        let why = why_no_hit(console);
        return format!("waits for ever for a sprite 0 hit{caller}: {why}");
    }
    let what = match wait.map(|wait| (wait.stirs, wait.polls)) {
        Some((_, Some(register::PPU_STATUS))) => {
            "waits for a flag of $2002 that never comes".to_owned()
        }
        Some((false, Some(address))) => {
            format!("waits for {} to change", name_byte(symbols, address))
        }
        _ => "is in a loop that never ends".to_owned(),
    };
    let nmi = if console.ppu().control().contains(Control::NMI) {
        ""
    } else {
        ", with NMI off"
    };
    format!("{what}{nmi}{caller}; the game has stopped, and no button brings it back")
}
