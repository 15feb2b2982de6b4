//! Frames and sound against a simulated clock, display and sound device. Times are in seconds.

use std::time::Duration;

use nestegg::{Console, Region};
use nestegg_play::{Controls, FrameClock, Pacer, SAMPLE_RATE, Step};

/// A device that plays in blocks at its own rate, behind a converter that reads our queue in blocks.
#[derive(Default)]
struct Speaker {
    block: usize,
    block_time: f64,
    samples_per_block: f64,
    converted: f64,
    /// When the first sound was queued.
    start: Option<f64>,
    queued: usize,
    blocks: u64,
    queued_sum: f64,
    gaps: u32,
}

impl Speaker {
    /// `drift` is how fast its crystal runs against the clock.
    fn new(block: usize, rate: f64, drift: f64) -> Self {
        Self {
            block,
            block_time: block as f64 / (rate * drift),
            samples_per_block: block as f64 * f64::from(SAMPLE_RATE) / rate,
            ..Self::default()
        }
    }

    fn play_until(&mut self, now: f64) {
        let start = *self.start.get_or_insert(now);
        while start + (self.blocks + 1) as f64 * self.block_time <= now {
            self.blocks += 1;
            self.queued_sum += self.queued as f64;
            while self.converted < self.samples_per_block {
                self.gaps += u32::from(self.queued < self.block);
                self.queued = self.queued.saturating_sub(self.block);
                self.converted += self.block as f64;
            }
            self.converted -= self.samples_per_block;
            self.queued_sum += self.queued as f64;
        }
    }

    fn mean_queued_ms(&self) -> f64 {
        self.queued_sum / (2 * self.blocks) as f64 / 48.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Sleeps until a frame is due, draws it, and waits for vsync.
    Desktop,
    /// The same, but vsync returns at once.
    BrokenVsync,
    /// Is woken by every refresh, with the time in whole milliseconds.
    Browser,
}

struct Host {
    kind: Kind,
    display_rate: f64,
    /// How long a frame takes to run and draw, at least.
    work: f64,
    pacer: Pacer,
    console: Console,
    speaker: Speaker,
    random: oorandom::Rand32,
    now: f64,
    /// The refresh at which each frame was first on the screen.
    shown_at: Vec<u64>,
}

impl Host {
    fn new(kind: Kind, display_rate: f64, region: Region) -> Self {
        // A jammed CPU with no picture is quick, and still makes the right number of samples.
        let mut rom = crate::rom(&[1]);
        rom[16 + 0x3000] = 0x02;
        let mut config = nestegg::Config::default();
        config.region = Some(region);
        let mut console = Console::with_config(nestegg::Cartridge::new(&rom).unwrap(), &config);
        console.set_video_enabled(false);
        let mut pacer = Pacer::new(SAMPLE_RATE);
        if kind != Kind::Browser {
            pacer.set_display_rate(display_rate.floor());
        }
        Self {
            kind,
            display_rate,
            work: 0.001,
            pacer,
            console,
            speaker: Speaker::new(512, 48_000.0, 1.0),
            random: oorandom::Rand32::new(display_rate.to_bits()),
            now: 1.0,
            shown_at: Vec::new(),
        }
    }

    fn dawdle(&mut self, at_most: f64) {
        self.now += f64::from(self.random.rand_float()) * at_most;
    }

    fn clock(&self) -> Duration {
        match self.kind {
            Kind::Browser => Duration::from_millis((self.now * 1000.0) as u64),
            _ => Duration::from_secs_f64(self.now),
        }
    }

    /// Returns the frame rate.
    fn play(&mut self, seconds: f64) -> f64 {
        let end = self.now + seconds;
        self.shown_at.clear();
        while self.now < end {
            if self.kind != Kind::Browser {
                self.now += self.pacer.time_to_next(self.clock()).as_secs_f64();
                self.dawdle(0.002);
            }
            let frames = self.run_due_frames();
            self.now += self.work;
            self.dawdle(0.001);
            let refresh = (self.now * self.display_rate).ceil();
            self.shown_at.extend((0..frames).map(|_| refresh as u64));
            if self.kind != Kind::BrokenVsync {
                self.now = refresh / self.display_rate;
                self.dawdle(0.0015);
            }
            self.pacer.display_refreshed(self.clock());
        }
        self.shown_at.len() as f64 / seconds
    }

    fn run_due_frames(&mut self) -> usize {
        let region = self.console.region();
        let steps = (self.pacer).steps_due(self.clock(), region, &Controls::default());
        let mut frames = 0;
        for step in steps.unwrap_or_default() {
            if step == Step::Frame {
                self.console.run_frame();
                frames += 1;
            } else {
                self.speaker.play_until(self.now);
                let queued = Some(self.speaker.queued);
                self.speaker.queued += self.pacer.sound(&mut self.console, queued).len();
            }
        }
        frames
    }

    /// How many frames were not on the screen for exactly this many refreshes.
    fn uneven_frames(&self, refreshes: u64) -> usize {
        let pairs = self.shown_at.windows(2);
        pairs.filter(|pair| pair[1] - pair[0] != refreshes).count()
    }

    #[track_caller]
    fn assert_sound_is_whole(&self) {
        let case = format!("{:?} at {} Hz", self.kind, self.display_rate);
        assert_eq!(self.speaker.gaps, 0, "{case}");
        let queued = self.speaker.mean_queued_ms();
        assert!((25.0..40.0).contains(&queued), "{case}: {queued} ms");
    }
}

#[test]
fn ten_minutes_on_a_matching_display_drop_and_double_no_frame() {
    for (region, display_rate, refreshes) in [
        (Region::Ntsc, 59.94, 1),
        (Region::Ntsc, 60.0, 1),
        (Region::Ntsc, 120.0, 2),
        (Region::Pal, 50.0, 1),
    ] {
        for (kind, drift) in [(Kind::Desktop, 1.002), (Kind::Browser, 0.998)] {
            let mut host = Host::new(kind, display_rate, region);
            host.speaker = Speaker::new(512, 48_000.0, drift);
            // A browser's display is measured first.
            host.play(1.0);
            host.play(600.0);
            assert_eq!(host.uneven_frames(refreshes), 0, "{kind:?} {display_rate}");
            assert!(host.pacer.is_locked());
            host.assert_sound_is_whole();
        }
    }
}

#[test]
fn other_displays_leave_the_consoles_rate_alone() {
    for (region, display_rate) in [
        (Region::Ntsc, 50.0),
        (Region::Ntsc, 59.5),
        (Region::Ntsc, 75.0),
        (Region::Ntsc, 144.0),
        (Region::Pal, 60.0),
    ] {
        for kind in [Kind::Desktop, Kind::Browser] {
            let mut host = Host::new(kind, display_rate, region);
            // 59.5 Hz is close enough to be tried now and then.
            let tolerance = if display_rate % 1.0 > 0.0 {
                0.002
            } else {
                0.0003
            };
            let speed = host.play(120.0) / region.frame_rate();
            assert!(
                (speed - 1.0).abs() < tolerance,
                "{kind:?} {display_rate}: {speed}"
            );
            host.assert_sound_is_whole();
        }
    }
}

#[test]
fn a_vsync_that_does_not_wait_is_ignored_until_it_does() {
    for work in [0.0, 0.003, 0.007, 0.010, 0.013] {
        let mut host = Host::new(Kind::BrokenVsync, 60.0, Region::Ntsc);
        host.work = work;
        let speed = host.play(120.0) / Region::Ntsc.frame_rate();
        assert!((speed - 1.0).abs() < 0.0003, "{work}: {speed}");
        assert!(!host.pacer.is_locked());
        host.assert_sound_is_whole();

        host.kind = Kind::Desktop;
        host.work = 0.001;
        host.play(15.0);
        host.play(30.0);
        assert_eq!(host.uneven_frames(1), 0);
    }
}

#[test]
fn a_lock_survives_hold_ups_and_follows_a_move_to_another_display() {
    for kind in [Kind::Desktop, Kind::Browser] {
        let mut host = Host::new(kind, 60.0, Region::Ntsc);
        for hold_up in [0.0, 0.02, 0.31, 45.0] {
            host.now += hold_up;
            host.play(15.0);
            host.play(20.0);
            assert_eq!(host.uneven_frames(1), 0, "{kind:?} after {hold_up}");
        }
        for (display_rate, is_locked) in [(75.0, false), (119.88, true)] {
            host.display_rate = display_rate;
            if kind == Kind::Desktop {
                host.pacer.set_display_rate(display_rate);
            }
            host.play(15.0);
            assert_eq!(host.pacer.is_locked(), is_locked, "{kind:?} {display_rate}");
        }
    }
}

#[test]
fn a_device_at_another_rate_has_no_gaps() {
    for drift in [0.997, 1.003] {
        let mut host = Host::new(Kind::Desktop, 59.94, Region::Ntsc);
        host.speaker = Speaker::new(512, 44_100.0, drift);
        host.play(120.0);
        host.assert_sound_is_whole();
    }
}

#[test]
fn the_latency_can_be_chosen_and_grows_for_a_device_with_large_blocks() {
    let mut host = Host::new(Kind::Desktop, 60.0, Region::Ntsc);
    host.pacer.set_sound_latency(Duration::from_millis(100));
    host.play(20.0);
    assert!((95.0..105.0).contains(&host.speaker.mean_queued_ms()));

    let mut host = Host::new(Kind::Desktop, 60.0, Region::Ntsc);
    host.speaker = Speaker::new(2048, 48_000.0, 1.0);
    host.play(60.0);
    host.speaker.gaps = 0;
    host.play(60.0);
    assert_eq!(host.speaker.gaps, 0);
}

#[test]
fn pauses_do_not_add_latency() {
    let mut host = Host::new(Kind::Desktop, 60.0, Region::Ntsc);
    for _ in 0..20 {
        host.pacer.is_paused ^= true;
        host.play(1.0);
    }
    host.speaker = Speaker::new(512, 48_000.0, 1.0);
    host.play(20.0);
    host.assert_sound_is_whole();
}

#[test]
fn a_short_hold_up_is_made_good_and_a_long_one_is_not() {
    let mut clock = FrameClock::default();
    let due = [0, 7, 55, 5000, 5017].map(|ms| clock.take_due(Duration::from_millis(ms), 60.0988));
    assert_eq!(due, [1, 0, 3, 1, 1]);
}

#[test]
fn a_stalled_device_does_not_pile_up_sound() {
    let mut host = Host::new(Kind::Desktop, 60.0, Region::Ntsc);
    host.speaker = Speaker::new(512, 48_000.0, 1e-6);
    assert!(host.play(10.0) > 59.9);
    assert!(host.speaker.queued < 90 * 48);
}
