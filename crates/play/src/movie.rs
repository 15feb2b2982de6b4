//! Other programs' recordings, as [`InputScript`]s.

#[cfg(feature = "zip")]
mod bk2;
mod fm2;

use nestegg::Buttons;

use crate::{Change, Input, InputScript, RamPattern, ScriptError};

/// Why a file of input cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MovieError {
    /// It is an input script with a mistake.
    #[error(transparent)]
    Script(#[from] ScriptError),
    /// It is an archive without a movie in it.
    #[cfg(feature = "zip")]
    #[error(transparent)]
    Archive(#[from] crate::ArchiveError),
    /// It is over [`InputScript::MAX_MOVIE_SIZE`].
    #[error("the movie is over the limit of {} MiB", InputScript::MAX_MOVIE_SIZE >> 20)]
    TooLarge,
    /// It is not laid out as its name says.
    #[error("this is not {0}")]
    NotAMovie(&'static str),
    /// The input of this frame, counted from 0, cannot be read.
    #[error("frame {0} of the movie is damaged or cut short")]
    BadFrame(u64),
    /// It needs something that cannot be played.
    #[error("the movie {0}, which nestegg cannot play")]
    Unsupported(String),
}

fn unsupported<T>(what: impl Into<String>) -> Result<T, MovieError> {
    Err(MovieError::Unsupported(what.into()))
}

impl InputScript {
    /// The most bytes that a movie may have, packed or unpacked.
    pub const MAX_MOVIE_SIZE: usize = 64 << 20;

    /// Reads a movie if the name ends in `.fm2`, `.bk2` or `.r08`, or is that of a `.zip` with one
    /// in it. Anything else is [a script](Self::parse).
    ///
    /// # Errors
    /// If the file is damaged, or the movie starts from another emulator's state.
    pub fn parse_named(name: &str, file: &[u8]) -> Result<Self, MovieError> {
        let ending = name.rsplit_once('.').map(|it| it.1.to_ascii_lowercase());
        let read = match ending.as_deref() {
            Some("fm2") => fm2::read,
            Some("r08") => read_r08,
            #[cfg(feature = "zip")]
            Some("bk2") => bk2::read,
            #[cfg(feature = "zip")]
            Some("zip") if crate::archive::is_zip(file) => read_zip,
            _ => return Ok(Self::parse(file)?),
        };
        if file.len() > Self::MAX_MOVIE_SIZE {
            return Err(MovieError::TooLarge);
        }
        let mut movie = read(file)?;
        movie.is_movie = true;
        Ok(movie)
    }
}

#[cfg(feature = "zip")]
fn read_zip(file: &[u8]) -> Result<InputScript, MovieError> {
    let endings = &[".fm2", ".bk2", ".r08"];
    let (name, movie) = crate::archive::unpack(file, endings, InputScript::MAX_MOVIE_SIZE)?;
    InputScript::parse_named(&name, &movie)
}

/// A replay device's file: pads 1 and 2 for each strobe, with A in bit 7.
fn read_r08(file: &[u8]) -> Result<InputScript, MovieError> {
    let (strobes, []) = file.as_chunks::<2>() else {
        return Err(MovieError::NotAMovie(
            "an .r08 file, which has two bytes for each strobe",
        ));
    };
    let pad = |bits: u8| Buttons::from_bits_retain(bits.reverse_bits());
    let mut script = InputScript::default();
    script.strobes = Some(strobes.iter().map(|pads| pads.map(pad)).collect());
    Ok(script)
}

/// The value of the first `KEY VALUE` line with this key.
fn header_value<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    crate::text::numbered_lines(header).find_map(|(_, line)| {
        let (found, value) = line.trim().split_once(char::is_whitespace)?;
        found.eq_ignore_ascii_case(key).then(|| value.trim())
    })
}

fn header_flag(header: &str, key: &str) -> Option<bool> {
    header_value(header, key).map(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}

/// In both formats a button that is up is a dot or a space.
fn is_pressed(mark: u8) -> bool {
    !matches!(mark, b'.' | b' ')
}

/// Turns a movie's rows, one for each of its frames, into a script.
struct Reel {
    script: InputScript,
    /// Whether the other emulator takes two frames to reach its first vblank after power-on or
    /// reset, where a console takes one. The second frame's row is then left out.
    starts_late: bool,
    skips_next_row: bool,
    /// The next row's number.
    row: u64,
    /// The frame that it becomes.
    frame: u64,
    previous: Input,
}

impl Reel {
    fn new(script: InputScript, starts_late: bool) -> Self {
        Self {
            script,
            starts_late,
            skips_next_row: false,
            row: 0,
            frame: 0,
            previous: Input::default(),
        }
    }

    fn bad_row(&self) -> MovieError {
        MovieError::BadFrame(self.row)
    }

    /// Makes `input`, which is the next row's, switch the console off and on.
    fn press_power(&mut self, input: &mut Input) -> Result<(), MovieError> {
        // Many movies begin this way, before the game has done anything worth playing.
        if self.row <= 1 && self.script.last_frame().is_none() {
            self.frame = 0;
            return Ok(());
        }
        let is_used = |pattern: &RamPattern| pattern.bytes() == self.script.ram_pattern;
        let Some(pattern) = RamPattern::ALL.into_iter().find(is_used) else {
            let row = self.row;
            return unsupported(format!(
                "cycles the power with a custom RAM pattern on frame {row}"
            ));
        };
        input.change = Some(Change::Power(Some(pattern)));
        Ok(())
    }

    fn add(&mut self, input: Input) {
        self.row += 1;
        let restarts = self.frame == 0 || input.reset || input.change.is_some();
        let is_skipped = self.skips_next_row && !restarts;
        self.skips_next_row = self.starts_late && restarts;
        if is_skipped {
            return;
        }
        if input != self.previous {
            self.script.record(self.frame, input);
            self.previous = input.held();
        }
        self.frame += 1;
    }

    /// Releases all buttons after the last row.
    fn finish(mut self) -> InputScript {
        self.script.record(self.frame, Input::default());
        self.script
    }
}
