//! What the window shows for a music file, which has no picture of its own.

use std::time::Duration;

use nestegg::Console;
use nestegg::cartridge::Track;

use super::painter::{ACCENT, Align, Area, BACKGROUND, MUTED, Painter, Pen, RAISED, TEXT};
use crate::game::Origin;

#[derive(Debug)]
pub(super) struct NowPlaying {
    title: String,
    artist: String,
    copyright: String,
    tracks: Vec<Track>,
    track: usize,
    /// The console's frame count when the track started.
    start: u64,
}

impl NowPlaying {
    /// `None` for a game. `name` stands in for a missing title.
    pub(super) fn of(origin: &Origin, name: &str, console: &Console) -> Option<Self> {
        let track = console.cartridge().track()?;
        let file = origin.read().ok()?;
        let music = file.music()?.ok()?;
        let has_title = !music.title.is_empty();
        Some(Self {
            title: if has_title { &music.title } else { name }.to_owned(),
            artist: music.artist,
            copyright: music.copyright,
            tracks: music.tracks,
            track,
            start: console.frame_count(),
        })
    }

    /// Call after each frame. `has_restarted` says that a reset or a change came with it.
    pub(super) fn follow(&mut self, console: &Console, has_restarted: bool) {
        let track = console.cartridge().track().unwrap_or_default();
        if has_restarted || track != self.track || console.frame_count() < self.start {
            self.track = track;
            self.start = console.frame_count();
        }
    }

    pub(super) fn draw(&self, painter: &mut Painter, window: Area, console: &Console) {
        let frames = console.frame_count().saturating_sub(self.start);
        let time = Duration::from_secs_f64(frames as f64 / console.region().frame_rate());
        let track = self.tracks.get(self.track);
        let length = track.and_then(|track| track.length);
        let clock = match length {
            Some(length) => format!("{} / {}", minutes(time), minutes(length)),
            None => minutes(time),
        };
        let number = format!("Track {} of {}", self.track + 1, self.tracks.len());
        let name = track.map_or("", |track| &track.name);

        painter.fill(window, BACKGROUND);
        let mut rest = window.inset(40.0, (window.height / 2.0 - 220.0).max(0.0));
        for (text, height, pen) in [
            (self.title.as_str(), 100.0, Pen::new(40.0, TEXT)),
            (&self.artist, 36.0, Pen::new(24.0, ACCENT)),
            (&self.copyright, 30.0, Pen::new(16.0, MUTED)),
            ("", 36.0, Pen::new(16.0, MUTED)),
            (&number, 36.0, Pen::new(24.0, TEXT)),
            (name, 32.0, Pen::new(20.0, TEXT)),
            (&clock, 56.0, Pen::new(32.0, TEXT)),
        ] {
            let row;
            (row, rest) = rest.split_top(height);
            painter.paragraph(row, text, pen.aligned(Align::Centre));
        }
        let (bar, rest) = rest.split_top(6.0);
        if let Some(length) = length.filter(|length| !length.is_zero()) {
            let mut bar = bar.inset(bar.width / 4.0, 0.0);
            painter.rounded(bar, 3.0, RAISED);
            bar.width *= time.div_duration_f32(length).min(1.0);
            painter.rounded(bar, 3.0, ACCENT);
        }
        if self.tracks.len() > 1 {
            let pen = Pen::new(16.0, MUTED).aligned(Align::Centre);
            painter.line(rest, "Left and Right change the track", pen);
        }
    }
}

fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
