//! Input scripts: lines of `FRAME PAD1 [PAD2]`.

mod random;
mod timeline;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use nestegg::{Buttons, Cartridge, Console, Devices, Pointer, RamFill, Region};

use self::timeline::Timeline;
use crate::setup::parse_overclock;
use crate::{Change, DeviceChoice, Input, InputError, Setup, media, text};

/// A mistake in an input script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ScriptError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: InputError,
}

/// The input of a whole run, from a script or [a movie](Self::parse_named).
/// [`Display`](fmt::Display) writes its devices, overclock and frames as a script.
///
/// ```
/// use nestegg_play::InputScript;
///
/// let script = InputScript::parse(b"120 start\n126 -  # let go\n")?;
/// assert_eq!(script.at(125).to_string(), "start");
///
/// let mut copy = InputScript::default();
/// for frame in 0..200 {
///     copy.record(frame, script.at(frame));
/// }
/// assert_eq!(copy.to_string(), "120 start\n126 -\n");
/// # Ok::<(), nestegg_play::ScriptError>(())
/// ```
///
/// To play one, [`settle`](Self::settle) it with the user's choices, power on, [`start`](Self::start)
/// it, and apply what is [`at`](Self::at) each frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputScript {
    /// What it plugs in.
    pub devices: DeviceChoice,
    /// The extra scanlines that it needs, from a line such as `overclock 262`.
    pub(crate) overclock: Option<u16>,
    /// The console that a movie was made on.
    pub(crate) region: Option<Region>,
    /// What a movie expects in RAM at power-on, again and again; or nothing.
    pub(crate) ram_pattern: Vec<u8>,
    /// Pads for each strobe, in place of each frame.
    pub(crate) strobes: Option<Arc<[[Buttons; 2]]>>,
    pub(crate) is_movie: bool,
    timeline: Timeline,
}

impl InputScript {
    /// The most that hosts read of a script.
    pub const MAX_FILE_SIZE: usize = 128 << 20;

    /// Reads a script. Of two lines for one frame, the later says which buttons are held.
    ///
    /// # Errors
    /// At the first line that cannot be read.
    pub fn parse(file: &[u8]) -> Result<Self, ScriptError> {
        text::decode(file).parse()
    }

    /// Reads a script or a movie as [`parse_named`](Self::parse_named) does.
    ///
    /// # Errors
    /// If the file cannot be read or holds a mistake.
    #[cfg(feature = "open")]
    pub fn open(path: impl AsRef<std::path::Path>) -> nestegg_files::Result<Self> {
        use std::io;

        use nestegg_files::Error;

        let path = path.as_ref().to_owned();
        let file = nestegg_files::read(&path, Self::MAX_FILE_SIZE)?;
        Self::parse_named(&path.to_string_lossy(), &file).map_err(|error| match error {
            crate::MovieError::Script(ScriptError { line, cause }) => Error::Mistake {
                path,
                line,
                message: cause.to_string(),
            },
            other => Error::Read {
                path,
                cause: io::Error::new(io::ErrorKind::InvalidData, other.to_string()),
            },
        })
    }

    /// `latest` is the line before, which a line for the same frame replaces.
    fn add_line(
        &mut self,
        line: &str,
        latest: &mut Option<(u64, Input)>,
    ) -> Result<(), InputError> {
        let (frame, pads) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let Ok(frame) = frame.parse() else {
            if frame.eq_ignore_ascii_case("overclock") {
                let lines = parse_overclock(pads.trim()).map_err(|()| InputError::BadValue {
                    word: text::excerpt(line),
                    expected: "`overclock N`, from 0 to 1000",
                })?;
                self.overclock = Some(lines);
                return latest.map_or(Ok(()), |_| Err(InputError::LateOverclock));
            }
            let devices = DeviceChoice::parse_line(line)
                .ok_or_else(|| InputError::BadFrame(text::excerpt(frame)))?;
            self.devices = devices?.or(self.devices);
            return latest.map_or(Ok(()), |_| Err(InputError::LateDevice));
        };
        let mut input = Input::parse(pads)?;
        match *latest {
            Some((previous, _)) if previous > frame => {
                return Err(InputError::OutOfOrder { frame, previous });
            }
            Some((previous, same_frame)) if previous == frame => {
                input.reset |= same_frame.reset;
                input.change = input.change.or(same_frame.change);
            }
            Some((previous, earlier)) => self.timeline.push(previous, earlier),
            None => {}
        }
        *latest = Some((frame, input));
        Ok(())
    }

    /// Makes the script and the user's choices agree on the region, the devices, the overclock and
    /// RAM at power-on. Where they differ, the user's choice wins.
    pub fn settle(&mut self, setup: &mut Setup) {
        setup.region = setup.region.or(self.region);
        setup.devices = setup.devices.or(self.devices);
        self.devices = setup.devices;
        setup.overclock = setup.overclock.or(self.overclock);
        self.overclock = setup.overclock;
        if setup.ram_fill != RamFill::default() {
            self.ram_pattern.clear();
        }
    }

    /// Readies a console for frame 0: plugs in the devices, sets the overclock, feeds the pads of an
    /// `.r08`, and gives a console that has not run yet the RAM that a movie expects.
    pub fn start(&self, console: &mut Console) {
        self.devices.plug_into(console);
        if let Some(lines) = self.overclock {
            console.set_overclock(lines);
        }
        if let Some(strobes) = &self.strobes {
            console.feed_pads(strobes.clone());
        }
        if console.is_resetting() && console.frame_count() == 0 {
            media::fill_ram(console, &self.ram_pattern);
        }
    }

    /// The input for a frame, counted from 0.
    pub fn at(&self, frame: u64) -> Input {
        match self.timeline.latest(frame) {
            Some(change) if change.frame == frame => {
                let mut input = change.input();
                // The user's RAM fill has replaced the movie's, at every power-on.
                if let Some(Change::Power(pattern)) = &mut input.change
                    && self.is_movie
                    && self.ram_pattern.is_empty()
                {
                    *pattern = None;
                }
                input
            }
            Some(change) => change.input().held(),
            None => Input::default(),
        }
    }

    /// The input for a frame while a player is at the controls too. The player takes over a pad or
    /// the mat by pressing it, and a Zapper or paddle by firing, or when the script has ended.
    pub fn under(&self, frame: u64, player: Input) -> Input {
        fn take_over<T: Default + PartialEq>(scripted: &mut T, live: T) {
            if live != T::default() {
                *scripted = live;
            }
        }
        let (mut input, live) = (self.at(frame), player.peripherals);
        let (scripted, has_ended) = (&mut input.peripherals, self.last_frame() < Some(frame));
        for n in 0..2 {
            take_over(&mut input.pads[n], player.pads[n]);
            take_over(&mut scripted.pads[n], live.pads[n]);
            if has_ended || live.pointers[n].fire || scripted.pointers[n] == Pointer::default() {
                take_over(&mut scripted.pointers[n], live.pointers[n]);
            }
        }
        take_over(&mut scripted.mat, live.mat);
        scripted.microphone |= live.microphone;
        input.reset |= player.reset;
        input.change = player.change.or(input.change);
        input
    }

    /// The frame of the last line, if there is one. An `.r08` is taken to strobe once a frame.
    pub fn last_frame(&self) -> Option<u64> {
        let strobes = self.strobes.as_ref().map(|strobes| strobes.len() as u64);
        self.timeline.last_frame().max(strobes)
    }

    /// Whether another program recorded it. Such a run starts with no saved game, and is somebody
    /// else's progress.
    pub fn is_movie(&self) -> bool {
        self.is_movie
    }

    /// Whether it goes by strobes and not by frames, as an `.r08` does.
    pub fn goes_by_strobes(&self) -> bool {
        self.strobes.is_some()
    }

    /// The first frame that works a device which is not among `devices`, and that device.
    pub fn missing_device(&self, devices: Devices) -> Option<(u64, &'static str)> {
        (self.timeline.changes())
            .find_map(|change| Some((change.frame, change.input().missing_device(devices)?)))
    }

    /// The first frame that changes to a side or a track that `cartridge` lacks, and that change.
    pub fn impossible_change(&self, cartridge: &Cartridge) -> Option<(u64, Change)> {
        let mut changes =
            (self.timeline.changes()).filter_map(|it| Some((it.frame, it.input().change?)));
        changes.find(|(_, change)| !change.suits(cartridge))
    }

    /// Sets the input from `frame` on. Anything recorded for that frame or later is forgotten, so
    /// a recording survives rewinding.
    pub fn record(&mut self, frame: u64, input: impl Into<Input>) {
        let input = input.into();
        self.timeline.truncate(frame);
        if self.at(frame) != input {
            self.timeline.push(frame, input);
        }
    }
}

/// As [`parse`](Self::parse), for a host that has text already and can do without the decoders.
impl FromStr for InputScript {
    type Err = ScriptError;

    fn from_str(lines: &str) -> Result<Self, ScriptError> {
        let (mut script, mut latest) = (Self::default(), None);
        for (line, text) in text::numbered_lines(lines) {
            let text = text.split('#').next().unwrap_or_default().trim();
            if !text.is_empty() {
                (script.add_line(text, &mut latest))
                    .map_err(|cause| ScriptError { line, cause })?;
            }
        }
        if let Some((frame, input)) = latest {
            script.timeline.push(frame, input);
        }
        Ok(script)
    }
}

impl fmt::Display for InputScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.devices)?;
        if let Some(lines) = self.overclock {
            writeln!(f, "overclock {lines}")?;
        }
        (self.timeline.changes())
            .try_for_each(|change| writeln!(f, "{} {}", change.frame, change.input()))
    }
}
