//! All the checks together, shown one step at a time.

use std::ops::ControlFlow;

use nestegg::{AccessKind, Console};

use super::banks::Banks;
use super::c_stack::CStack;
use super::cartridge::CartridgeCheck;
use super::cpu::CpuCheck;
use super::hang::Hang;
use super::pads::Pads;
use super::ppu::PpuCheck;
use super::shown::Shown;
use super::sprite_zero::SpriteZero;
use super::uninit::Uninit;
use super::usage::{Doubt, Usage};
use super::wild::Wild;
use super::{Check, Finding, Findings, Kind, Report, Seen};
use crate::observe::{Flow, Onlooker, register};
use crate::waiting::{GameFrames, Waiting};
use crate::{Executed, Harness, Place};

/// The checks of a [`Check`], for a debugger that stops on findings. Call [`observe`](Self::observe)
/// once for every step since power-on, and [`end_frame`](Self::end_frame) after every frame.
///
/// Most findings are made at the step that is at fault. The exceptions:
/// - those about the picture, `sprite-zero-miss` and `hang` come at the end of a frame;
/// - `open-bus` comes when the value is used, and `dmc-pad-read` at the next controller read;
/// - `power-on-ram` never comes, because it needs several runs.
///
/// ```no_run
/// use std::ops::ControlFlow;
/// use nestegg_romtest::{Check, Harness, run_observed};
///
/// let mut game = Harness::open("game.nes")?;
/// let mut watchers = Check::new(0).watchers(&game);
/// while !watchers.has_news() {
///     let frame_ended = run_observed(game.console_mut(), |console, step| {
///         watchers.observe(console, step);
///         if watchers.has_news() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
///     });
///     if frame_ended {
///         watchers.end_frame(game.console());
///     }
/// }
/// println!("{}", watchers.take_news()[0]);
/// # Ok::<(), nestegg_romtest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Watchers {
    pub(super) findings: Findings,
    pub(super) uninit: Uninit,
    /// Whether the CPU has left the program, so that nothing it does is worth a finding.
    pub(super) is_lost: bool,
    banks: Banks,
    cartridge: CartridgeCheck,
    c_stack: CStack,
    cpu: CpuCheck,
    hang: Hang,
    pads: Pads,
    ppu: PpuCheck,
    shown: Shown,
    sprite_zero: SpriteZero,
    usage: Usage,
    waiting: Waiting,
    wild: Wild,
    /// The instruction that asked for OAM DMA, which holds up the one after it.
    dma_by: Place,
    frame: u64,
    game_frames: GameFrames,
}

impl Watchers {
    pub(super) fn new(check: &Check, harness: &Harness) -> Self {
        Self::at_power_on(
            harness.console(),
            Findings::new(harness.symbols(), &check.allow),
            CpuCheck::new(check.stack_floor),
            GameFrames::new(check.frame_interval),
        )
    }

    fn at_power_on(
        console: &Console,
        findings: Findings,
        cpu: CpuCheck,
        game_frames: GameFrames,
    ) -> Self {
        Self {
            uninit: Uninit::new(console),
            is_lost: false,
            banks: Banks::new(console),
            cartridge: CartridgeCheck::new(console),
            c_stack: CStack::new(&findings.symbols, console),
            cpu,
            hang: Hang::default(),
            pads: Pads::default(),
            ppu: PpuCheck::new(console),
            shown: Shown::new(console),
            sprite_zero: SpriteZero::default(),
            usage: Usage::default(),
            waiting: Waiting::new(console),
            wild: Wild::new(console),
            dma_by: Place::default(),
            frame: 0,
            game_frames,
            findings,
        }
    }

    /// Starts the checks afresh on a console that has just been switched off and on, between two
    /// frames. The findings stay, and frames keep their numbers.
    pub fn power_cycle(&mut self, console: &Console) {
        self.add_last_findings();
        self.findings.counted_at = 0;
        let cpu = self.cpu.after_power_cycle();
        *self = Self {
            frame: self.frame,
            ..Self::at_power_on(
                console,
                self.findings.clone(),
                cpu,
                self.game_frames.clone(),
            )
        };
    }

    /// Looks at a step that has just run.
    #[inline]
    pub fn observe(&mut self, console: &Console, step: &Executed) {
        let seen = &Seen {
            console,
            step,
            frame: self.frame,
        };
        if step.flow == Flow::Reset {
            self.reset(console);
        }
        self.waiting.observe(console, step);
        self.is_lost = self.is_lost || self.wild.observe(seen, &self.uninit, &mut self.findings);
        if self.is_lost {
            return;
        }
        if !self.usage.is_idle() {
            self.follow_doubts(step);
        }
        if let Some(address) = self.uninit.observe(seen, self.dma_by, &mut self.findings) {
            self.usage.follow(Doubt::Unwritten(address), seen);
        }
        self.cpu.observe(seen, &mut self.findings);
        self.c_stack.observe(seen, &self.uninit, &mut self.findings);
        if step.reaches_devices() {
            self.observe_devices(seen);
        }
        self.banks.observe(seen, &mut self.findings);
    }

    #[inline(never)]
    fn observe_devices(&mut self, seen: &Seen) {
        self.ppu.observe(seen, self.dma_by, &mut self.findings);
        self.pads.observe(seen, &mut self.findings);
        self.cartridge.observe(seen, &mut self.findings);
        self.banks.observe_devices(seen);
        self.uninit.observe_devices(seen);
        self.usage.observe_devices(seen);
        self.shown.observe(seen);
        self.sprite_zero.observe(seen);
        let last = seen.step.last();
        if (last.kind, last.address) == (AccessKind::Write, register::OAM_DMA) {
            self.dma_by = seen.step.place;
        }
    }

    fn follow_doubts(&mut self, step: &Executed) {
        let Self {
            usage,
            uninit,
            findings,
            ..
        } = self;
        usage.observe(step, |doubt, at| match doubt {
            Doubt::Unwritten(address) => uninit.read_by_bit(address, at, findings),
            Doubt::OpenBus(address) => findings.add(Kind::OpenBus, at, |_| {
                let what = if address < 0x4020 { "can only be written" } else { "is not connected" };
                format!("uses what it reads from ${address:04X}, which {what}; it gets whatever was last on the bus, so check the address")
            }),
        });
    }

    #[cold]
    fn reset(&mut self, console: &Console) {
        self.is_lost = false;
        self.ppu.reset(console);
        self.cartridge.reset(console);
        self.hang.reset(self.frame);
    }

    /// Looks at a frame that has just ended.
    pub fn end_frame(&mut self, console: &Console) {
        let frame = self.frame;
        let pace = self.waiting.end_frame(console);
        self.frame += 1;
        self.ppu.end_frame(console);
        if self.is_lost {
            return;
        }
        self.game_frames.add(frame, &pace);
        self.sprite_zero
            .end_frame(console, &pace, &self.shown, &mut self.findings);
        self.shown
            .end_frame(console, frame, &self.banks, &mut self.findings);
        self.hang
            .end_frame(console, frame, &pace, &self.waiting, &mut self.findings);
    }

    /// Whether there is a finding that [`take_news`](Self::take_news) has not given yet.
    #[inline]
    pub fn has_news(&self) -> bool {
        self.findings.has_news()
    }

    /// The findings that are new since the last call. One that repeats is new only once.
    pub fn take_news(&mut self) -> Vec<Finding> {
        self.findings.take_news()
    }

    /// Judges what can be judged only once the program has stopped running.
    fn add_last_findings(&mut self) {
        self.pads.finish(&mut self.findings);
        self.uninit.finish(&mut self.findings);
        // The hang's message says why the hit does not come, so one finding is enough.
        if let Some(place) = self.sprite_zero.last_missed_by
            && self.hang.is_in_hit_poll()
        {
            self.findings.withdraw(Kind::SpriteZeroMiss, place);
        }
    }

    /// All the findings, with those that could be judged only at the end.
    pub fn finish(mut self) -> Report {
        self.add_last_findings();
        let game_frames = self.game_frames.take_totals();
        Report {
            findings: self.findings.in_order_of_time(),
            lag_frames: game_frames.lag_frames,
            busy: game_frames.busy,
            lowest_stack: self.cpu.lowest_stack(),
        }
    }
}

impl Onlooker for Watchers {
    #[inline]
    fn step(&mut self, console: &Console, step: &Executed) -> ControlFlow<()> {
        self.observe(console, step);
        ControlFlow::Continue(())
    }

    /// A loop that produces findings is not skipped, so that each of them is counted.
    fn skip(&mut self, turn: u64, cycles: u64) -> bool {
        let counted_at = self.findings.counted_at.max(self.uninit.used_at);
        counted_at + turn < self.waiting.turned_at()
            && self.usage.is_idle()
            && self.waiting.skip(turn, cycles)
    }
}
