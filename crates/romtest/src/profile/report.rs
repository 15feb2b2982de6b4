//! A finished profile, and its two printed forms.

use std::fmt;

/// The lag frames that are listed by number.
const LAG_FRAMES_SHOWN: usize = 10;

/// A count of cycles over the game frames of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycles {
    /// The sum over the run.
    pub total: u64,
    /// The most in one game frame.
    pub worst: u64,
    /// The console frame in which that game frame began.
    pub worst_frame: u64,
}

impl Cycles {
    pub(crate) fn add_frame(&mut self, frame: u64, cycles: u64) {
        self.total += cycles;
        if cycles > self.worst {
            (self.worst, self.worst_frame) = (cycles, frame);
        }
    }
}

/// What one routine cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routine {
    /// Its label, or its address.
    pub name: String,
    /// How often it was called or jumped to.
    pub calls: u64,
    /// Its own cycles, with the `JSR` that called it and any DMA that held it up.
    pub own: Cycles,
    /// Its own cycles plus those of every routine that it called.
    pub inclusive: Cycles,
}

/// Where a run's cycles went. It displays as a summary and a table; a precision (`{:.20}`) limits
/// the table's rows.
///
/// A *console frame* runs from the start of one vblank to the start of the next. A *game frame* is
/// one pass of the game's main loop, which takes several console frames if the game lags. Loading
/// screens, with rendering off, are not part of any game frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// How many console frames were measured.
    pub frames: u64,
    /// Their cycles. The routines' own cycles add up to this.
    pub cycles: u64,
    /// The routines, those with the most own cycles first.
    pub routines: Vec<Routine>,
    /// How many of the console frames had rendering on.
    pub shown_frames: u64,
    /// How many game frames ran in those.
    pub game_frames: u64,
    /// The cycles that game frames used: all but the wait for the vblank that ends each one. Waiting
    /// for a sprite 0 hit or an IRQ counts as used, because the game can do no work in that time.
    pub busy: Cycles,
    /// The cycles that a game frame can use without lagging.
    pub frame_length: u64,
    /// The cycles from the start of vblank to the last PPU access that must be made in vblank.
    pub vblank: Cycles,
    /// The cycles of one vblank.
    pub vblank_length: u64,
    /// The console frames that ended, with rendering on, before the game had finished its frame.
    pub lag_frames: Vec<u64>,
    pub(super) folded: String,
}

impl Profile {
    /// Lines of `outer;inner CYCLES`, the input of flame graph tools.
    pub fn folded_stacks(&self) -> &str {
        &self.folded
    }

    fn write_use(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        used: Cycles,
        length: u64,
    ) -> fmt::Result {
        let Cycles {
            total,
            worst,
            worst_frame,
        } = used;
        let mean = mean(total, self.game_frames);
        writeln!(
            f,
            "{title:<12}mean {mean} of {length} cycles ({:.1}%), worst {worst} ({:.1}%) in frame {worst_frame}",
            percent(mean, length),
            percent(worst, length),
        )
    }

    fn write_summary(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            frames,
            cycles,
            shown_frames,
            game_frames,
            ..
        } = self;
        writeln!(
            f,
            "{cycles} cycles in {frames} frames, {shown_frames} of them with rendering on"
        )?;
        writeln!(f, "game frames {game_frames}")?;
        self.write_use(f, "frame used", self.busy, self.frame_length)?;
        self.write_use(f, "vblank used", self.vblank, self.vblank_length)?;
        write!(f, "lag frames  {}", self.lag_frames.len())?;
        for (index, frame) in self.lag_frames.iter().take(LAG_FRAMES_SHOWN).enumerate() {
            write!(f, "{} {frame}", if index == 0 { ":" } else { "," })?;
        }
        let cut = self.lag_frames.len() > LAG_FRAMES_SHOWN;
        writeln!(f, "{}", if cut { ", ..." } else { "" })
    }
}

fn mean(total: u64, frames: u64) -> u64 {
    (total + frames / 2) / frames.max(1)
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_summary(f)?;
        writeln!(f, "\n{:-^33}  {:-^41}", " own cycles ", " with callees ")?;
        let heads = format!(
            "{:>11} {:>7} {:>6} {:>6}",
            "total", "share", "mean", "worst"
        );
        writeln!(f, "{heads}  {heads} {:>7} {:>9}  routine", "frame", "calls")?;
        // Routines run on loading screens too, where each console frame counts as one.
        let frames = self.game_frames + self.frames - self.shown_frames;
        let columns = |Cycles { total, worst, .. }| {
            let share = percent(total, self.cycles);
            let mean = mean(total, frames);
            format!("{total:>11} {share:>6.1}% {mean:>6} {worst:>6}")
        };
        let rows = f.precision().unwrap_or(usize::MAX).min(self.routines.len());
        let (shown, rest) = self.routines.split_at(rows);
        for Routine {
            name,
            calls,
            own,
            inclusive,
        } in shown
        {
            let frame = inclusive.worst_frame;
            writeln!(
                f,
                "{}  {} {frame:>7} {calls:>9}  {name}",
                columns(*own),
                columns(*inclusive)
            )?;
        }
        if !rest.is_empty() {
            let total: u64 = rest.iter().map(|routine| routine.own.total).sum();
            let share = percent(total, self.cycles);
            writeln!(
                f,
                "{total:>11} {share:>6.1}% {:68}({} more)",
                "",
                rest.len()
            )?;
        }
        Ok(())
    }
}
